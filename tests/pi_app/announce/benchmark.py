"""How soon a call is heard: python -m tests.pi_app.announce.benchmark [DATA_DIR].

Times from a `Say` to its first samples reaching a stand-in for `aplay` that drinks them at a
sound card's pace. The real one's buffer comes on top. DATA_DIR is where Piper's voices/ is.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from firmware.sound.alsa import STREAM_RATE, AlsaSpeaker
from firmware.voice.background import BackgroundVoice
from firmware.voice.by_language import VoiceByLanguage
from firmware.voice.espeak import Espeak
from firmware.voice.phrase_cache import PhraseCache
from firmware.voice.piper_voice import Piper, why_piper_is_missing
from pi_app.announce.speech import Speech
from pi_app.messages.cues import Hush, Say
from pi_app.messages.inputs import Tick
from pi_app.real_devices import piper_model
from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder

CALLS = [f"{name}, {n}." for name in ("Red", "Blue", "Green") for n in range(1, 13)]
PLAYER = f"""#!{sys.executable}
import os, sys, time
onsets = open(os.path.join(os.path.dirname(__file__), "onsets"), "w", buffering=1)
due, silent = time.monotonic(), True
while block := os.read(0, 882):
    if silent and any(block):
        print(time.monotonic(), file=onsets)
    silent = not any(block)
    due += len(block) / 2 / {STREAM_RATE}
    time.sleep(max(due - time.monotonic(), 0))
"""


def measure(label, voice, onsets):
    voices = VoiceByLanguage(lambda code: voice, "en")
    speech, delays = Speech(AlsaSpeaker("stand-in"), voices, volume=1), []
    speech.step(time.monotonic(), Tick())
    for say_id, call in enumerate(CALLS):
        time.sleep(random.uniform(0.3, 0.4))
        called_at = time.monotonic()
        speech.step(called_at, Say(say_id, call))
        while not (heard := [t for t in map(float, onsets.read_text().split()) if t > called_at]):
            time.sleep(0.01)
            speech.step(time.monotonic(), Tick())
        delays.append(1000 * (heard[0] - called_at))
        speech.step(time.monotonic(), Hush())
    speech.close()
    print(f"{label:<20} median {statistics.median(delays):4.0f} ms, worst {max(delays):4.0f} ms")


def main(scratch):
    (scratch / "aplay").write_text(PLAYER)
    (scratch / "aplay").chmod(0o755)
    os.environ["PATH"] = f"{scratch}{os.pathsep}{os.environ['PATH']}"
    onsets = scratch / "onsets"
    print(f"{len(CALLS)} calls each")
    measure("espeak-ng", BackgroundVoice(Espeak()), onsets)
    model = piper_model(Settings(), DataFolder.find(Path(sys.argv[1]) if sys.argv[1:] else None))
    if reason := why_piper_is_missing(model):
        sys.exit(reason)
    for label in ("Piper, new", "Piper, made ahead"):  # the first pass fills the cache
        piper = Piper(model)
        piper.synthesise("Ready.")
        measure(label, BackgroundVoice(piper, PhraseCache(scratch, piper.name)), onsets)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
