"""Spoken sentences kept on disk, up to a size. The least recently used is removed first."""

import hashlib
import logging
import threading
from collections import OrderedDict
from pathlib import Path

from firmware.sound import Sound
from firmware.sound.wav import from_wav, to_wav
from firmware.storage import save_atomically

FORMAT_VERSION = 1
MOST_BYTES = 150_000_000
"""Nearly an hour of speech."""

_log = logging.getLogger(__name__)


class PhraseCache:
    """A thread-safe cache of spoken sentences. After any fault, a sentence is just made anew."""

    def __init__(self, folder: Path, voice_name: str, *, most_bytes: int = MOST_BYTES) -> None:
        self.most_bytes = most_bytes
        self._folder = folder
        self._voice_name = voice_name
        self._lock = threading.Lock()
        self._sizes: OrderedDict[Path, int] = OrderedDict()
        try:
            for draft in folder.glob(".phrase-*.draft"):  # left by a pulled plug
                draft.unlink()
            found = [(path.stat(), path) for path in folder.glob("phrase-*.wav")]
        except OSError as error:
            _log.warning("Phrases made earlier cannot be read: %s", error)
            found = []
        for status, path in sorted(found, key=lambda entry: entry[0].st_mtime):
            self._sizes[path] = status.st_size

    def reserve(self, sentence: str, speed: float = 1.0) -> int | None:
        """Mark a sentence as just used, and return its size, or None if it is not cached."""
        path = self._path(sentence, speed)
        with self._lock:
            if path in self._sizes:
                self._sizes.move_to_end(path)
            return self._sizes.get(path)

    def get(self, sentence: str, speed: float = 1.0) -> Sound | None:
        if self.reserve(sentence, speed) is None:
            return None
        path = self._path(sentence, speed)
        try:
            sound = from_wav(content := path.read_bytes(), sentence)
            if to_wav(sound) != content:
                raise ValueError("its header is garbled")
            return sound
        except (OSError, ValueError) as error:
            _log.warning("%s is made anew: %s", path, error)
            with self._lock:
                self._sizes.pop(path, None)
            return None

    def put(self, sound: Sound, speed: float = 1.0) -> bool:
        """Cache a sound, and return whether it could be saved."""
        path, content = self._path(sound.caption, speed), to_wav(sound)
        unwanted = []
        with self._lock:
            while self._sizes and sum(self._sizes.values()) + len(content) > self.most_bytes:
                unwanted.append(self._sizes.popitem(last=False)[0])
        try:
            for old in unwanted:
                old.unlink(missing_ok=True)
            save_atomically(path, content)
        except OSError as error:
            _log.info("A phrase cannot be kept: %s", error)
            return False
        with self._lock:
            self._sizes[path] = len(content)
        return True

    def _path(self, sentence: str, speed: float) -> Path:
        voice = self._voice_name if speed == 1 else f"{self._voice_name} at {speed}"
        key = ascii((FORMAT_VERSION, voice, sentence)).encode()
        return self._folder / f"phrase-{hashlib.sha256(key).hexdigest()[:32]}.wav"
