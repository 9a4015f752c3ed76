import pytest

from pi_app import real_devices
from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder
from tests.firmware.stand_ins import be_a_pi


def test_devices_can_be_turned_off(tmp_path):
    bare = Settings(pins={"halls": ()}, ring={"pixels": 0}, sound={"device": "none"})
    assert real_devices.halls(bare) is real_devices.ring(bare) is real_devices.speaker(bare) is None
    assert real_devices.voice(bare, DataFolder(tmp_path)) is None


@pytest.mark.parametrize(
    ("model", "voice", "piper"),
    [
        ("Raspberry Pi 4 Model B", "auto", True),
        ("Raspberry Pi 4 Model B", "espeak-ng", False),
        ("Raspberry Pi Zero 2 W", "auto", False),
        ("Raspberry Pi Zero 2 W", "piper", True),
    ],
)
def test_a_zero_is_spared_piper_unless_it_is_asked_for(monkeypatch, tmp_path, model, voice, piper):
    be_a_pi(monkeypatch, tmp_path, model)
    monkeypatch.setattr(real_devices, "why_piper_is_missing", lambda model: None)
    assert real_devices.wants_piper(Settings(sound={"voice": voice}), tmp_path / "a.onnx") is piper


@pytest.mark.parametrize(
    ("chosen", "code", "used"),
    [
        ("en_US-ljspeech-medium", "de", "de_DE-thorsten-medium"),
        ("en_US-ljspeech-medium", "es", "es_ES-davefx-medium"),
        ("en_US-ljspeech-medium", "fr", "fr_FR-siwis-medium"),
        ("de_DE-other-low", "de", "de_DE-other-low"),
        ("de_DE-other-low", "en", "en_US-ljspeech-medium"),
        ("grandpa", "en", "grandpa"),
    ],
)
def test_the_chosen_model_speaks_only_its_own_language(tmp_path, chosen, code, used):
    settings = Settings(sound={"piper_voice": chosen})
    assert real_devices.piper_model(settings, DataFolder(tmp_path), code).stem == used
