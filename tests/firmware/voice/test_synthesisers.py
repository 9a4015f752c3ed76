import contextlib
import os
import shutil
import sys

import numpy as np
import pytest

from firmware.errors import DeviceError, TimediskError
from firmware.voice.download import download
from firmware.voice.espeak import Espeak
from firmware.voice.piper_voice import Piper
from firmware.voice.tidy import plain_words

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")

# Speaks a tenth of a second for each letter, as loud as a hundred times its niceness.
PIPER = """
import os, pathlib, struct, types
with open(pathlib.Path(__file__).parents[1] / "imports", "a") as imports:
    print(os.environ.get("ORT_DISABLE_TELEMETRY"), os.getsid(0), os.getpgrp(), file=imports)
SynthesisConfig = dict
class PiperVoice:
    config = types.SimpleNamespace(sample_rate=16000)
    @classmethod
    def load(cls, model):
        print("chatter")
        assert pathlib.Path(model).read_text() == "whole"
        return cls()
    def synthesize(self, text, syn_config):
        assert text != "Die."
        sample = struct.pack("<h", 100 * os.nice(0))
        length = round(1600 * len(text) * syn_config["length_scale"] / 1.05)
        yield types.SimpleNamespace(audio_int16_bytes=sample * length)
"""
DOWNLOADER = """
import pathlib, sys
assert "--force-redownload" in sys.argv
folder = pathlib.Path(sys.argv[2].partition("=")[2])
deliveries = (folder / "deliveries").read_text().split()
(folder / "deliveries").write_text(" ".join(deliveries[1:]))
(folder / f"{sys.argv[-1]}.onnx").write_text(deliveries[0])
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    (tmp_path / "piper").mkdir()
    (tmp_path / "piper/__init__.py").write_text(PIPER)
    (tmp_path / "piper/download_voices.py").write_text(DOWNLOADER)
    monkeypatch.delitem(sys.modules, "piper", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return tmp_path / "voice.onnx"


def test_piper_runs_niced_and_apart_and_is_started_again_after_dying(model):
    model.write_text("whole")
    with contextlib.closing(Piper(model)) as piper:
        sound = piper.synthesise("Zoë,\nsix.")
        assert sound.seconds == pytest.approx(0.9, abs=0.01)
        assert np.frombuffer(sound.samples, "<i2")[0] == 100 * min(os.nice(0) + 15, 19)
        with pytest.raises(DeviceError, match="Piper died"):
            piper.synthesise("Die.")
        assert piper.synthesise("Two.").seconds == pytest.approx(0.4, abs=0.01)
        assert piper.synthesise("Two.", 0.8).seconds == pytest.approx(0.5, abs=0.01)
    assert "piper" not in sys.modules


def imports(model):
    return [line.split() for line in model.with_name("imports").read_text().splitlines()]


def test_piper_shares_our_session_so_that_its_niceness_counts_but_not_our_ctrl_c(model):
    model.write_text("whole")
    with contextlib.closing(Piper(model)) as piper:
        piper.synthesise("Two.")
    ((_, session, group),) = imports(model)
    assert int(session) == os.getsid(0)
    assert int(group) != os.getpgrp()


def test_telemetry_is_off_before_piper_is_imported_to_fetch_or_to_speak(model, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    model.with_name("deliveries").write_text("whole")
    download(model)
    assert [disabled for disabled, _, _ in imports(model)] == ["1", "1"]


def test_a_missing_voice_says_how_to_fetch_it(model):
    with pytest.raises(DeviceError, match=r"-m firmware\.voice\.download"):
        Piper(model).synthesise("Seven.")


def test_a_cut_off_download_is_fetched_again_and_a_whole_one_left_alone(model):
    model.with_name("deliveries").write_text("cut whole spare")
    download(model)
    download(model)
    assert model.with_name("deliveries").read_text() == "spare"


def test_downloading_gives_up(model):
    model.with_name("deliveries").write_text("cut cut")
    with pytest.raises(TimediskError, match="does not speak"):
        download(model)


def test_the_button_is_said_as_a_letter():
    assert plain_words("A starts a game, Ada: tap A.") == "eigh starts a game, Ada: tap eigh."


@needs_espeak
def test_espeak_speaks_at_the_speed_asked_for():
    slow, usual, fast = (Espeak().synthesise("Red wins the round.", s) for s in (0.7, 1, 1.5))
    assert slow.seconds * 0.8 > usual.seconds > fast.seconds * 1.3


@needs_espeak
def test_espeak_is_heard_from_its_first_moments():
    sound = Espeak().synthesise("Red, seven.")
    assert 0.6 < sound.seconds < 2
    assert np.frombuffer(sound.samples, "<i2")[:1100].max() > 200


@needs_espeak
@pytest.mark.parametrize(
    ("name", "as_said"),
    [("[[Ada]]", "Ada"), ("<Ada>", "Ada"), ("\x0150A Ada", "50A Ada"), ("Ada\nAnn", "Ada Ann")],
)
def test_a_name_is_only_words(name, as_said):
    assert Espeak().synthesise(name).samples == Espeak().synthesise(as_said).samples


@needs_espeak
def test_a_name_is_no_option():
    assert 0.3 < Espeak().synthesise("--help").seconds < 2


def test_without_espeak(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match="apt install espeak-ng"):
        Espeak().synthesise("Seven.")


def test_only_english_respells_the_button():
    assert (plain_words("Tap A."), plain_words("Tippe A.", "de")) == ("Tap eigh.", "Tippe A.")


@needs_espeak
def test_espeak_has_a_voice_for_each_language():
    sounds = {Espeak(code).synthesise("7.").samples for code in ("en", "de", "es", "fr", "pt_BR")}
    assert len(sounds) == 5
