"""The paper board and its cards, which check their own limits wherever they were read from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from pi_app.games.protocol import RuleError

CORNERS = 4
SIDES = range(4, 31, 2)
"""A side is even, so that a space lies midway. Past 30 the spaces are too small for a piece."""
MOST_MONEY = 1_000_000
FURTHEST_CARD = 12
MOST_CARDS = 100
LONGEST_TEXT = 200
"""About a quarter of a minute, read aloud."""
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
"""Used in place of `isprintable`, whose answers change with Python's version."""


class Role(StrEnum):
    """The four roles, from the outermost ring in, which is also the order of play."""

    OWNER = "owner"
    TRADER = "trader"
    HUNTER = "hunter"
    CONDUCTOR = "conductor"


class Deck(StrEnum):
    REWARD = "reward"
    RISK = "risk"


@dataclass(frozen=True, slots=True)
class BoardRing:
    """One role's ring. Spaces count clockwise from the start, 0, so the top-left corner is 1."""

    side: int
    """Steps from one corner to the next."""
    money: int
    """What its player starts with."""
    corners: tuple[int, ...]

    def __post_init__(self) -> None:
        if self.side not in SIDES:
            raise RuleError(
                f"side is {self.side}: give an even number from {SIDES[0]} to {SIDES[-1]}, "
                "so that the * lies midway"
            )
        _check_range("money", self.money, 0, MOST_MONEY)
        if len(self.corners) != CORNERS:
            raise RuleError(
                f"corners has {len(self.corners)} sums: give four, with no commas inside a number"
            )
        for amount in self.corners:
            _check_range("a corner's sum", amount, 0, MOST_MONEY)
        if self.corners[-1] < max(self.corners):
            raise RuleError(f"the last corner has {self.corners[-1]}: give it the highest sum")

    @property
    def goal(self) -> int:
        return 1 + (CORNERS - 1) * self.side

    def sum_at(self, space: int) -> int | None:
        """Return the sum on a space, or None unless it is a corner."""
        corner, beyond = divmod(space - 1, self.side)
        return None if beyond else self.corners[corner]

    def is_star(self, space: int) -> bool:
        return (space - 1) % self.side == self.side // 2

    def corners_reached(self, space: int) -> int:
        return (space - 1) // self.side + 1

    def next_corner(self, space: int) -> tuple[int, int]:
        """Return the next corner's space and sum, or the goal's once that is reached."""
        corner = min(self.corners_reached(space), CORNERS - 1)
        return 1 + corner * self.side, self.corners[corner]


@dataclass(frozen=True, slots=True)
class Card:
    """A reward or risk card. Its effects are carried out in the order of its fields."""

    text: str
    money: int = 0
    move: int = 0
    jail: bool = False

    def __post_init__(self) -> None:
        _check_text("text", self.text)
        _check_range("money", self.money, -MOST_MONEY, MOST_MONEY)
        _check_range("move", self.move, -FURTHEST_CARD, FURTHEST_CARD)


@dataclass(frozen=True, slots=True)
class PaperBoard:
    title: str
    rings: Mapping[Role, BoardRing]
    decks: Mapping[Deck, tuple[Card, ...]]

    def __post_init__(self) -> None:
        _check_text("the title", self.title)
        for role in Role:
            if role not in self.rings:
                raise RuleError(f"the {role} has no ring: give one to each of the four roles")
        for deck in Deck:
            if not 1 <= (count := len(self.decks.get(deck, ()))) <= MOST_CARDS:
                raise RuleError(f"the {deck} deck has {count} cards: give it 1 to {MOST_CARDS}")


def _check_range(name: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        shown = value if abs(value) <= MOST_MONEY**2 else "far too large"
        raise RuleError(f"{name} is {shown}: give a whole number from {least} to {most}")


def _check_text(name: str, text: str) -> None:
    if not 0 < len(text) <= LONGEST_TEXT:
        raise RuleError(f"{name} has {len(text)} characters: write 1 to {LONGEST_TEXT}")
    if UNPRINTABLE.search(text):
        raise RuleError(f"{name} has a character that cannot be printed: type it again")
