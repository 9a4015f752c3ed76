"""Sounds, and what every speaker offers."""

from dataclasses import dataclass, field
from typing import Protocol, Self

SAMPLE_RATE = 22_050
"""Both Piper's medium voices and espeak-ng speak at this rate."""


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    samples: bytes = field(repr=False)
    """One channel of signed 16-bit little-endian samples, at SAMPLE_RATE."""
    caption: str = ""
    """The sentence spoken, or the name of a chime in square brackets."""

    @classmethod
    def silence(cls, seconds: float, caption: str = "") -> Self:
        return cls(bytes(2 * round(seconds * SAMPLE_RATE)), caption)

    @property
    def seconds(self) -> float:
        return len(self.samples) / 2 / SAMPLE_RATE


class Speaker(Protocol):
    """A loudspeaker. It opens itself when first used, and again after a failure."""

    def play(self, sound: Sound) -> None:
        """Start a sound over any that are playing, without waiting, or raise `DeviceError`."""

    def stop(self, sound: Sound) -> None:
        """Stop the sound, if it is still playing."""

    def set_volume(self, level: float) -> None:
        """Set the volume, from 0 to 1."""

    def check(self) -> None:
        """Raise DeviceError unless a sound played now would be heard."""

    def close(self) -> None: ...
