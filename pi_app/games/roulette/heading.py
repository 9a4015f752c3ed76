"""The top of a scoresheet: its title and its settings."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from pi_app.games.names import check_name
from pi_app.games.protocol import RuleError
from pi_app.games.roulette.model import FULL_TABLE, Terms
from pi_app.games.roulette.notation import ROUNDS, SETTINGS, Notation, check_players
from pi_app.games.sheets import SheetError, format_line, quoted
from pi_app.language.text import _ as gettext
from pi_app.spelling import fold

NEWEST_FORMAT = 2
"""Format 2 adds `rounds`, `joins` and `leaves`. A sheet without them is written as format 1."""

# For each setting: the field of `Terms`, then its default value and its other one.
_SWITCHES = {
    "game": ("endgame", "1", "2"),
    "numbering": ("clockwise", "counterclockwise", "clockwise"),
    "order": ("order_each_round", "once", "each-round"),
    "broke": ("broke_plays_on", "sits-out", "plays-on"),
}
_SETTING = re.compile(
    rf"({'|'.join((*SETTINGS, ROUNDS))})(?: ?([:=\uff1a])| [-\u2013\u2014] |(?= )|[,;]|$) ?(.*)",
    re.IGNORECASE | re.ASCII,
)
_GAME_BY_NUMBER = re.compile(r"game (?:[0-9]|one|two)\b")
_MARBLES = "# marbles: "
_UNKNOWN_MARBLE = "?"
_LATE_MARBLE = "# marble of "
_FIFTH = "# fifth player: "
_WAITING = "# joins at the next round: "


@dataclass(frozen=True, slots=True)
class Heading:
    """The terms, and what the table notes beside them in comments."""

    terms: Terms
    marbles: Mapping[str, str] = field(default_factory=dict)
    """Each player's colour, where it is known. Latecomers are among them."""
    fifth: str | None = None
    """The fifth player, who joins as soon as the other four have begun."""
    waiting: Mapping[str, str | None] = field(default_factory=dict)
    """Those who join at the next round, with their marbles."""


@dataclass(frozen=True, slots=True)
class _Setting:
    line: int
    key: str
    value: str
    has_colon: bool


def make_terms(players: Sequence[str], settings: Mapping[str, str]) -> Terms:
    """Make terms from names, and from settings as a scoresheet spells them. Raises `RuleError`."""
    check_players(players)
    switches = {_field(k): _switch(k, value) for k, value in settings.items() if k != ROUNDS}
    rounds = _rounds(settings[ROUNDS]) if ROUNDS in settings else None
    if rounds and ROUNDS in map(fold, players):
        raise RuleError(gettext('nobody begins a short game with the name "rounds": use another'))
    return Terms(tuple(players), rounds=rounds, **switches)


def heading_for(players: Sequence[tuple[str, str | None]], settings: Mapping[str, str]) -> Heading:
    """Make a heading for up to six players, given with their marbles. Raises `RuleError`."""
    names = [name for name, _ in players]
    fifth = names.pop() if len(names) == 5 else None
    if fifth is not None:
        check_players([*names[1:], fifth])
        check_players([names[0], fifth])
    marbles = {name: marble for name, marble in players if marble}
    return Heading(make_terms(names, settings), marbles, fifth)


def is_colour(text: str) -> bool:
    """Return whether a heading can hold this as a marble's colour."""
    return text.isprintable() and bool(text.strip(_UNKNOWN_MARBLE)) and "," not in text


def settings_of(terms: Terms) -> dict[str, str]:
    """Return the settings as a scoresheet spells them."""
    switches = {
        key: other if getattr(terms, name) else default
        for key, (name, default, other) in _SWITCHES.items()
    }
    return switches | ({ROUNDS: str(terms.rounds)} if terms.rounds else {})


def write_heading(heading: Heading, *, seats_changed: bool = False) -> str:
    terms, marbles = heading.terms, heading.marbles
    names = ", ".join(terms.players)
    if any("," in name for name in terms.players):
        names = "; ".join(terms.players) + ";" * terms.solo
    version = NEWEST_FORMAT if terms.rounds or heading.fifth or seats_changed else 1
    lines = [format_line(version), f"players: {names}"]
    lines += [f"{key}: {value}" for key, value in settings_of(terms).items()]
    if any(name in marbles for name in terms.seats):
        colours = (marbles.get(name, _UNKNOWN_MARBLE) for name in terms.seats)
        lines.append(_MARBLES + ", ".join(colours))
    late = (name for name in marbles if name not in terms.seats)
    lines += [f"{_LATE_MARBLE}{name}; {marbles[name]}" for name in late]
    if heading.fifth:
        lines.append(_FIFTH + heading.fifth)
    lines += [f"{_WAITING}{name}; {c or _UNKNOWN_MARBLE}" for name, c in heading.waiting.items()]
    return "\n".join(lines)


def read_heading(lines: Sequence[str]) -> tuple[Heading, int]:
    """Return the heading, and how many lines stand before the first event."""
    listed = _players_line(lines)
    above = [found for at in range(1, listed.line) if (found := _setting(lines, at))]
    names = _names(listed.value)
    notation = Notation(Terms(names).seats)
    rounds_is_a_name = ROUNDS in map(fold, names)
    below, length = [], listed.line
    for at in range(listed.line + 1, len(lines) + 1):
        if notation.fact(lines[at - 1]):
            found = _setting(lines, at)
            if found is None or _is_event(notation, lines[at - 1]):
                break
            if found.key == ROUNDS and rounds_is_a_name:
                break
            below.append(found)
        length = at

    spelled_out = {found.key for found in above + below if found.has_colon}
    settings: dict[str, str] = {}
    above = [found for found in above if not _is_title(found, spelled_out)]
    for found in [*above, listed, *below]:
        try:
            if found.key in settings:
                raise RuleError(f'"{found.key}" is given twice: keep one')
            if found is listed:
                check_players(names)
            elif found.key == ROUNDS:
                _rounds(found.value)
            else:
                _switch(found.key, found.value)
        except RuleError as error:
            raise SheetError(found.line, str(error)) from error
        settings[found.key] = found.value
    del settings["players"]
    return _with_comments(make_terms(names, settings), lines[:length]), length


def _setting(lines: Sequence[str], at: int) -> _Setting | None:
    text = lines[at - 1]
    if not (found := _SETTING.fullmatch(text.partition("#")[0].rstrip())):
        return None
    return _Setting(at, found[1].lower(), found[3], has_colon=bool(found[2]))


def _players_line(lines: Sequence[str]) -> _Setting:
    settings = (_setting(lines, at) for at in range(1, len(lines) + 1))
    candidates = [found for found in settings if found and found.key == "players"]
    if not candidates:
        raise SheetError(1, 'no players are named: expected a line like "players: Ada, Ben"')
    # "Players of the year" is a title, if a better line follows.
    return next((listed for listed in candidates if listed.has_colon), candidates[0])


def _names(text: str) -> tuple[str, ...]:
    names = (name.strip() for name in text.split(";" if ";" in text else ","))
    return tuple(name for name in names if name)


def _is_event(notation: Notation, line: str) -> bool:
    """Return whether a line is an event. It may look like a setting, as "Game Boy 3" does."""
    try:
        notation.read(line)
    except RuleError:
        return False
    return True


def _is_title(found: _Setting, spelled_out: set[str]) -> bool:
    """Return whether a line such as "Game night" is only a title. "game: Game 2" is a mistake."""
    if found.key in ("players", ROUNDS):
        return True
    if _switch_or_none(found.key, found.value) is None:
        value = fold(found.value)
        is_prose = value[:1].isalpha() and " " in value and not _GAME_BY_NUMBER.match(value)
        names_the_game = found.key == "game" and (is_prose or value == "roulette")
        return names_the_game or not found.has_colon
    return not found.has_colon and found.key in spelled_out


def _field(key: str) -> str:
    if key not in _SWITCHES:
        known = ", ".join((*_SWITCHES, ROUNDS))
        raise RuleError(f"there is no setting {quoted(key)}: expected {known}")
    return _SWITCHES[key][0]


def _rounds(value: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]?", digits := fold(value)):
        raise RuleError(f"{ROUNDS} cannot be {quoted(value)}: expected a number from 1 to 99")
    return int(digits[-2:])


def _switch(key: str, value: str) -> bool:
    switch = _switch_or_none(key, value)
    if switch is None:
        _, default, other = _SWITCHES[key]
        raise RuleError(f"{key} cannot be {quoted(value)}: expected {default} or {other}")
    return switch


def _switch_or_none(key: str, value: str) -> bool | None:
    _, default, other = _SWITCHES[key]
    return {_join_words(default): False, _join_words(other): True}.get(_join_words(value))


def _join_words(value: str) -> str:
    """Join a value's words, so that "each round" and "anti-clockwise" are understood."""
    return re.sub(r"(?<=[a-z])[ _-]{1,3}(?=[a-z])", "", fold(value)).replace("anti", "counter")


def _with_comments(terms: Terms, lines: Sequence[str]) -> Heading:
    marbles: dict[str, str] = {}
    waiting: dict[str, str | None] = {}
    fifth = None
    for line in reversed(lines):
        if line.startswith(_MARBLES):
            colours = zip(terms.seats, line.removeprefix(_MARBLES).split(", "), strict=False)
            marbles |= {name: colour for name, colour in colours if colour != _UNKNOWN_MARBLE}
        elif line.startswith(_LATE_MARBLE) and "; " in line:
            name, _, colour = line.removeprefix(_LATE_MARBLE).partition("; ")
            marbles = {name: colour} | marbles
        elif line.startswith(_FIFTH):
            names = (*terms.players, line.removeprefix(_FIFTH))
            with suppress(RuleError):  # a comment is never an error
                fifth = heading_for([(name, None) for name in names], {}).fifth
        elif line.startswith(_WAITING) and len(waiting) < FULL_TABLE:
            name, _, colour = line.removeprefix(_WAITING).partition("; ")
            with suppress(RuleError):
                check_name(name)
                waiting = {name: colour if is_colour(colour) else None} | waiting
    return Heading(terms, marbles, fifth, waiting)
