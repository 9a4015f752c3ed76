"""Ficlets, as the registry offers it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pi_app.dialogue.table_setup import TableSetup
from pi_app.games.ficlets import game_setup, screen, words
from pi_app.games.ficlets.board import PaperBoard
from pi_app.games.ficlets.board_file import edition
from pi_app.games.ficlets.dialogue import FicletsDialogue
from pi_app.games.ficlets.game_setup import BOARD_FILE, GameSetup
from pi_app.games.ficlets.heading import NAME, Terms, seated
from pi_app.games.ficlets.scoresheet import Scoresheet
from pi_app.games.protocol import NOBODY, Host, LineUp, Match, RuleError
from pi_app.messages.views import Form, SeatChoice

if TYPE_CHECKING:
    from pi_app.games.ficlets.board_tools import BoardTools


class Ficlets:
    title = words.TITLE
    names = (NAME,)
    translated = False
    board_file = BOARD_FILE

    def read(self, sheet: str) -> Scoresheet:
        return Scoresheet.read(sheet)

    def check(self, setup: TableSetup) -> None:
        game_setup.preset_names(setup.presets)
        if setup.presets.target is not None:
            raise RuleError("Ficlets has no target spool: leave out --target")
        _board(setup)

    def equip(self, heading: str, setup: TableSetup) -> Scoresheet:
        sheet = Scoresheet.read(heading, Terms(_board(setup), seed=game_setup.fresh_seed(setup)))
        seated(sheet.terms.names.values())
        return sheet

    def set_up(self, host: Host, *, preset: bool) -> GameSetup:
        return GameSetup(host, preset=preset)

    def form(self, setup: TableSetup, last: LineUp = NOBODY, people: Sequence[str] = ()) -> Form:
        return screen.form(setup, last)  # nobody is given a role that they did not choose

    def heading(self, seats: Sequence[SeatChoice], options: Mapping[str, str]) -> str:
        return screen.heading(seats, options)

    def dialogue(self, host: Host, match: Match) -> FicletsDialogue:
        assert isinstance(match, Scoresheet)
        return FicletsDialogue(host, match)

    def sentences(self, setup: TableSetup) -> Iterator[str]:
        return words.fixed_texts(edition())

    def board_tools(self, board_file: Path | None) -> "BoardTools":
        """Open a board file, or with None the default board. Raises `TimediskError`."""
        from pi_app.games.ficlets.board_tools import BoardTools

        return BoardTools(board_file)


def _board(setup: TableSetup) -> PaperBoard:
    try:
        return game_setup.tables_board(setup)
    except RuleError as error:
        raise RuleError(f"{BOARD_FILE} in the data folder: {error}") from error
