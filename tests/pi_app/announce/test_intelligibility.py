"""Whisper listens to a sample of all that the table says. Run with -s to see what it mishears.

Needs `pip install '.[voice]' torch transformers`, and fetches both models on its first run.
"""

import contextlib
import difflib
import random
import re
import shutil

import pytest

from firmware.voice.download import DEFAULT_VOICE, download
from firmware.voice.espeak import Espeak
from firmware.voice.piper_voice import Piper
from pi_app.arbiter import fixed_sentences
from pi_app.dialogue.table_setup import Fittings, TableSetup
from tests.pi_app.announce.whisper import Whisper

pytestmark = pytest.mark.long

MARBLES = ("red", "blue", "green", "yellow", "white", "black")
NUMBERS = (
    "zero", "one", "two", "three", "four", "five", "six",
    "seven", "eight", "nine", "ten", "eleven", "twelve",
)  # fmt: skip
SOUND_ALIKE = {str(n): word for n, word in enumerate(NUMBERS)} | {
    "to": "two", "too": "two", "for": "four", "won": "one", "ate": "eight", "be": "b", "bee": "b",
    "read": "red", "blew": "blue", "disc": "disk", "heard": "herd", "whole": "hole",
}  # fmt: skip


def words(text):
    found = re.findall(r"[a-z]+|[0-9]+", text.lower().replace("'", ""))
    return [SOUND_ALIKE.get(word, word) for word in found]


def sample(size):
    """One of each form of sentence before a second of any, whatever its colours and numbers."""
    sentences = fixed_sentences(TableSetup(fittings=Fittings(marbles=MARBLES)))
    random.Random(1).shuffle(sentences)
    forms = {}
    for sentence in sentences:
        form = tuple(word for word in words(sentence) if word not in (*NUMBERS, *MARBLES))
        forms.setdefault(form, []).append(sentence)
    ranked = [(rank, s) for alike in forms.values() for rank, s in enumerate(alike)]
    return [sentence for _, sentence in sorted(ranked, key=lambda pair: pair[0])[:size]]


@pytest.fixture(scope="module")
def transcribe():
    whisper = Whisper("openai/whisper-base")
    return lambda sound: whisper.write_down(whisper.hear(sound))


def share_understood(synthesiser, transcribe, sentences):
    right = total = 0
    with contextlib.closing(synthesiser):
        for sentence in sentences:
            heard = transcribe(synthesiser.synthesise(sentence))
            matcher = difflib.SequenceMatcher(None, words(sentence), words(heard))
            matched = sum(block.size for block in matcher.get_matching_blocks())
            right, total = right + matched, total + len(words(sentence))
            if matched < len(words(sentence)):
                print(f"{sentence!r} heard as {heard!r}")
    print(f"{synthesiser.name}: {right} of {total} words in {len(sentences)} sentences")
    return right / total


@pytest.fixture
def piper(request):
    pytest.importorskip("piper")
    model = request.config.cache.mkdir("voices") / f"{DEFAULT_VOICE}.onnx"
    download(model)
    return Piper(model)


def test_piper_is_understood(piper, transcribe):
    assert share_understood(piper, transcribe, sample(150)) >= 0.9


def test_every_number_that_piper_calls_is_heard_right(piper, transcribe):
    calls = [f"{name}, {number}." for name in ("Red", "Blue") for number in NUMBERS[1:]]
    with contextlib.closing(piper):
        heard = {call: transcribe(piper.synthesise(call)) for call in calls}
    assert {call: text for call, text in heard.items() if words(text)[-1] != words(call)[-1]} == {}


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_espeak_is_mostly_understood(transcribe):
    assert share_understood(Espeak(), transcribe, sample(50)) >= 0.7
