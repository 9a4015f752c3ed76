"""What all scoresheets share: their size limit, their tidying and their format number."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from firmware.errors import TimediskError
from pi_app import plain_text
from pi_app.games.protocol import Match, RuleError
from pi_app.language.text import joined
from pi_app.spelling import normalized

MAX_BYTES = 1 << 20
"""This holds over a hundred thousand events, which is years of play."""

_FORMAT_LINE = re.compile(r"# ?timedisk scoresheet, ?format ([0-9]{1,9})", re.IGNORECASE)
_QUOTED_LENGTH = 40


class SheetError(TimediskError):
    """A scoresheet has a line that cannot be read, or that breaks the rules."""

    def __init__(self, line: int, why: str) -> None:
        super().__init__(f"line {line}: {why}")
        self.line = line
        self.why = why


class MoveError(RuleError):
    """A refused event, with one message for players and one for the writer of a file."""

    def __init__(self, why: str, cure: str, *, expected: str) -> None:
        super().__init__(joined(why, cure, by=": "))
        self.in_a_file = f"{why}: expected {expected}"


def load(path: Path) -> str:
    """Return the text of a file, or of standard input for `-`, reading no more than the limit."""
    try:
        if str(path) == "-":
            if sys.stdin is None:
                raise SheetError(1, "standard input is closed: give the path of a scoresheet")
            return decode(sys.stdin.buffer.read(MAX_BYTES + 1))
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1))
    except OSError as error:
        why = f"cannot read it ({error.strerror}): give the path of a scoresheet"
        raise SheetError(1, why) from error


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise SheetError(1, "it is over 1 MB, too large for a scoresheet: keep one game to a file")
    try:
        return plain_text.decode(data)
    except UnicodeDecodeError as error:
        line = len(plain_text.lines(error.object[: error.start].decode(error.encoding, "replace")))
        why = (
            f"this is not readable text, since the byte {error.object[error.start]:#04x} does not "
            "fit the rest of the file's encoding: type the line again, or save it as plain UTF-8"
        )
        raise SheetError(line, why) from error


def format_line(version: int) -> str:
    return f"# timedisk scoresheet, format {version}"


def split_lines(sheet: str, newest_format: int = 1) -> list[str]:
    """Return every line tidied, blank ones too. A sheet in a newer format is refused."""
    lines = [tidy(line) for line in plain_text.lines(sheet)]
    for number, line in enumerate(lines, 1):
        if (stated := _FORMAT_LINE.fullmatch(line)) and int(stated[1]) > newest_format:
            why = f"this scoresheet is in format {stated[1]}, from a newer timedisk: upgrade"
            raise SheetError(number, why)
    return lines


def play_through(
    match: Match, lines: Sequence[str], heading_length: int, fact: Callable[[str], str]
) -> None:
    """Play each line below the heading, except blanks and comments. Raises `SheetError`."""
    for number, line in enumerate(lines[heading_length:], heading_length + 1):
        try:
            if fact(line):
                match.play(line)
        except RuleError as error:
            why = error.in_a_file if isinstance(error, MoveError) else str(error)
            raise SheetError(number, why) from error


def tidy(text: str) -> str:
    """Return the text with single spaces, composed accents and nothing invisible."""
    if not text.isascii() or "\x1a" in text:
        return normalized("NFC", " ".join(text.translate(plain_text.INVISIBLE).split()))
    return " ".join(text.split())


def quoted(text: str) -> str:
    """Quote somebody's text, made short and harmless enough for an error message."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:_QUOTED_LENGTH])
    return f'"{shown}..."' if len(text) > _QUOTED_LENGTH else f'"{shown}"'
