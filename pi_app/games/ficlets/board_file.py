"""Reads a board from the TOML file that a school class has written."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import resources

from pi_app.games.ficlets.board import BoardRing, Card, Deck, PaperBoard, Role
from pi_app.games.ficlets.board_schema import CardTable, Fields, RingTable, TopTable, VersionedTable
from pi_app.games.protocol import RuleError
from pi_app.games.sheets import SheetError, decode
from pi_app.plain_text import mend_toml_line, parse_toml

VERSION = 1
MOST_BYTES = 100_000
UNTITLED = "A board of your own"

FIRST_EDITION = "first.toml"
"""The board for a scoresheet that does not state one. Its figures must never change."""
DEFAULT_EDITION = FIRST_EDITION
"""The board for new games. To retune it, add a file and name that here."""


def edition_text(name: str = DEFAULT_EDITION) -> str:
    return resources.files(__package__).joinpath("boards", name).read_text("utf-8")


@cache
def edition(name: str = DEFAULT_EDITION) -> PaperBoard:
    return read_board(edition_text(name))


def text_of(content: bytes) -> str:
    """Return a board file's text, however it was saved. Raises `RuleError`."""
    if len(content) > MOST_BYTES:
        raise RuleError("it is over 100 kB, too large for a board: see that it is the right file")
    try:
        text = decode(content)
    except SheetError as error:
        raise RuleError(str(error)) from error
    try:
        _parse(text)
    except RuleError:
        text = "\n".join(map(mend_toml_line, text.split("\n")))
    return text


def read_board(text: str) -> PaperBoard:
    """Read a board from its text. Raises `RuleError`, naming the place and the cure."""
    top = _parse(text)
    if "version" not in map(str.lower, top):
        raise RuleError(f"it has no version: write version = {VERSION} at the very top")
    if (version := VersionedTable.check(top).version) != VERSION:
        cure = "upgrade timedisk" if version > VERSION else f"write version = {VERSION}"
        raise RuleError(f"it is of version {version}, and only {VERSION} can be read: {cure}")
    file = TopTable.check(top)
    return PaperBoard(
        file.title or UNTITLED,
        {role: _ring(role, getattr(file, role)) for role in Role},
        {deck: tuple(_cards(deck, getattr(file, deck))) for deck in Deck},
    )


def _parse(text: str) -> Fields:
    try:
        return parse_toml(text)
    except ValueError as error:
        raise RuleError(
            f'{str(error)[:200]}: write each line as name = value, with text in "quotes", '
            "numbers with no $ or comma, and true in small letters"
        ) from error


def _ring(role: Role, table: Fields) -> BoardRing:
    with _within(f"[{role}]"):
        ring = RingTable.check(table)
        return BoardRing(ring.side, ring.money, tuple(ring.corners))


def _cards(deck: Deck, tables: list[Fields]) -> Iterator[Card]:
    for number, table in enumerate(tables, 1):
        with _within(f"{deck} card {number}"):
            yield Card(**dict(CardTable.check(table)))


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise RuleError(f"in {place}, {error}") from error
