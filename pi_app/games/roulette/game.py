"""Roulette, as the registry offers it."""

from collections.abc import Iterator, Mapping, Sequence

from firmware.errors import TimediskError
from pi_app.dialogue.table_setup import TableSetup
from pi_app.games.names import numbered_player
from pi_app.games.protocol import NOBODY, Host, LineUp, Match
from pi_app.games.roulette import family, screen, words
from pi_app.games.roulette.dialogue import RouletteDialogue
from pi_app.games.roulette.fixed_texts import fixed_texts
from pi_app.games.roulette.game_setup import GameSetup, preset_seats
from pi_app.games.roulette.heading import heading_for
from pi_app.games.roulette.model import SPOOLS
from pi_app.games.roulette.scoresheet import Scoresheet
from pi_app.messages.views import Form, SeatChoice


class Roulette:
    title = words.TITLE
    names = ("1", "2")
    translated = True

    def read(self, sheet: str) -> Scoresheet:
        return Scoresheet.read(sheet)

    def check(self, setup: TableSetup) -> None:
        names = [seat.name for seat in preset_seats(setup)] or [numbered_player(1)]
        heading_for([(name, None) for name in names], setup.presets.house_rules)
        if (target := setup.presets.target) is not None and not 1 <= target <= SPOOLS:
            raise TimediskError(f"there is no spool {target}: choose a target from 1 to 12")

    def equip(self, heading: str, setup: TableSetup) -> Scoresheet:
        usual = {**setup.presets.house_rules, "numbering": setup.fittings.numbering}
        stated = {line.partition(":")[0] for line in heading.split("\n")}
        omitted = [f"{key}: {value}" for key, value in usual.items() if value and key not in stated]
        return Scoresheet.read("\n".join((*omitted, heading)))

    def set_up(self, host: Host, *, preset: bool) -> GameSetup:
        return GameSetup(host, preset=preset)

    def form(self, setup: TableSetup, last: LineUp = NOBODY, people: Sequence[str] = ()) -> Form:
        return screen.form(setup, last, people)

    def heading(self, seats: Sequence[SeatChoice], options: Mapping[str, str]) -> str:
        return screen.heading(seats, options)

    def dialogue(self, host: Host, match: Match) -> RouletteDialogue:
        assert isinstance(match, Scoresheet)
        return RouletteDialogue(host, match)

    def sentences(self, setup: TableSetup) -> Iterator[str]:
        by_marble = [family.name_for(setup, colour, ()) for colour in setup.fittings.marbles]
        return fixed_texts([seat.name for seat in preset_seats(setup)] or by_marble)
