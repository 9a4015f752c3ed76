"""The top of a scoresheet: who plays, with what dice, and the whole board.

The board is written out so that the sheet replays the same whatever becomes of its file.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from pi_app.games.ficlets import notation
from pi_app.games.ficlets.board import UNPRINTABLE, BoardRing, Card, Deck, PaperBoard, Role
from pi_app.games.ficlets.board_file import FIRST_EDITION, UNTITLED, edition
from pi_app.games.ficlets.board_schema import amount
from pi_app.games.names import LONGEST_NAME, check_name
from pi_app.games.protocol import UNDO, RuleError
from pi_app.games.sheets import SheetError, format_line, quoted, tidy

NAME = "ficlets"
COMPANION = "companion"

_KEYS = rf"game|dice|seed|board|ring {notation.ROLE}|{notation.ROLE}|(reward|risk) ?([0-9]{{1,3}})"
_SETTING = re.compile(rf"({_KEYS}) ?[:=] ?(.*)", re.IGNORECASE | re.ASCII)
_GAME = re.compile(rf"game\W+{NAME}\W*")
_RING = re.compile(r"side (\S+?),? money (\S+?),? corners (.+)")
_EFFECT = re.compile(r"(money|move) (\S+)|jail")


class Dice(StrEnum):
    """What people roll. The companion always has its own."""

    DISK = "disk"
    TABLE = "table"
    COMPANION = "companion"


@dataclass(frozen=True, slots=True)
class Terms:
    board: PaperBoard
    names: Mapping[Role, str] = field(default_factory=dict)
    """Who plays each role. The companion plays the rest."""
    dice: Dice = Dice.DISK
    seed: int = 0
    """The seed of the companion's future rolls and shuffles."""


def seated(names: Iterable[str]) -> dict[Role, str]:
    """Assign roles from the outer ring in. "" or "companion" skips one. Raises `RuleError`."""
    roles = zip(Role, map(tidy, names), strict=False)
    taken = {role: name for role, name in roles if name.casefold() not in ("", COMPANION)}
    for name in taken.values():
        check_name(name)
        _name(name)
    if not taken:
        raise RuleError("nobody has taken a role: give a name for at least one")
    return taken


def _name(name: str) -> str:
    """Return a name if a sheet can hold it. An old sheet may have one that a new game refuses."""
    if not 0 < len(name) <= LONGEST_NAME or UNPRINTABLE.search(name) or "#" in name:
        why = f"give 1 to {LONGEST_NAME} printable characters, with no #"
        raise RuleError(f"{quoted(name)} cannot be a name: {why}")
    if _is_whole_event(f"{Role.OWNER}: {name}"):
        raise RuleError(f"{quoted(name)} cannot be a name, since it reads as a move: give another")
    return name


def dice_named(name: str) -> Dice:
    if name not in set(Dice):
        raise RuleError(f"dice cannot be {quoted(name)}: expected {', '.join(Dice)}")
    return Dice(name)


def write_players(names: Mapping[Role, str], dice: Dice) -> str:
    roles = (f"{role}: {names.get(role, COMPANION)}" for role in Role)
    return "\n".join([f"game: {NAME}", format_line(1), *roles, f"dice: {dice}"])


def write_heading(terms: Terms) -> str:
    board = terms.board
    lines = [write_players(terms.names, terms.dice), f"seed: {terms.seed}", f"board: {board.title}"]
    for role in Role:
        ring = board.rings[role]
        corners = " ".join(map(str, ring.corners))
        lines.append(f"ring {role}: side {ring.side}, money {ring.money}, corners {corners}")
    for deck in Deck:
        for number, card in enumerate(board.decks[deck], 1):
            effects = [f"money {card.money}"] * bool(card.money)
            effects += [f"move {card.move}"] * bool(card.move) + ["jail"] * card.jail
            lines.append(f"{deck} {number}: {', '.join(effects) or 'nothing'} | {card.text}")
    return "\n".join(lines)


def read_heading(lines: Sequence[str], usual: Terms | None = None) -> tuple[Terms, int]:
    """Return the terms, and how many lines stand before the first event. Raises `SheetError`.

    `usual` gives the board and the seed where the lines do not.
    """
    draft, length = _Draft(), 0
    for number, line in enumerate(lines, 1):
        fact = notation.fact(line)
        if "game" in draft.given and (fact == UNDO or draft.ends_at(line)):
            break
        try:
            if fact:
                draft.take(line, number)
        except RuleError as error:
            raise SheetError(number, str(error)) from error
        length = number
    if "game" not in draft.given:
        raise SheetError(1, f'no game is named: expected "game: {NAME}"')
    return draft.terms(usual or Terms(edition(FIRST_EDITION))), length


class _Draft:
    def __init__(self) -> None:
        self.given: set[str] = set()
        self._names: dict[Role, str] = {}
        self._dice = Dice.DISK
        self._seed: int | None = None
        self._title = UNTITLED
        self._rings: dict[Role, BoardRing] = {}
        self._decks: dict[Deck, list[Card]] = {deck: [] for deck in Deck}
        self._board_line = 0

    def ends_at(self, line: str) -> bool:
        return _is_whole_event(line) if _SETTING.fullmatch(line) else notation.is_event(line)

    def take(self, line: str, number: int) -> None:
        if _GAME.fullmatch(notation.fact(line)):
            self._note("game")
        elif "game" not in self.given and not notation.is_event(line) and not self._is_own(line):
            return  # a title
        elif found := _SETTING.fullmatch(line):
            self._set(found, number)
        else:
            raise RuleError(
                f'cannot read {quoted(line)}: expected "game: {NAME}", then settings like '
                '"owner: Ada", then events like "owner rolls 2"'
            )

    def terms(self, usual: Terms) -> Terms:
        seed = usual.seed if self._seed is None else self._seed
        if not self._board_line:
            return Terms(usual.board, self._names, self._dice, seed)
        decks = {deck: tuple(cards) for deck, cards in self._decks.items()}
        try:
            return Terms(PaperBoard(self._title, self._rings, decks), self._names, self._dice, seed)
        except RuleError as error:
            raise SheetError(self._board_line, str(error)) from error

    @staticmethod
    def _is_own(line: str) -> bool:
        found = _SETTING.fullmatch(line)
        return bool(found and found[1].lower() != "game")

    def _note(self, key: str) -> None:
        if key in self.given:
            raise RuleError(f'"{key}" is given twice: keep one')
        self.given.add(key)

    def _set(self, found: re.Match[str], number: int) -> None:
        key, ring_of, role, deck, place = (part and part.lower() for part in found.groups()[:5])
        text = found[6]
        value = notation.fact(text)
        self._note(role or (f"ring {ring_of}" if ring_of else key))
        if role:
            if value != COMPANION:
                self._names[Role(role)] = _name(text.partition("#")[0].strip())
        elif key == "dice":
            self._dice = dice_named(value)
        elif key == "seed":
            self._seed = _number(value)
        else:
            self._board_line = self._board_line or number
            if ring_of:
                self._rings[Role(ring_of)] = _ring(value)
            elif deck:
                self._add_card(Deck(deck), int(place), text)
            else:
                self._title = text

    def _add_card(self, deck: Deck, place: int, line: str) -> None:
        cards = self._decks[deck]
        if place != len(cards) + 1:
            raise RuleError(f'the cards are out of order: expected "{deck} {len(cards) + 1}"')
        effects, _, text = line.partition("|")
        does: dict[str, int] = {}
        for effect in effects.lower().strip().split(", "):
            if (found := _EFFECT.fullmatch(effect)) and (name := found[1] or "jail") not in does:
                does[name] = _number(found[2]) if found[1] else 1
            elif effect != "nothing":
                example = "money -100, move 2, jail | Its text"
                raise RuleError(f'cannot read {quoted(effect)}: expected a card like "{example}"')
        cards.append(Card(text.strip(), does.get("money", 0), does.get("move", 0), "jail" in does))


def _is_whole_event(line: str) -> bool:
    """Return whether a line is an event, as "Owner: rolls 3" is, and not a player's name."""
    try:
        return notation.read(line) is not None
    except RuleError:
        return any(map(str.isdigit, notation.fact(line)))


def _ring(value: str) -> BoardRing:
    if not (found := _RING.fullmatch(value)):
        example = "side 8, money 200, corners 100 500 900 1500"
        raise RuleError(f'cannot read {quoted(value)}: expected a ring like "{example}"')
    corners = tuple(_number(word.removesuffix(",")) for word in found[3].split())
    return BoardRing(_number(found[1]), _number(found[2]), corners)


def _number(text: str) -> int:
    if (value := amount(text)) is None:
        raise RuleError(f"cannot read {quoted(text)}: expected a whole number, of up to 9 digits")
    return value
