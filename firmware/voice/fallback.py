"""A second voice, which speaks when the first has failed or is too slow."""

import logging
import time
from collections.abc import Callable, Iterable

from firmware.errors import DeviceError
from firmware.sound import Sound
from firmware.voice import Voice

FALLBACK_AFTER_S = 3.0
"""A longer silence after a drop would be worse than a plainer voice."""
RETRY_S = 120.0
"""Starting Piper costs seconds, so one that has died is not started for every sentence."""

_log = logging.getLogger(__name__)


class FallbackVoice:
    def __init__(
        self, primary: Voice, fallback: Voice, *, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._primary = primary
        self._fallback = fallback
        self._clock = clock
        self._retry_at = 0.0
        self._awaited: tuple[str, float] | None = None

    def sound_of(self, sentence: str) -> Sound | None:
        now = self._clock()
        if not self._awaited or self._awaited[0] != sentence:
            self._awaited = sentence, now
        sound = self._from_primary(now, sentence)
        if not sound and (now < self._retry_at or now - self._awaited[1] >= FALLBACK_AFTER_S):
            sound = self._fallback.sound_of(sentence)
        if sound:
            self._awaited = None
        return sound

    def prepare(self, sentences: Iterable[str], *, soon: bool = False) -> None:
        failed = self._clock() < self._retry_at
        (self._fallback if failed else self._primary).prepare(sentences, soon=soon)

    def set_speed(self, speed: float) -> None:
        self._primary.set_speed(speed)
        self._fallback.set_speed(speed)

    def close(self) -> None:
        self._primary.close()
        self._fallback.close()

    def _from_primary(self, now: float, sentence: str) -> Sound | None:
        if now < self._retry_at:
            return None
        try:
            return self._primary.sound_of(sentence)
        except DeviceError as error:
            _log.warning("%s A plainer voice speaks meanwhile.", error)
            self._retry_at = now + RETRY_S
            return None
