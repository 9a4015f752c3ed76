"""Making a sound from a phone's recording: decoded, trimmed of silence, and evenly loud."""

import subprocess
import sys
import threading

import numpy as np
from numpy.typing import NDArray

from firmware.errors import DeviceError
from firmware.sound import SAMPLE_RATE, Sound, decoder_process

MOST_RECORDED_S = 30
MOST_S = 6
"""The longest sound, once it is trimmed. The words of the call wait for it."""
DECODE_TIMEOUT_S = 60.0
"""The time allowed for decoding, which is enough for a small Pi that is busy with a game."""
WINDOW = SAMPLE_RATE // 50
"""Loudness is measured over this many samples at a time."""
MARGIN = 3 * WINDOW
"""This much is kept before and after the sound, for soft consonants."""
SILENCE_LEVEL = 0.002
"""A recording that never gets louder than this share of full scale has only noise."""
LOUDNESS = 0.11
"""The root mean square of what sounds, as a share of full scale. Speech has about the same."""

_one_decoder = threading.Lock()


class UnreadableError(ValueError):
    """The file is damaged, or is no recording."""


class SilentError(ValueError):
    """Nothing in the recording can be heard."""


class TooLongError(ValueError):
    """The recording is over `MOST_RECORDED_S`, or over `MOST_S` once it is trimmed."""


def sound_from(content: bytes) -> Sound:
    """Return a recording's sound, or raise an error above (`DeviceError` if the decoder dies)."""
    samples = _decoded(content)
    if len(samples) > MOST_RECORDED_S * SAMPLE_RATE + MARGIN:
        raise TooLongError
    return Sound(_trim_and_normalise(samples).astype("<i2").tobytes())


def _decoded(content: bytes) -> NDArray[np.float32]:
    limits = [str(SAMPLE_RATE), str(MOST_RECORDED_S + 1)]
    command = [sys.executable, "-P", decoder_process.__file__, *limits]
    try:
        with _one_decoder:
            done = subprocess.run(
                command, input=content, capture_output=True, timeout=DECODE_TIMEOUT_S
            )
    except subprocess.TimeoutExpired as error:
        raise DeviceError(f"no answer in {DECODE_TIMEOUT_S:.0f} s") from error
    if done.returncode == decoder_process.UNREADABLE:
        raise UnreadableError
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise DeviceError(last_line or f"exit status {done.returncode}")
    return np.nan_to_num(np.frombuffer(done.stdout, np.float32)).clip(-4, 4)


def _trim_and_normalise(samples: NDArray[np.float32]) -> NDArray[np.float64]:
    samples = samples - samples.mean()
    levels = np.pad(samples, (0, -len(samples) % WINDOW)).reshape(-1, WINDOW).std(axis=1)
    if (loudest := levels.max()) < SILENCE_LEVEL:
        raise SilentError
    # Silence is what stays near the room's noise, and 20 to 36 dB below the loudest moment.
    noise = np.percentile(levels, 20)
    sounding = np.flatnonzero(levels > np.clip(3 * noise, loudest / 64, loudest / 10))
    start, end = sounding[0] * WINDOW, (sounding[-1] + 1) * WINDOW
    if end - start > MOST_S * SAMPLE_RATE + MARGIN:
        raise TooLongError
    kept = samples[max(start - MARGIN, 0) : end + MARGIN]
    loudness = np.sqrt(np.mean(levels[levels > loudest / 10] ** 2))
    places = np.arange(len(kept))
    fades = np.minimum(np.minimum(places, places[::-1]) / (WINDOW / 4), 1)  # a cut would click
    return np.asarray(np.clip(kept * fades * LOUDNESS / loudness, -1, 1) * 32767)
