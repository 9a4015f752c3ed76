"""Which files in `sounds/` count, for the table and for its backups."""

import os
import re
from pathlib import Path

from firmware.errors import TimediskError
from pi_app.language.text import _

MOST_MEGABYTES = 10
MOST_FILES = 40
"""The table holds them all in memory, which at their longest comes to 11 MB."""
UNPORTABLE = re.compile(r'[/\\:*?"<>|\0-\x1f]')
"""Windows cannot hold a file that has one of these in its name."""
_LEFT_BY_WINDOWS = ("desktop.ini", "thumbs.db")


class BadSoundError(TimediskError):
    """A sound is refused. The message omits the file's name, which may hold a player's name."""


def sound_files(folder: Path) -> list[Path]:
    """Return what people have put there, in order of name. Raises `OSError`."""
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (names are quicker to sort than paths)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [folder / n for n in names if n[0] != "." and n.lower() not in _LEFT_BY_WINDOWS]


def check_limits(size: int, place: int) -> None:
    """Raise `BadSoundError` if a file is too large, or its index `place` is past the limit."""
    if size > MOST_MEGABYTES * 1_000_000:
        raise BadSoundError(
            _("The file is over {megabytes} MB. Record a shorter one.", megabytes=MOST_MEGABYTES)
        )
    if place >= MOST_FILES:
        raise BadSoundError(_("The table takes {most} sounds. Remove one.", most=MOST_FILES))


def shown_name(path: Path) -> str:
    """Return a file's name as text, even if it was not written in UTF-8."""
    return os.fsencode(path.name).decode(errors="replace")
