"""Which phones may see the table.

The code and each phone have a file of their own, so `timedisk pair` and the service share the
folder with no lock: to revoke a phone is to delete its file.
"""

import hashlib
import logging
import math
import secrets
import stat
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
"""Five guesses a minute, from everybody together, find one code in twenty thousand."""
ID_LETTERS = 8
_PHONE, _LOCAL = "phone", "local"
"""How a pairing's file name begins. A local one is of a browser on this computer."""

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
    def __init__(self, folder: Path, clock: Callable[[], float] = time.time) -> None:
        self._folder = folder
        self._code_file = folder / "code.json"
        self._local_code: _Code | None = None
        self._clock = clock
        self._wrong_at: deque[float] = deque(maxlen=WRONG_GUESSES)
        self._inviting = threading.Lock()  # the menu and a phone may ask at once

    def invite(self) -> str:
        """Return the code in force, or else a new one. It is good for ten minutes from now."""
        with self._inviting:
            code = self._code() or _draw_code()
            self._save(self._code_file, _Code(code=code, made=self._clock()))
        return code

    def invite_this_computer(self) -> str:
        """Return a new code, for a browser that needs no network. It is kept only in memory."""
        self._local_code = _Code(code=_draw_code(), made=self._clock())
        return self._local_code.code

    def is_open(self) -> bool:
        """Return whether a phone is paired, or a code for one is in force."""
        return bool(self._files(_PHONE) or self._code())

    def pair(self, guess: str, name: str) -> str:
        """Check the code, and return the phone's token. Only the token's hash is kept."""
        now = self._clock()
        if len(self._wrong_at) == WRONG_GUESSES and 0 <= now - self._wrong_at[0] < GUESS_S:
            raise TooManyGuessesError(math.ceil(self._wrong_at[0] + GUESS_S - now))
        digits = "".join(char for char in guess if char in "0123456789")
        codes = {_PHONE: self._code(), _LOCAL: self._in_force(self._local_code)}
        kinds = [k for k, code in codes.items() if code and secrets.compare_digest(digits, code)]
        if not kinds:
            self._wrong_at.append(now)
            raise WrongCodeError(_("That code is wrong, or too old. Ask the table for it again."))
        token = secrets.token_urlsafe(32)
        paired = datetime.fromtimestamp(now).astimezone().isoformat(timespec="seconds")
        name = "".join(filter(str.isprintable, name)).strip() or "A phone"
        self._save(self._file_of(kinds[0], token), Phone(id=id_of(token), name=name, paired=paired))
        return token

    def knows(self, token: str) -> bool:
        return any(self._file_of(kind, token).is_file() for kind in (_PHONE, _LOCAL))

    def phones(self) -> list[Phone]:
        found = map(_read_phone, self._phone_files())
        return sorted(filter(None, found), key=lambda phone: phone.paired)

    def ids(self) -> list[str]:
        """Return the paired phones' ids, without reading their files."""
        return sorted(map(_id_in, self._phone_files()))

    def revoke(self, phone: str) -> None:
        """Unpair a phone by its id, or "all". The code goes too, since it may have been seen."""
        files = [path for path in self._phone_files() if phone.lower() in ("all", _id_in(path))]
        if not files and phone.lower() != "all":
            raise NoSuchPhoneError(phone)
        self._local_code = None
        with self._writing():
            for path in (self._code_file, *files):
                path.unlink(missing_ok=True)

    def _code(self) -> str | None:
        try:
            return self._in_force(_Code.model_validate_json(self._code_file.read_bytes()))
        except (OSError, ValidationError):  # the next invitation writes it anew
            return None

    def _in_force(self, stored: _Code | None) -> str | None:
        # A Pi's clock jumps when the network first sets it, and either way that ends the code.
        return stored.code if stored and 0 <= self._clock() - stored.made < CODE_S else None

    def _file_of(self, kind: str, token: str) -> Path:
        return self._folder / f"{kind}-{_hash(token)}.json"

    def _files(self, kind: str) -> list[Path]:
        return list(self._folder.glob(f"{kind}-*.json"))

    def _phone_files(self) -> list[Path]:
        return self._files(_PHONE) + self._files(_LOCAL)

    def _save(self, path: Path, stored: BaseModel) -> None:
        with self._writing():
            self._folder.mkdir(parents=True, exist_ok=True)
            # The installer's folder is setgid, for the service and its owner to share.
            shared = self._folder.stat().st_mode & stat.S_ISGID
            save_atomically(
                path, stored.model_dump_json().encode(), mode=0o660 if shared else 0o600
            )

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


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _read_phone(path: Path) -> Phone | None:
    try:
        return Phone.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValidationError):
        log.warning("timedisk: %s cannot be read, and is passed over.", path)
        return None
