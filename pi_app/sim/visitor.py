"""Letting somebody at a browser join in the demo, by moving things on the simulated table."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from random import Random

from firmware.errors import TimediskError
from pi_app.messages.inputs import Button
from pi_app.messages.observations import Drop, DropCalled
from pi_app.messages.outcomes import TapGranted
from pi_app.messages.part import Message
from pi_app.messages.requests import BeginGame
from pi_app.messages.views import GameView, View
from pi_app.sim.board import MARBLES, NUMBERS
from pi_app.sim.hearing import GamePlayers
from pi_app.sim.marble_keeper import OFF, MarbleKeeper
from pi_app.sim.simulation import Heard, Simulation
from pi_app.sim.table import Table

CALL_S = 1.2
"""How long after a bead has come to rest it has surely been called."""
MISPLACED_S = 10.0
"""Time for the arbiter to notice a marble, and to say where it belongs."""
WAIT_S = 60.0
"""The players wait no longer than this, since the page that asked them to may have gone."""
BUMP_MM, BUMP_DEGREES = 6.0, 1.5


class Visitor:
    """The person at the browser.

    Other threads may call `look`, `requests` and `request_change`. Only `act` moves things.
    """

    def __init__(
        self, table: Table, auto_players: GamePlayers, marbles: MarbleKeeper | None
    ) -> None:
        self.skips = False
        """Whether the visitor has chosen not to wait for the wizard."""
        self._table = table
        self._auto_players = auto_players
        self._auto_players_use_marbles = marbles is not None
        self._marbles = marbles or MarbleKeeper(table)
        self._view = View(GameView(""), "")
        self._dice = Random("visitor")
        self._requested: deque[Callable[[], None]] = deque(maxlen=1)
        self._playing = False
        """Whether the visitor is playing, in place of the simulated players."""
        self._last_drop: Drop | None = None
        self._called_rest_at = table.bead_rests_at
        """When the bead came to rest in the last drop that was called."""
        self._misplaced_until = 0.0
        self._waiting_until = 0.0

    def look(self, message: Message) -> None:
        if isinstance(message, View):
            self._view = message
        elif isinstance(message, DropCalled):
            self._called_rest_at = self._table.bead_rests_at
        elif isinstance(message, TapGranted):
            tap = message.tap
            self._playing |= bool(tap.seen.game.state) or isinstance(tap.asks, BeginGame)

    def requests(self) -> dict[str, bool]:
        game = self._view.game
        if self._view.steps or self.skips:
            return {"skip": not self.skips}
        return {
            "drop": bool(game.state) and not self._view.awaits_buttons,
            "stand": game.state.get("may_stand") is True and not self._view.awaits_buttons,
            "misplace": bool(self._places()),
            "bump": bool(game.state),
            "autoplay": self._playing and bool(game.spools) == self._auto_players_use_marbles,
            "wait": True,
            "go-on": True,
        }

    def request_change(self, name: str) -> None:
        if not self.requests().get(name):
            raise TimediskError("that cannot be done just now: see what the table asks")
        if name == "skip":
            self.skips = True
            return
        if name in ("wait", "go-on"):
            self._waiting_until = self._table.now + WAIT_S if name == "wait" else 0.0
            return
        self._playing = name != "autoplay" and (self._playing or name in ("drop", "stand"))
        if name in ("drop", "stand") and self._is_dropping:
            return  # this turn is being taken, and the tap was not meant for the next player's
        actions = {
            "drop": self._drop,
            "stand": lambda: self._table.press(Button.A),
            "misplace": self._misplace,
            "bump": lambda: self._table.room.nudge_camera(BUMP_MM, BUMP_DEGREES),
            "autoplay": self._hand_back,
        }
        self._requested.append(actions[name])

    def hear(self, heard: Heard) -> None:
        """Pass a sentence on with colours for names, since the simulated players know no others."""
        colours: dict[object, str] = {
            name: colour.title()
            for name, colour in self._marbles_by_name().items()
            if name != "Time"
        }
        values = tuple(colours.get(value, value) for value in heard.values)
        self._auto_players.hear(replace(heard, values=values))

    def act(self, simulation: Simulation) -> None:
        if self._requested:
            self._requested[0]()
            self._requested.clear()  # only now, so that a second tap meanwhile is dropped too
        elif self._table.now >= self._misplaced_until:
            if self._playing:
                if places := self._places():
                    self._marbles.want_only(places)
                self._marbles.move_one()
            elif self._table.now >= self._waiting_until:
                self._auto_players.act(simulation)

    @property
    def _is_dropping(self) -> bool:
        """Whether a drop, the visitor's or a simulated player's, has still to be called."""
        rests_at = self._table.bead_rests_at
        return rests_at != self._called_rest_at and self._table.now < rests_at + CALL_S

    def _marbles_by_name(self) -> dict[str, str]:
        """Return each player's marble. A spare one stands in for a colour that the table lacks."""
        seats = self._view.game.seats if self._view.game.spools else ()
        spare = (colour for colour in MARBLES if all(seat.colour != colour for seat in seats))
        return {s.name: s.colour if s.colour in MARBLES else next(spare) for s in seats}

    def _places(self) -> dict[str, int]:
        game, marbles = self._view.game, self._marbles_by_name()
        seats = (seat for seat in game.seats if seat.name in marbles and game.target)
        return {marbles[seat.name]: OFF if seat.place is None else seat.place for seat in seats}

    def _drop(self) -> None:
        self._misplaced_until = 0.0
        self._last_drop = self._table.drop().call
        self._table.wait_for_bead(CALL_S)

    def _misplace(self) -> None:
        table, places = self._table, self._places()
        if not places:
            return  # the round has ended since this was requested
        colour = max(places, key=places.__getitem__)
        taken = {
            *table.marbles.values(),
            *(table.board.steps_to(p) for p in places.values() if p > 0),
        }
        self._marbles.set_on(colour, self._dice.choice(sorted(set(NUMBERS) - taken)))
        self._misplaced_until = table.free_at + MISPLACED_S

    def _hand_back(self) -> None:
        # A quick visitor may have cut off the words that named the target.
        self._marbles.target = self._view.game.target or 0
        self._auto_players.resume(self._last_drop)
        self._last_drop = None
