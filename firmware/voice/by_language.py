"""A voice for each language. Only one is open at a time, since a Pi has room for one Piper."""

import threading
from collections.abc import Callable, Iterable

from firmware.sound import Sound
from firmware.voice import Voice


class VoiceByLanguage:
    """A voice that follows the table's language. Any thread may call `prepare_in`."""

    def __init__(self, open_voice: Callable[[str], Voice], code: str) -> None:
        self._open_voice = open_voice
        self._code = code
        self._voice = open_voice(code)
        self._speed = 1.0
        self._wanted_ahead: dict[str, list[str]] = {}
        self._lock = threading.Lock()

    def set_language(self, code: str) -> None:
        if code == self._code:
            return
        self._voice.close()
        voice = self._open_voice(code)
        voice.set_speed(self._speed)
        with self._lock:
            self._code, self._voice = code, voice
            voice.prepare(self._wanted_ahead.get(code, ()))

    def prepare_in(self, code: str, sentences: Iterable[str]) -> None:
        wanted = list(sentences)
        with self._lock:
            self._wanted_ahead[code] = list(
                dict.fromkeys([*wanted, *self._wanted_ahead.get(code, ())])
            )
            if code == self._code:
                self._voice.prepare(wanted)

    def sound_of(self, sentence: str) -> Sound | None:
        return self._voice.sound_of(sentence)

    def prepare(self, sentences: Iterable[str], *, soon: bool = False) -> None:
        self._voice.prepare(sentences, soon=soon)

    def set_speed(self, speed: float) -> None:
        self._speed = speed
        self._voice.set_speed(speed)

    def close(self) -> None:
        self._voice.close()
