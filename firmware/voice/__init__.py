"""What every voice offers."""

from collections.abc import Iterable
from typing import Protocol

from firmware.sound import Sound


class Secret(str):
    """A sentence that may tell a password or a code, so its sound is never kept on the disk."""

    __slots__ = ()


class Voice(Protocol):
    """A source of spoken sentences, which never makes its caller wait."""

    def sound_of(self, sentence: str) -> Sound | None:
        """Return the sentence's sound (None while it is being made), or raise `DeviceError`."""

    def prepare(self, sentences: Iterable[str], *, soon: bool = False) -> None:
        """Make these ahead of need: in idle time, or first if they are wanted `soon`."""

    def set_speed(self, speed: float) -> None:
        """Speak at this multiple of the usual pace from now on."""

    def close(self) -> None: ...


class Voices(Voice, Protocol):
    """A voice for each language, of which one speaks at a time."""

    def set_language(self, code: str) -> None: ...

    def prepare_in(self, code: str, sentences: Iterable[str]) -> None:
        """Make these in idle time, whenever that language is being spoken."""


class Synthesiser(Protocol):
    """A program that turns a sentence into sound, however long that takes."""

    name: str
    """Identifies the voice in the cache, so it differs whenever the sound at one speed would."""

    def synthesise(self, sentence: str, speed: float = 1.0) -> Sound:
        """Return the sentence's sound at a multiple of the usual pace, or raise `DeviceError`."""

    def close(self) -> None: ...
