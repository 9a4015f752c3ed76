"""Multilingual Whisper listens to every number, in calls such as "Rot, sieben". Run with -s."""

import contextlib
import functools
import re
import shutil

import pytest

from firmware.errors import TimediskError
from firmware.voice.download import download
from firmware.voice.espeak import Espeak
from firmware.voice.piper_voice import Piper
from pi_app.dialogue.phrasing import number
from pi_app.games.roulette import narration
from pi_app.games.roulette.model import Drew
from pi_app.language.catalogue import codes, language
from pi_app.language.text import wording_in
from tests.pi_app.announce.whisper import Whisper

pytestmark = pytest.mark.long

NUMBERS = range(1, 13)
NAMES = ("Red", "Blue")
CALLS = len(NAMES) * len(NUMBERS)


@pytest.fixture(scope="module")
def whisper():
    return Whisper("openai/whisper-small")


def numbers_understood(whisper, synthesiser, code):
    """Count those that are written down rightly, and those that are picked from the twelve."""
    render, written, picked = wording_in(code).render, 0, 0
    with contextlib.closing(synthesiser):
        for name in NAMES:
            calls = [render(narration.in_full([name], [Drew(0, n)])) for n in NUMBERS]
            for n, call in zip(NUMBERS, calls, strict=True):
                heard = whisper.hear(synthesiser.synthesise(call))
                text, likeliest = (
                    whisper.write_down(heard, code),
                    whisper.likeliest(heard, code, calls),
                )
                written += re.findall(r"\w+", text.lower())[-1:] in ([str(n)], [render(number(n))])
                picked += likeliest == call
                print(f"{call!r} written as {text!r}, and picked as {likeliest!r}")
    print(f"{synthesiser.name}: of {CALLS} numbers, {written} written down and {picked} picked")
    return written, picked


@pytest.mark.parametrize("code", codes())
def test_every_number_that_piper_calls_is_understood(whisper, code, request):
    pytest.importorskip("piper")
    model = request.config.cache.mkdir("voices") / f"{language(code).piper_voice}.onnx"
    try:
        download(model)
    except TimediskError as error:
        pytest.skip(str(error))
    assert numbers_understood(whisper, Piper(model, code), code) == (CALLS, CALLS)


@pytest.fixture(scope="module")
def espeak_understood(whisper):
    """Listen to each language only once, since that takes minutes."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    return functools.cache(lambda code: numbers_understood(whisper, Espeak(code), code))


@pytest.mark.xfail(
    reason="espeak-ng's consonants are unclear: 'nine' is heard as 'lion', and 'diez' as 'yes'",
    raises=AssertionError,
    strict=True,
)
@pytest.mark.parametrize("code", codes())
def test_every_number_that_espeak_calls_is_written_down_rightly(espeak_understood, code):
    written, _ = espeak_understood(code)
    assert written == CALLS


@pytest.mark.parametrize("code", codes())
def test_every_number_that_espeak_calls_can_be_told_from_the_others(espeak_understood, code):
    _, picked = espeak_understood(code)
    assert picked == CALLS
