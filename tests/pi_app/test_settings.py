import random
import tomllib
from contextlib import suppress

import pytest

from firmware.errors import TimediskError
from pi_app.settings import (
    Settings,
    change_setting,
    default_text,
    load_settings,
    settings_in_force,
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
        ("[ring]\norder = 'RGB'", "ring.order is not a setting; write colour_order under [ring]"),
        ("[camera]\ndevice = 'pi'", "or under [camera] one of source, "),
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
        ("version = 5\nnew = 1", "from a newer timedisk"),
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


def test_a_voices_name_may_have_its_accent_typed_apart(path):
    path.write_text('sound.piper_voice = "pt_PT-tuga\u0303o-medium"', "utf-8")
    assert load_settings(path).sound.piper_voice == "pt_PT-tugão-medium"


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


@pytest.mark.parametrize(
    "quoted", ["„{}“", "„{}”", '„{}"', "« {} »", "«\u202f{}\u202f»", "»{}«", "\u201a{}\u2018", "{}"]
)
def test_words_in_any_countrys_quotes_or_in_none(path, quoted):
    text = f"language = {quoted.format('de')}\n[web]\nlisten = {quoted.format('off')} # «x»"
    path.write_text(text, "utf-8")
    assert load_settings(path) == Settings(language="de", web={"listen": "off"})


@pytest.mark.parametrize(
    "head",
    [
        "# Zoë\n# ".encode() + b"caf\xe9 \x81\n",
        "# Zoë\r\nlanguage = „de“ \r\n".encode("cp1252"),
        "\ufeffversion = 1\rlanguage\u00a0= “de”\r".encode(),
        b"```toml\n```\n",
        b"language = de # mine\n\n\r\n\n[ring]\nbrightnes = 1\n",
    ],
)
def test_a_change_alters_no_byte_of_another_line(path, head):
    ending = b"\r\n" if head.endswith(b"\r\n") else head[-1:]
    path.write_bytes(head + b"[sound]" + ending + b"volume = 0.4  # low" + ending)
    before = path.read_bytes()
    change_setting(path, "sound.volume", 0.9)
    assert path.read_bytes() == before.replace(b"0.4", b"0.9")


PRIVATE = """language = "de"
[camera]
source = "none"
[doubts]
keep = false
[house_rules]
broke = "plays-on"
"""
AS_PRIVATE = Settings.model_validate(tomllib.loads(PRIVATE))


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ("[ring]\nbrightnes = 0.1", "ring.brightnes"),
        ("[ring]\nbrightness = 10", "ring.brightness"),
        ("[rnig]\nbrightness = 0.1", "rnig"),
        ("[[ring]]", "ring"),
        ("order = 'twice'", "house_rules.order"),
        ("[pins]\nhalls = [5, 'x']", "pins.halls"),
        ("[pins]\nbutton_a = 5", "pins.button_a"),
        ("[pins]\nbutton_a = 2", "pins.button_a"),
        ("[pins]\nhalls = [3, 6, 12, 13, 16, 17, 22, 23, 24, 25, 26, 27]", "pins.halls"),
    ],
)
def test_a_mistake_costs_one_setting_and_is_named(path, mistake, named):
    path.write_text(PRIVATE + mistake)
    settings, [fault] = settings_in_force(path)
    assert (settings, fault.name) == (AS_PRIVATE, named)
    assert named in fault.summary
    assert change_setting(path, "sound.volume", 0.9).sound.volume == 0.9


@pytest.mark.parametrize(
    "spoiled", [b"[sound", b"\0" * 99, b"version = 99", b"#" * 200_000], ids=len
)
def test_a_file_that_cannot_be_parsed_gives_way_to_the_last_that_could(path, spoiled):
    path.write_text(PRIVATE)
    assert settings_in_force(path) == (AS_PRIVATE, [])
    changed = change_setting(path, "sound.volume", 0.9)
    path.write_bytes(spoiled)
    settings, [fault] = settings_in_force(path)
    assert (settings, path.read_bytes()) == (changed, spoiled)
    assert "the last one" in fault.summary


@pytest.mark.parametrize("mistake", ["[sound]\nvolume = 0,5", "[doubts]", "[web\nport = 8012"])
def test_a_first_file_that_cannot_be_parsed_still_gives_its_good_lines(path, mistake):
    settings_in_force(path)
    path.write_text(PRIVATE + mistake)
    settings, [fault] = settings_in_force(path)
    assert settings == AS_PRIVATE
    assert "line" in fault.reason


def test_when_nothing_is_known_of_the_settings_nothing_is_shown_or_filmed(path):
    path.mkdir()
    settings, _ = settings_in_force(path)
    assert (settings.web.listen, settings.doubts.keep) == ("off", False)


SLIPS = [
    *(b"\xe9", b"\x81", b"\0", b"[", b"]", b'"', b"=", b".", b"#", b"\n", b"\r", b" ", b"x", b"9"),
    *(b"\n[sound.volume]\n", b"\n[[sound]]\n", b"\nsound = 1\n", b"\nvolume.x = 1\n"),
    *(b'\n"k\xe9" = 1\n', b'\n"" = {}\n', b"\nsound = {speed = 9}\n", b"\nhalls = [\n"),
]


@pytest.mark.parametrize("count", [60, pytest.param(3000, marks=pytest.mark.long)])
def test_no_slip_of_the_hand_stops_the_table(path, count):
    for seed in range(count):
        chance = random.Random(seed)
        text = chance.choice([OWNERS, PRIVATE, "# Zoë\n"]).encode()
        for slip in chance.choices(SLIPS, k=chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + slip + text[at + chance.choice([0, 0, 1, 30]) :]
        path.write_bytes(text)
        settings, faults = settings_in_force(path)
        assert all(fault.summary.isprintable() for fault in faults), seed
        with suppress(TimediskError):
            changed = change_setting(path, "sound.volume", 0.9)
            sound = settings.sound.model_copy(update={"volume": 0.9})
            assert changed == settings.model_copy(update={"sound": sound}), seed
