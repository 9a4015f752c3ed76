"""Works out from earlier games' headings who plays with which marble."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from pi_app.dialogue.table_setup import TableSetup
from pi_app.games.names import check_name, numbered_player
from pi_app.games.protocol import RuleError
from pi_app.games.roulette.heading import NEWEST_FORMAT, Heading, is_colour, read_heading
from pi_app.games.roulette.model import FULL_TABLE, TIME
from pi_app.games.roulette.notation import ROUNDS
from pi_app.games.sheets import SheetError, split_lines
from pi_app.language.text import capital
from pi_app.spelling import fold

SPARE_COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")

_NewNames = tuple[tuple[str, str], ...]
_NUMBERED = tuple(map(numbered_player, range(1, FULL_TABLE + 1)))


def with_spare_colours(marbles: Sequence[str | None]) -> tuple[str, ...]:
    """Return each seat's colour: its marble's, or else one that nobody has."""
    spare = (colour for colour in SPARE_COLOURS if colour not in marbles)
    return tuple(marble or next(spare) for marble in marbles)


def headings(setup: TableSetup) -> Mapping[str, Mapping[str, str]]:
    """Return the headings by which the table knows its players, with their present names."""
    return setup.past.headings if setup.presets.remembers_players else {}


def given_names(setup: TableSetup) -> Mapping[str, str]:
    """Return, by colour, the name that each marble was last given."""
    earlier = {} if setup.presets.unattended else headings(setup)
    renamed = tuple((text, tuple(new_names.items())) for text, new_names in earlier.items())
    return _given_names(renamed, setup.fittings.marbles)


def known(setup: TableSetup) -> tuple[set[str], set[str]]:
    """Return the folded names, and the marbles, of those who have played lately."""
    names: set[str] = set()
    marbles: set[str] = set()
    for text, new_names in headings(setup).items():
        if heading := _heading(text):
            written = map(fold, (*heading.terms.players, *heading.marbles))
            names.update(fold(new_names.get(name, name)) for name in written)
            marbles.update(heading.marbles.values())
    return names, marbles


def name_for(setup: TableSetup, colour: str | None, taken: Collection[str]) -> str:
    """Return a name that nobody has: the marble's given one, else its colour, else a number."""
    wishes = []
    if colour and is_colour(colour):
        wishes = [given_names(setup).get(colour, ""), capital(colour)]
    unusable = {*map(fold, taken), fold(TIME), ROUNDS}
    for name in wishes:
        with suppress(RuleError):
            check_name(name)
            if fold(name) not in unusable:
                return name
    numbered = _NUMBERED[len(taken) :] + _NUMBERED
    return next(name for name in numbered if fold(name) not in unusable)


@lru_cache(maxsize=256)
def _heading(text: str) -> Heading | None:
    with suppress(SheetError):  # it is another game's, or a newer release's
        return read_heading(split_lines(text, NEWEST_FORMAT))[0]
    return None


@lru_cache(maxsize=2)
def _given_names(
    earlier: tuple[tuple[str, _NewNames], ...], colours: tuple[str, ...]
) -> Mapping[str, str]:
    stand_ins = set(map(fold, (*colours, *SPARE_COLOURS, *_NUMBERED, TIME)))
    names: dict[str, str] = {}
    for text, new_names in earlier:
        if heading := _heading(text):
            for written, colour in heading.marbles.items():
                name = dict(new_names).get(fold(written), written)
                if fold(name) not in (*stand_ins, fold(colour)):
                    names = {c: n for c, n in names.items() if fold(n) != fold(name)}
                    names[colour] = name
    return names
