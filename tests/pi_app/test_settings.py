import tomllib

import pytest

from firmware.errors import TimediskError
from pi_app.settings import (
    Settings,
    change_setting,
    default_text,
    load_settings,
    write_default_settings,
)

OWNERS = default_text().replace("volume = 0.7 ", "volume = 0.4 ") + "# Zoë’s table\n"  # noqa: RUF001


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_the_commented_file_spells_out_every_default(path):
    assert load_settings(path) == Settings()
    write_default_settings(path)
    assert tomllib.loads(path.read_text()) == Settings().model_dump(mode="json")


def test_the_owners_file_is_never_written_over(path):
    path.write_text("# mine")
    write_default_settings(path)
    assert path.read_text() == "# mine"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_however_notepad_saves_it(path, encoding, line_end):
    mark = "\ufeff" if "16" in encoding else ""
    path.write_bytes((mark + OWNERS.replace("\n", line_end)).encode(encoding))
    assert load_settings(path) == Settings(sound={"volume": 0.4})
    assert change_setting(path, "ring.pixels", 16) == load_settings(path)
    assert load_settings(path) == Settings(sound={"volume": 0.4}, ring={"pixels": 16})


def test_as_people_type_it(path):
    text = '[house_rules]\nbroke\u00a0= \u201cPlays on\u201d\n[camera]\nfps = "40"\nmains_hz = "60"'
    path.write_text(text, "utf-8")
    assert load_settings(path) == Settings(
        house_rules={"broke": "plays-on"}, camera={"fps": 40, "mains_hz": 60}
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[sound]\nvolum = 1", "sound.volum is not a setting; write volume under [sound]"),
        ("[ring]\nvolume = 1", "ring.volume is not a setting; write volume under [sound]"),
        ("[Camera]", "Camera is not a setting; write [camera]"),
        ("zzz = 1", "zzz is not a setting; remove it"),
        ("ring = 24", "ring has 24, but should be a section, headed [ring]"),
        ("[sound]\nvolume = 70", "sound.volume has 70, but should be less than or equal to 1"),
        ("[sound]\nvolume = true", "sound.volume has"),
        ("[sound]\nvolume = nan", "sound.volume has nan"),
        ("[sound]\nvolume = 0,5", "line 2"),
        ("[camera]\nmains_hz = 55", "camera.mains_hz has 55, but should be 50 or 60"),
        ("[camera]\nsource = 'usb'", "camera.source has 'usb', but should be \"auto\""),
        ("[camera]\nsource = '/dev/sda'", "a path in /dev/v4l/by-id"),
        ("[ring]\ncolour_order = 'RGBW'", "should be 'GRB', 'RGB', "),
        ("[ring]\npixels = 8", "ring.pixels has 8, but should be from 12 to 150"),
        ("[house_rules]\norder = 'twice'", "should be 'once' or 'each-round'"),
        ("[pins]\nhalls = [5, 6]", "should list 12 pins or none, not 2"),
        ("[pins]\nbutton_a = 40", "pins.button_a has 40, but should be less than or equal to 27"),
        ("[pins]\nbutton_a = 5", "GPIO 5 is wanted by both hall 1 and button_a"),
        ("[pins]\nbutton_b = 10", "GPIO 10 is wanted by both the ring's SPI and button_b"),
        ("[pins]\nbutton_b = 18", "GPIO 18 is wanted by both the amplifier and button_b"),
        ("version = 4\nnew = 1", "from a newer timedisk"),
        pytest.param("#" * 200_000, "over 100 kB", id="huge"),
        pytest.param("a = " + "[" * 5000, "Write each setting once", id="deep"),
    ],
)
def test_a_fault_is_named_in_one_line(path, text, complaint):
    path.write_text(text)
    with pytest.raises(TimediskError) as caught:
        load_settings(path)
    assert complaint in str(caught.value)
    assert str(caught.value).startswith(str(path))
    assert "\n" not in str(caught.value)


def test_the_pins_of_an_absent_device_are_free(path):
    path.write_text("pins = {button_a = 10, button_b = 18}\nring.pixels = 0\nsound.device = 'None'")
    assert load_settings(path).pins.button_a == 10


def test_a_change_touches_one_value_and_keeps_every_comment(path):
    path.write_text(OWNERS, "utf-8")
    change_setting(path, "sound.volume", 0.9)
    assert path.read_text("utf-8") == OWNERS.replace("volume = 0.4 ", "volume = 0.9 ")


@pytest.mark.parametrize("text", [None, "", "[ring]\npixels = 24", "sound.voice = 'auto'\n[ring]"])
def test_a_change_makes_its_own_place(path, text):
    if text is not None:
        path.write_text(text)
    change_setting(path, "sound.volume", 0.9)
    assert load_settings(path) == Settings(sound={"volume": 0.9})


@pytest.mark.parametrize(("text", "volume"), [("# mine", 9), ("[sound\n# mine", 0.5)])
def test_a_refused_change_loses_nothing(path, text, volume):
    path.write_text(text)
    with pytest.raises(TimediskError):
        change_setting(path, "sound.volume", volume)
    assert path.read_text() == text
