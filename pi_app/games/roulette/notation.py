"""Single lines of a scoresheet: names and events, read as people type them and written one way."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pi_app.games.names import check_name
from pi_app.games.protocol import RuleError
from pi_app.games.roulette.model import (
    PLAYER_COUNTS,
    SPOOLS,
    TIME,
    Dropped,
    Event,
    Joins,
    Leaves,
    Stood,
    Target,
    Tired,
    Toss,
)
from pi_app.games.sheets import quoted
from pi_app.language.text import _
from pi_app.messages.observations import Drop
from pi_app.spelling import PLAIN, SEPARATORS, fold

SETTINGS = ("players", "game", "numbering", "order", "broke")
ROUNDS = "rounds"
"""This setting is not in format 1, so it is not reserved, and may be a player's name."""
FIVE_PLAYERS = "five cannot share the 12 beasts equally: begin with four, and let the fifth join"
NOT_NOTED = "# too far; number not noted"

_NUMBERS = {f"{number:0{width}}": number for number in range(1, SPOOLS + 1) for width in (1, 2)}
_DROPS: dict[str, Drop] = {**_NUMBERS, "fiver": 5, "spill": "spill", "sloppy": "sloppy"}
_SLOPPY_DROP = re.compile(r"sloppy ?-? ?drop$")
_MARBLE = " # marble: "
_AFTER_A_NAME = SEPARATORS + "\uff1a\uff0c"
_HASHED_NUMBER = re.compile(r"([0-9]{1,2})[ ,;]*(?:#|$)")


def check_players(names: Sequence[str]) -> None:
    """Raise `RuleError` unless these can play together, and a scoresheet can tell them apart."""
    if len(names) == 5:
        raise RuleError(FIVE_PLAYERS)
    if len(names) not in PLAYER_COUNTS:
        raise RuleError(f"{len(names)} players are named: play with 1, 2, 3, 4 or 6")
    taken: set[str] = set()
    for name in names:
        key = fold(name)
        check_name(name)
        if key in taken:
            raise RuleError(
                _("two players are called {name}: give each a different name", name=quoted(name))
            )
        taken.add(key)
    if taken == {fold(TIME)}:
        raise RuleError(_("a lone player plays against Time: use another name"))


def joining_line(name: str, marble: str | None) -> str:
    """Return the line by which a player joins, with their marble's colour as a comment."""
    return f"{name} joins" + (f"{_MARBLE}{marble}" if marble else "")


def marble_in(line: str) -> str | None:
    return line.partition(_MARBLE)[2] or None


def _typed_name(line: str) -> str:
    """Return all that stands before a line's last word, as it was typed."""
    text = line.partition("#")[0].rstrip(_AFTER_A_NAME)
    name = text[: max(map(text.rfind, _AFTER_A_NAME)) + 1].strip(_AFTER_A_NAME)
    return name[:-2].rstrip(_AFTER_A_NAME) if name[-2:].translate(PLAIN) == " -" else name


class Notation:
    """Reads and writes event lines while these players are seated."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._names = names
        self._seats = {fold(name): seat for seat, name in enumerate(names)}
        # A long game is the same hundred lines over and over.
        self.read = lru_cache(maxsize=256)(self._read)

    def write(self, event: Event) -> str:
        match event:
            case Target(spool):
                return f"target {spool}"
            case Dropped(seat, drop, noted):
                return f"{self._names[seat]} {drop}" + ("" if noted else f" {NOT_NOTED}")
            case Stood(seat):
                return f"{self._names[seat]} stand"
            case Tired():
                return "tired"
            case Joins(name):
                return f"{name} joins"
            case Leaves(name):
                return f"{name} leaves"
        return f"toss {event}"

    def fact(self, line: str) -> str:
        """Return a tidy line folded and without its comment, which may leave nothing."""
        text, _, comment = line.partition("#")
        text = fold(text)
        if (text in self._seats or text == "target") and (number := _HASHED_NUMBER.match(comment)):
            return f"{text} {number[1]}"
        return text

    def _read(self, line: str) -> Event:
        """Read a line's event, or raise `RuleError`. `undo` is not an event."""
        fact = _SLOPPY_DROP.sub("sloppy", self.fact(line))
        if fact == "tired":
            return Tired()
        cut = max(map(fact.rfind, SEPARATORS)) + 1
        subject, result = fact[:cut].rstrip(SEPARATORS), fact[cut:]
        if subject not in self._seats:
            subject = subject.removesuffix(" -")
        if subject == "target" and result in _NUMBERS:
            return Target(_NUMBERS[result])
        if subject == "toss" and result in tuple(Toss):
            return Toss(result)
        if subject in self._seats and result == "stand":
            return Stood(self._seats[subject])
        if subject in self._seats and result in _DROPS:
            return Dropped(self._seats[subject], _DROPS[result], not line.endswith(NOT_NOTED))
        if subject in self._seats and result in ("joins", "leaves"):
            return (Joins if result == "joins" else Leaves)(self._names[self._seats[subject]])
        if subject and result == "joins":
            check_name(name := _typed_name(line))
            return Joins(name)
        raise RuleError(f"cannot read {quoted(line)}: {self._hint(fact, subject, result)}")

    def _hint(self, fact: str, subject: str, result: str) -> str:
        first_word = re.split(f"[{SEPARATORS}]", fact, maxsplit=1)[0]
        if subject in self._seats or fact in self._seats:
            return "expected 1 to 12, spill, sloppy, stand or leaves after the name"
        if first_word in (*SETTINGS, ROUNDS):
            return "settings stand before the first event, so move it up"
        if first_word == "target":
            return 'expected a spool from 1 to 12, like "target 7"'
        if first_word == "toss":
            return 'expected "toss won", "toss lost" or "toss declined"'
        if result in _DROPS or result in ("stand", "leaves"):
            return f"expected it to begin with a player's name ({', '.join(self._names)})"
        return "expected a player and a result, or target, tired, toss or undo"


notation_for = lru_cache(maxsize=16)(Notation)
