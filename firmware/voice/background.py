"""A voice that never keeps its caller waiting: a thread makes its sentences, ahead of need."""

import threading
from collections import OrderedDict, deque
from collections.abc import Iterable

from firmware.errors import DeviceError
from firmware.sound import Sound
from firmware.voice import Secret, Synthesiser
from firmware.voice.phrase_cache import PhraseCache

IN_MEMORY = 64
"""The sentences kept in memory: more than the longest speech, in case the disk is full."""
AHEAD_SHARE = 0.8
"""The share of the cache to fill ahead. More would evict the first made, which are likeliest."""


class BackgroundVoice:
    def __init__(self, synthesiser: Synthesiser, cache: PhraseCache | None = None) -> None:
        """Start the thread. With no cache, it makes only the sentences that are wanted soon."""
        self._synthesiser = synthesiser
        self._cache = cache
        self._changed = threading.Condition()
        self._made: OrderedDict[str, Sound | DeviceError] = OrderedDict()
        self._wanted_soon: deque[str] = deque(maxlen=IN_MEMORY)
        self._wanted_ahead: deque[str] = deque()
        self._expected: list[str] = []
        """All that was ever wanted ahead, to be made again at another speed."""
        self._speed = 1.0
        self._room_ahead = 0.0
        self._making: str | None = None
        self._closed = False
        self._maker = threading.Thread(target=self._work, name="phrases", daemon=True)
        self._maker.start()

    def sound_of(self, sentence: str) -> Sound | None:
        with self._changed:
            made = self._made.get(sentence)
            if isinstance(made, DeviceError):
                del self._made[sentence]
                raise made
        if sound := made or (self._cache.get(sentence, self._speed) if self._cache else None):
            return sound
        with self._changed:
            if sentence != self._making and sentence not in self._made:
                if sentence in self._wanted_soon:
                    self._wanted_soon.remove(sentence)
                # Ahead of queued sentences that may have been hushed.
                self._wanted_soon.appendleft(sentence)
                self._changed.notify_all()
        return None

    def prepare(self, sentences: Iterable[str], *, soon: bool = False) -> None:
        """Queue sentences to be made. A new list for idle time goes before earlier ones."""
        wanted = list(sentences)
        with self._changed:
            if soon:
                self._wanted_soon.extend(wanted)
            elif self._cache:
                self._expected = list(dict.fromkeys([*wanted, *self._expected]))
                self._wanted_ahead = deque(dict.fromkeys([*wanted, *self._wanted_ahead]))
                self._room_ahead = AHEAD_SHARE * self._cache.most_bytes
            self._changed.notify_all()

    def set_speed(self, speed: float) -> None:
        with self._changed:
            if speed != self._speed:
                self._speed = speed
                self._made.clear()
                self.prepare(self._expected)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._synthesiser.close()  # cuts short the sentence being made

    def _work(self) -> None:
        while True:
            with self._changed:
                self._making = None
                self._changed.wait_for(
                    lambda: self._closed or self._wanted_soon or self._wanted_ahead
                )
                if self._closed:
                    break
                make = self._make_now if self._wanted_soon else self._make_ahead
                sentence = self._making = (self._wanted_soon or self._wanted_ahead).popleft()
                speed = self._speed
            make(sentence, speed)
        self._synthesiser.close()

    def _make_now(self, sentence: str, speed: float) -> None:
        if isinstance(self._made.get(sentence), Sound):
            return
        if not self._cache or self._cache.reserve(sentence, speed) is None:
            self._make(sentence, speed, remember=True)

    def _make_ahead(self, sentence: str, speed: float) -> None:
        assert self._cache
        size = self._cache.reserve(sentence, speed) or self._make(sentence, speed, remember=False)
        with self._changed:
            self._room_ahead -= size or 0
            if size is None or self._room_ahead <= 0:
                self._wanted_ahead.clear()

    def _make(self, sentence: str, speed: float, *, remember: bool) -> int | None:
        """Make a sentence, and return its size in the cache, or None if it is not there."""
        made: Sound | DeviceError
        try:
            made = self._synthesiser.synthesise(sentence, speed)
        except DeviceError as error:
            made = error
        with self._changed:
            if remember and speed == self._speed:
                self._made[sentence] = made
                if len(self._made) > IN_MEMORY:
                    self._made.popitem(last=False)
        if not self._cache or isinstance(made, DeviceError) or isinstance(sentence, Secret):
            return None
        return self._cache.reserve(sentence, speed) if self._cache.put(made, speed) else None
