"""The forms that begin a game from a screen, filled in from the games before."""

from collections.abc import Collection
from dataclasses import replace

from pi_app.dialogue.table_setup import TableSetup
from pi_app.games import registry
from pi_app.games.protocol import NOBODY, Game, LineUp, Match
from pi_app.messages.views import Form, SeatChoice
from pi_app.spelling import fold


class Forms:
    def __init__(self) -> None:
        self._matches: dict[Game, Match] = {}
        """The latest match of each game. The most recently played game comes last."""
        self._made_from: object = None
        self._forms: tuple[Form, ...] = ()

    def follow(self, match: Match) -> None:
        """Fill the forms in from this match, as it goes on."""
        game = registry.game_of(match.heading)
        self._matches.pop(game, None)
        self._matches[game] = match

    def last_seats(self, game: Game, setup: TableSetup) -> tuple[SeatChoice, ...]:
        """Return who sat at the latest match of a game, under their present names."""
        return _line_up(self._matches[game], setup).seats if game in self._matches else ()

    def current(self, setup: TableSetup, on_offer: Collection[Game]) -> tuple[Form, ...]:
        """Return each game's form. They are cached, because this is called at every step."""
        line_ups = {game: _line_up(match, setup) for game, match in self._matches.items()}
        if (made_from := (setup, list(on_offer), list(line_ups.items()))) != self._made_from:
            self._made_from = made_from
            self._forms = tuple(_form(game, setup, line_ups, on_offer) for game in registry.GAMES)
        return self._forms


def _line_up(match: Match, setup: TableSetup) -> LineUp:
    line_up = match.line_up()
    names = setup.past.headings.get(match.heading, {})
    seats = (replace(seat, name=names.get(fold(seat.name), seat.name)) for seat in line_up.seats)
    return replace(line_up, seats=tuple(seats)) if names else line_up


def _form(
    game: Game, setup: TableSetup, line_ups: dict[Game, LineUp], on_offer: Collection[Game]
) -> Form:
    latest, line_up = next(reversed(line_ups.items()), (None, NOBODY))
    people = [] if game is latest else [seat.name for seat in line_up.seats if seat.name]
    return replace(
        game.form(setup, line_ups.get(game, NOBODY), list(dict.fromkeys(people))),
        offered=None if game is registry.DEFAULT else game in on_offer,
        played_last=game is latest,
    )
