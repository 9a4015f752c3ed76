"""Synthesizes the table's chimes from a few notes each."""

import functools

import numpy as np
from numpy.typing import NDArray

from firmware.sound import SAMPLE_RATE, Sound
from pi_app.messages.cues import Chime, Say
from pi_app.switches import HOLD_S

PEAK = 0.4
"""A chime's peak, as a share of full scale. At the level of speech it would sound far louder."""
RING_S = 0.3
"""How long the last note rings. Speech waits for it."""
TAP_S = 0.35
"""The hold tone is silent for as long as a slow tap lasts."""

_TUNES: dict[Chime, tuple[float, tuple[int, ...]]] = {
    # Seconds from note to note, and semitones from A440. A small speaker has little below that.
    Chime.WAKE: (0.15, (3, 10, 7, 15)),
    Chime.GOOD: (0.08, (10, 15)),
    Chime.BAD: (0.16, (3, -3)),
    Chime.QUESTION: (0.09, (7, 7, 12)),
    Chime.FANFARE: (0.11, (3, 7, 10, 15, 10, 15, 19)),
    Chime.CALL: (0.0, (10,)),
}
_WOODEN_BAR = ((1.0, 1.0, 14.0), (3.9, 0.25, 45.0), (9.2, 0.06, 110.0))
"""Each partial's pitch and strength relative to the note, and its decay per second."""


def chime_of(say: Say) -> Sound | None:
    return chime_sound(say.chime) if say.chime else None


@functools.cache
def chime_sound(chime: Chime) -> Sound:
    pace, notes = _TUNES[chime]
    t = _times(pace * (len(notes) - 1) + RING_S)
    wave = np.zeros_like(t)
    for count, semitones in enumerate(notes):
        age = np.maximum(t - count * pace, 0)
        for ratio, strength, decay in _WOODEN_BAR:
            hertz = 440 * 2 ** (semitones / 12) * ratio
            if hertz < SAMPLE_RATE / 2:
                wave += strength * np.exp(-decay * age) * np.sin(2 * np.pi * hertz * age)
    return _finish(wave, PEAK, f"[{chime.name.lower()}]")


@functools.cache
def hold_tone() -> Sound:
    """Return a tone that rises an octave, and reaches the top as a press becomes a hold."""
    t = _times(HOLD_S)
    progress = np.maximum(t - TAP_S, 0) / (HOLD_S - TAP_S)
    phase = 2 * np.pi * np.cumsum(440 * 2**progress) / SAMPLE_RATE
    return _finish(np.minimum(progress * 10, 1) * np.sin(phase), PEAK / 2, "[hold]")


def _times(seconds: float) -> NDArray[np.float64]:
    return np.arange(round(seconds * SAMPLE_RATE), dtype=np.float64) / SAMPLE_RATE


def _finish(wave: NDArray[np.float64], peak: float, caption: str) -> Sound:
    fade_out = np.minimum(np.arange(len(wave))[::-1] / (0.02 * SAMPLE_RATE), 1)
    samples = wave * fade_out * (peak * 32767 / np.abs(wave).max())
    return Sound(samples.astype("<i2").tobytes(), caption)
