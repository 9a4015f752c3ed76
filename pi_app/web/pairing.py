"""Which phones may see the table.

The code and each phone have a file of their own, so `timedisk pair` and the service share the
folder with no lock: to revoke a phone is to delete its file.

Pairing must work on a full card, since that is when people need to download their games. A full
card still accepts an empty file, so the file's name and time then hold the data. If the disk
accepts nothing, the table keeps the pairing in memory.
"""

import hashlib
import itertools
import logging
import math
import os
import secrets
import stat
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from firmware.errors import TimediskError
from firmware.storage import save_atomically
from pi_app.games.sheets import quoted
from pi_app.language.text import _, ngettext

CODE_DIGITS = 6
CODE_S = 600
WRONG_GUESSES = 5
GUESS_S = 60.0
"""With five guesses a minute in all, the chance of guessing a code is one in twenty thousand."""
ID_LETTERS = 8
_PHONE, _LOCAL = "phone", "local"
"""How a pairing's file name begins. A local one is of a browser on this computer."""
_UNNAMED = "A phone"

log = logging.getLogger(__name__)


class WrongCodeError(TimediskError):
    pass


class TooManyGuessesError(TimediskError):
    def __init__(self, seconds: int) -> None:
        super().__init__(
            ngettext(
                "Too many wrong codes. Try again in {count} second.",
                "Too many wrong codes. Try again in {count} seconds.",
                seconds,
                count=seconds,
            )
        )
        self.seconds = seconds


class _Code(BaseModel):
    version: Literal[1] = 1
    code: str = Field(pattern=f"^[0-9]{{{CODE_DIGITS}}}$")
    made: float


class Phone(BaseModel):
    version: Literal[1] = 1
    id: str
    name: str
    paired: str
    """ISO 8601, by the table's own clock."""


class Pairings:
    def __init__(
        self, folder: Path, clock: Callable[[], float] = time.time, *, serving: bool = False
    ) -> None:
        """Open the folder. Only a process that is `serving` keeps unsaved files in memory."""
        self._folder = folder
        self._serving = serving
        self._unsaved: dict[Path, _Code | Phone] = {}
        self._code_file = folder / "code.json"
        self._local_code: _Code | None = None
        self._clock = clock
        self._wrong_at: deque[float] = deque(maxlen=WRONG_GUESSES)
        self._renamings = 0
        self._inviting = threading.Lock()  # the menu and a phone may ask at once
        if serving:
            with suppress(OSError):  # a folder needs room, so it is made while there is some
                folder.mkdir(parents=True, exist_ok=True)

    def invite(self) -> str:
        """Return the code in force, or else a new one. It is good for ten minutes from now."""
        with self._inviting:
            code = self.code() or _draw_code()
            with suppress(OSError):
                self._delete(self._empty_code_files())
            stored = _Code(code=code, made=self._clock())
            self._save(self._code_file, stored, if_full=self._folder / f"code-{code}")
        return code

    def invite_this_computer(self) -> str:
        """Return a new code, for a browser that needs no network. It is kept only in memory."""
        self._local_code = _Code(code=_draw_code(), made=self._clock())
        return self._local_code.code

    def is_open(self) -> bool:
        """Return whether a phone is paired, or a code for one is in force."""
        return bool(self._files(_PHONE) or self.code())

    def pair(self, guess: str, name: str) -> str:
        """Check the code, and return the phone's token. Only the token's hash is kept."""
        now = self._clock()
        if len(self._wrong_at) == WRONG_GUESSES and 0 <= now - self._wrong_at[0] < GUESS_S:
            raise TooManyGuessesError(math.ceil(self._wrong_at[0] + GUESS_S - now))
        digits = "".join(char for char in guess if char in "0123456789")
        codes = {_PHONE: self.code(), _LOCAL: self._in_force(self._local_code)}
        kinds = [k for k, code in codes.items() if code and secrets.compare_digest(digits, code)]
        if not kinds:
            self._wrong_at.append(now)
            raise WrongCodeError(_("That code is wrong, or too old. Ask the table for it again."))
        token = secrets.token_urlsafe(32)
        phone = Phone(id=id_of(token), name=self._own_name(name, id_of(token)), paired=_iso(now))
        path = self._file_of(kinds[0], token)
        self._save(path, phone, if_full=path)
        return token

    def rename(self, phone_id: str, name: str) -> None:
        for path in self._phone_files():
            if _id_in(path) == phone_id and (phone := self._phone_at(path)):
                renamed = phone.model_copy(update={"name": self._own_name(name, phone_id)})
                self._save(path, renamed, if_full=None)
                self._renamings += 1
                return
        raise NoSuchPhoneError(phone_id)

    def _own_name(self, wish: str, phone_id: str) -> str:
        """Return a name that no other phone has, as in "Android 2"."""
        name = "".join(filter(str.isprintable, wish)).strip() or _UNNAMED
        taken = {phone.name for phone in self.phones() if phone.id != phone_id}
        numbered = (f"{name} {number}" if number > 1 else name for number in itertools.count(1))
        return next(each for each in numbered if each not in taken)

    def knows(self, token: str) -> bool:
        paths = (self._file_of(kind, token) for kind in (_PHONE, _LOCAL))
        return any(path in self._unsaved or path.is_file() for path in paths)

    def phones(self) -> list[Phone]:
        found = filter(None, map(self._phone_at, self._phone_files()))
        return sorted(found, key=lambda phone: (phone.paired, phone.name))

    def _phone_at(self, path: Path) -> Phone | None:
        unsaved = self._unsaved.get(path)
        return unsaved if isinstance(unsaved, Phone) else _read_phone(path)

    def ids(self) -> list[str]:
        """Return the paired phones' ids, without reading their files."""
        return sorted(map(_id_in, self._phone_files()))

    def revision(self) -> str:
        """Return a text that changes whenever the list of phones does."""
        return " ".join((str(self._renamings), *self.ids()))

    def revoke(self, phone: str) -> None:
        """Unpair a phone by its id, or "all". The code goes too, since it may have been seen."""
        files = [path for path in self._phone_files() if phone.lower() in ("all", _id_in(path))]
        if not files and phone.lower() != "all":
            raise NoSuchPhoneError(phone)
        self._local_code = None
        with self._writing():
            self._delete([*files, self._code_file, *self._empty_code_files()])

    def _delete(self, paths: list[Path]) -> None:
        for path in paths:
            self._unsaved.pop(path, None)
        for path in filter(Path.exists, paths):  # a read-only disk refuses even what is not there
            path.unlink(missing_ok=True)

    def code(self) -> str | None:
        """Return the code that would pair a phone now, if any would."""
        stored = [self._unsaved.get(self._code_file)]
        with suppress(OSError, ValidationError):  # the next invitation writes it anew
            stored.append(_Code.model_validate_json(self._code_file.read_bytes()))
        for path in self._empty_code_files():
            with suppress(OSError):
                stored.append(_Code(code=path.name[-CODE_DIGITS:], made=path.stat().st_mtime))
        in_force = (self._in_force(each) for each in stored if isinstance(each, _Code))
        return next(filter(None, in_force), None)

    def _empty_code_files(self) -> list[Path]:
        return list(self._folder.glob("code-" + "[0-9]" * CODE_DIGITS))

    def _in_force(self, stored: _Code | None) -> str | None:
        # A Pi's clock jumps when the network first sets it, and either way that ends the code.
        return stored.code if stored and 0 <= self._clock() - stored.made < CODE_S else None

    def _file_of(self, kind: str, token: str) -> Path:
        return self._folder / f"{kind}-{_hash(token)}.json"

    def _files(self, kind: str) -> list[Path]:
        pattern = f"{kind}-*.json"
        unsaved = [path for path in list(self._unsaved) if path.match(pattern)]
        return list({*self._folder.glob(pattern), *unsaved})

    def _phone_files(self) -> list[Path]:
        return self._files(_PHONE) + self._files(_LOCAL)

    def _save(self, path: Path, stored: _Code | Phone, *, if_full: Path | None) -> None:
        with self._writing():
            try:
                self._write(path, stored, if_full)
                self._unsaved.pop(path, None)
            except OSError:
                if not self._serving:
                    raise
                self._unsaved[path] = stored

    def _write(self, path: Path, stored: _Code | Phone, if_full: Path | None) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        # The installer's folder is setgid, for the service and its owner to share.
        shared = self._folder.stat().st_mode & stat.S_ISGID
        mode = 0o660 if shared else 0o600
        try:
            save_atomically(path, stored.model_dump_json().encode(), mode=mode)
        except OSError:
            if if_full is None:
                raise
            if not shared:
                self._folder.chmod(0o700)  # or other users could read the code in the name
            if_full.touch(mode)
            os.utime(if_full, (int(self._clock()),) * 2)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TimediskError(
                _(
                    "{folder} cannot be written ({reason}). See that its disk has room "
                    "and that this user may write there.",
                    folder=self._folder,
                    reason=error.strerror,
                )
            ) from error


class NoSuchPhoneError(TimediskError):
    def __init__(self, phone: str) -> None:
        super().__init__(
            _("No phone has the id {id}. `timedisk pair` lists them.", id=quoted(phone))
        )


def id_of(token: str) -> str:
    return _hash(token)[:ID_LETTERS]


def _id_in(path: Path) -> str:
    return path.name.partition("-")[2][:ID_LETTERS]


def _draw_code() -> str:
    return f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"


def _iso(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp).astimezone().isoformat(timespec="seconds")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _read_phone(path: Path) -> Phone | None:
    try:
        if content := path.read_bytes():
            return Phone.model_validate_json(content)
        return Phone(id=_id_in(path), name=_UNNAMED, paired=_iso(path.stat().st_mtime))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValidationError):
        log.warning("timedisk: %s cannot be read, and is passed over.", path)
        return None
