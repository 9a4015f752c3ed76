"""The family's own sounds, which take the place of chimes. docs/house.md describes them."""

import hashlib
import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from firmware.errors import DeviceError
from firmware.sound import Sound, recording
from firmware.sound.wav import from_wav, to_wav
from firmware.storage import save_atomically
from pi_app.announce import sound_names
from pi_app.announce.chimes import chime_of
from pi_app.language.text import _
from pi_app.messages.cues import Occasion, OccasionKind, Say
from pi_app.messages.part import Message
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.sound_files import (
    MOST_FILES,
    BadSoundError,
    check_limits,
    shown_name,
    sound_files,
)

LOOK_S = 1.0
"""How often the folder is looked at."""
CACHE_VERSION = 1
"""Raise this when the trimming or levelling of sounds changes, to outdate the cache."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class OwnSound:
    name: sound_names.SoundName
    sound: Sound


class OwnSounds:
    """A part that keeps the sounds ready. Only `chime_of` is called from the speaker's thread."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._look_at = 0.0
        self._loaded: dict[Path, OwnSound | None] = {}
        """The sounds by cache path, which changes with the file. A refused file has None."""
        self._ready: tuple[OwnSound, ...] = ()
        self._turns: Counter[tuple[OccasionKind, str]] = Counter()

    def deadline(self) -> float:
        return self._look_at

    def step(self, now: float, message: Message) -> tuple[()]:
        if now >= self._look_at:
            self._look_at = now + LOOK_S
            self.look()
        return ()

    def look(self) -> None:
        """Load the files that have changed in the folder. This blocks while they are decoded."""
        with suppress(OSError):  # the page and the doctor tell of it
            self._load_all()

    def chime_of(self, say: Say) -> Sound | None:
        """Return the sound that comes before the words. It never waits for a file."""
        own = (self._take_turn(occasion) for occasion in say.occasions if self._ready)
        return next(filter(None, own), None) or chime_of(say)

    def _take_turn(self, occasion: Occasion) -> Sound | None:
        fitting = [own for own in self._ready if own.name.kind is occasion.kind]
        spellings = sound_names.spellings(occasion.player)
        personal = [own for own in fitting if own.name.is_for(spellings)]
        if not (sounds := personal or [own for own in fitting if not own.name.player]):
            return None
        pool = occasion.kind, occasion.player if personal else ""
        self._turns[pool] += 1
        return sounds[(self._turns[pool] - 1) % len(sounds)].sound

    def _load_all(self) -> None:
        loaded = {}
        for place, path in enumerate(sound_files(self._folder.sounds)):
            with suppress(OSError):  # it has just been removed
                cached = cache_of(self._folder, path, place)
                # The page may since have decoded a file on which the decoder failed here.
                is_known = cached in self._loaded and (self._loaded[cached] or not cached.exists())
                loaded[cached] = self._loaded[cached] if is_known else self._load(path, place)
        if loaded != self._loaded:
            self._loaded, self._ready = loaded, tuple(filter(None, loaded.values()))
            for outdated in {*self._folder.sound_cache.glob("[!.]*")} - loaded.keys():
                outdated.unlink()

    def _load(self, path: Path, place: int) -> OwnSound | None:
        try:
            return load(self._folder, path, place)
        except BadSoundError as error:
            log.warning("timedisk: sounds/%s is not played. %s", shown_name(path), error)
            return None


def load(folder: DataFolder, path: Path, place: int) -> OwnSound:
    """Load the file that has index `place` in `sound_files`. Raises `BadSoundError`."""
    try:
        if not path.is_file():
            raise BadSoundError(_("This is no file. Put each sound straight into “sounds”."))
        name = sound_names.read_name(shown_name(path))
        check_limits(path.stat().st_size, place)
        cached = cache_of(folder, path, place)
        try:
            sound = from_wav(cached.read_bytes(), "")
        except (OSError, ValueError):
            sound = sound_from(path.read_bytes())
            with suppress(OSError):  # on a full card, it is decoded again at the next start
                save_atomically(cached, to_wav(sound))
    except OSError as error:
        raise BadSoundError(
            _("The file cannot be read ({reason}). Copy it in again.", reason=error.strerror)
        ) from error
    return OwnSound(name, replace(sound, caption=f"[{shown_name(path)}]"))


def cache_of(folder: DataFolder, path: Path, place: int) -> Path:
    """Return where a file's trimmed sound is kept, so that a start needs no decoder."""
    status = path.stat()
    state = ascii(
        (CACHE_VERSION, path.name, status.st_size, status.st_mtime_ns, place < MOST_FILES)
    )
    return folder.sound_cache / f"{hashlib.sha256(state.encode()).hexdigest()[:32]}.wav"


def sound_from(content: bytes) -> Sound:
    """Decode a recording into a sound. Raises `BadSoundError` and `OSError`."""
    try:
        return recording.sound_from(content)
    except recording.UnreadableError:
        fault = _(
            "The file is damaged, or is no recording. Give a whole m4a, mp3, ogg or wav file."
        )
    except recording.SilentError:
        fault = _("The recording is silent. Record it again, closer to the microphone.")
    except recording.TooLongError:
        fault = _(
            "It is too long. A sound may last {most} seconds, and {recorded} with the silence "
            "around it.",
            most=recording.MOST_S,
            recorded=recording.MOST_RECORDED_S,
        )
    except DeviceError as error:
        fault = _("The decoder failed ({reason}). Try the file again.", reason=str(error))
    raise BadSoundError(fault)
