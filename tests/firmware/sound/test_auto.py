import sys

import pytest

from firmware.errors import DeviceError
from firmware.sound import Sound, alsa, auto
from firmware.sound.auto import AutoSpeaker, auto_devices
from tests.firmware.stand_ins import be_a_pi, eventually, put_on_path
from tests.pi_app.doctor.test_doctor import examine

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="ALSA is Linux's")

PCMS = {
    "vc4hdmi0": "MAI PCM i2s-hifi-0 : MAI PCM i2s-hifi-0 : playback 1",
    "Headphones": "bcm2835 Headphones : bcm2835 Headphones : playback 8",
    "MAX98357A": "bcm2835-i2s-HiFi HiFi-0 : bcm2835-i2s-HiFi HiFi-0 : playback 1",
    "C920": "USB Audio : USB Audio : capture 1",
    "Device": "USB Audio : USB Audio : playback 1 : capture 1",
}
LOUD = Sound(b"\x00\x40" * 500)


@pytest.fixture
def plug_in(monkeypatch, tmp_path):
    """Sets the cards. Each has a tape, in place of aplay, and refuses if it has a `.busy` file."""
    script = f"""cd "{tmp_path}"; card=${{2##*=}}
        if [ -e $card.busy ]; then echo Device or resource busy >&2; exit 1; fi
        exec cat >$card.tape"""
    put_on_path(monkeypatch, tmp_path, "aplay", script)
    monkeypatch.setattr(auto, "CARDS", tmp_path)
    monkeypatch.setattr(alsa, "OPEN_S", 30)
    monkeypatch.setattr(alsa, "STALL_S", 30)

    def set_cards(*names):
        for number, name in enumerate(names):
            (tmp_path / f"card{number}").mkdir(exist_ok=True)
            (tmp_path / f"card{number}/id").write_text(f"{name}\n")
        lines = (f"{number:02}-00: {PCMS[name]}\n" for number, name in enumerate(names))
        (tmp_path / "pcm").write_text("".join(lines))

    return set_cards


@pytest.fixture
def speaker():
    speaker = AutoSpeaker()
    yield speaker
    speaker.close()


def hears(tape, sample=b"\x00\x40"):
    return eventually(lambda: sample * 100 in tape.read_bytes())


def test_without_the_amplifiers_card_the_system_chooses(plug_in):
    assert auto_devices() == ["default"]
    plug_in("Headphones", "Device")
    assert auto_devices() == ["default"]


def test_a_pi_with_no_amplifier_plays_through_its_usb_speaker(plug_in, monkeypatch, tmp_path):
    be_a_pi(monkeypatch, tmp_path)
    plug_in("vc4hdmi0", "C920")
    assert auto_devices() == ["default"]
    plug_in("vc4hdmi0", "C920", "Device")
    assert auto_devices() == ["plughw:CARD=Device"]


def test_the_jack_and_a_usb_speaker_sound_beside_the_amplifier(plug_in, speaker, tmp_path):
    plug_in(*PCMS)
    speaker.play(LOUD)
    tapes = sorted(tmp_path.glob("*.tape"))
    assert [tape.stem for tape in tapes] == ["Device", "Headphones", "MAX98357A"]
    assert all(map(hears, tapes))


def test_a_usb_speaker_may_come_and_go_and_gets_the_volume(plug_in, speaker, tmp_path):
    plug_in("MAX98357A")
    speaker.set_volume(0.5)
    speaker.check()
    plug_in("MAX98357A", "Device")
    speaker.check()
    speaker.play(LOUD)
    assert hears(tmp_path / "Device.tape", b"\x00\x10")
    plug_in("MAX98357A")
    speaker.check()
    speaker.set_volume(1)
    speaker.play(LOUD)
    assert hears(tmp_path / "MAX98357A.tape")
    assert b"\x00\x40" not in (tmp_path / "Device.tape").read_bytes()


def test_one_card_that_fails_is_named_once_and_all_are_an_error(plug_in, speaker, tmp_path, caplog):
    plug_in("MAX98357A", "Device")
    (tmp_path / "Device.busy").touch()
    speaker.check()
    speaker.check()
    speaker.play(LOUD)
    assert hears(tmp_path / "MAX98357A.tape")
    assert caplog.text.count('"plughw:CARD=Device" does not play (Device or resource busy)') == 1

    speaker.close()
    (tmp_path / "MAX98357A.busy").touch()
    with pytest.raises(DeviceError, match="busy"):
        speaker.play(LOUD)
    (tmp_path / "Device.busy").unlink()
    speaker.play(LOUD)
    assert hears(tmp_path / "Device.tape")


def test_the_doctor_names_each_card_as_it_plays(plug_in, tmp_path):
    plug_in("MAX98357A", "Device")
    (tmp_path / "Device.busy").touch()
    shown = []
    told = examine("speaker", tmp_path, shown=shown)
    assert shown == [f"Listen for four notes from {device}." for device in auto_devices()]
    assert told.startswith('FAILED: The sound device "plughw:CARD=Device" does not play')
    assert "set sound.device" in told.splitlines()[1]
