"""The sounds now playing, added together block by block."""

import threading

import numpy as np

from firmware.sound import Sound


def gain_of(volume: float) -> float:
    """Return the volume squared, so that equal steps of volume sound about equal."""
    return min(max(volume, 0.0), 1.0) ** 2


class Mixer:
    """A mixer of sounds. One thread may take blocks while another adds and stops sounds."""

    def __init__(self) -> None:
        self.volume = 1.0
        self._lock = threading.Lock()
        self._played: dict[Sound, int] = {}
        self._stopping: set[Sound] = set()
        self._last_sample = 0.0

    def add(self, sound: Sound, *, after_samples: int = 0) -> None:
        with self._lock:
            self._played[sound] = -after_samples
            self._stopping.discard(sound)

    def stop(self, sound: Sound) -> None:
        with self._lock:
            if sound in self._played:
                self._stopping.add(sound)

    def clear(self) -> None:
        with self._lock:
            self._played.clear()
            self._stopping.clear()

    def block(self, length: int) -> bytes:
        """Return the next `length` samples of all that plays, at twice the sample rate."""
        with self._lock:
            if not self._played:
                self._last_sample = 0.0
                return bytes(4 * length)
            mix = np.zeros(length)
            for sound, played in list(self._played.items()):
                samples = np.frombuffer(sound.samples, "<i2")
                start = min(max(-played, 0), length)
                piece = samples[max(played, 0) : max(played + length, 0)].astype(float)
                if sound in self._stopping:  # a sudden cut would click
                    piece *= np.linspace(1, 0, len(piece))
                mix[start : start + len(piece)] += piece
                self._played[sound] += length
                if sound in self._stopping or played + length >= len(samples):
                    del self._played[sound]
            self._stopping.clear()
        mix *= gain_of(self.volume)
        doubled = np.repeat(mix, 2)
        doubled[::2] = (np.append(self._last_sample, mix[:-1]) + mix) / 2
        self._last_sample = mix[-1]
        return doubled.clip(-32768, 32767).astype("<i2").tobytes()
