"""Cleaning up words before a synthesiser gets them, and trimming its sound afterwards."""

import re

import numpy as np

from firmware.sound import SAMPLE_RATE, Sound

MOST_LETTERS = 500
"""Far more than any sentence of ours. Piper's memory grows with a sentence's length."""
AUDIBLE_LEVEL = 200
"""Of 32,767: above a voice's hiss, and below the start of an s or an f."""
MARGIN_SAMPLES = SAMPLE_RATE // 50

_BUTTON_A = re.compile(r"(?<![\w'-])A(?![\w'-])")
"""A lone capital A is the button. Unless respelled, English mumbles it like the article."""


def plain_words(sentence: str, code: str = "en") -> str:
    """Remove brackets and control characters, which both synthesisers take for commands."""
    kept = (c if c.isprintable() and c not in "[]<>" else " " for c in sentence[:MOST_LETTERS])
    words = " ".join("".join(kept).split())
    return _BUTTON_A.sub("eigh", words) if code == "en" else words


def trimmed(sound: Sound) -> Sound:
    """Cut the silence off a sound's ends, so that a call is heard as soon as it is played."""
    samples = np.frombuffer(sound.samples, "<i2")
    (heard,) = np.nonzero((samples > AUDIBLE_LEVEL) | (samples < -AUDIBLE_LEVEL))
    if not len(heard):
        return Sound(b"", sound.caption)
    kept = samples[max(heard[0] - MARGIN_SAMPLES, 0) : heard[-1] + MARGIN_SAMPLES]
    return Sound(kept.tobytes(), sound.caption)
