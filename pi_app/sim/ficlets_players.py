"""People who play a game of Ficlets by ear, with the disk for dice until they tire of it."""

from random import Random

from pi_app.language.tags import Tag
from pi_app.messages.inputs import Button
from pi_app.sim.hearing import GamePlayers, Responses
from pi_app.sim.simulation import Simulation
from pi_app.sim.table import Table

ROLES = ("Conductor", "Owner", "Trader", "Hunter")
"""The roles, in the order in which they are taken."""
ASKS_MORE = 0.3
ACCEPTS = 0.8


class FicletsPlayers(GamePlayers):
    def __init__(self, table: Table, *, count: int = 2, rounds: int = 2, seed: int = 0) -> None:
        """Seat the players. After `rounds` they have the companion roll for them to the end."""
        super().__init__(table)
        self._roles = ROLES[:count]
        self._rounds_left = rounds
        self._dice = Random(f"ficlets players {seed}")

    def act(self, simulation: Simulation) -> None:
        if self._called_wrongly:
            self._called_wrongly, self._pending_answer = False, None
            self._no()
        elif answer := self._take_due_answer(simulation):
            answer()
        else:
            self._check_progress()

    def _responses(self) -> Responses:
        then = self._then
        yes, no = then(self._yes), then(self._no)
        return super()._responses() | {
            Tag.CARRY_ON: no,
            Tag.OFFER_GAME: then(lambda title: self._say(title == "Ficlets")),
            Tag.OFFER_ROLE: then(lambda role: self._say(role in self._roles)),
            Tag.OFFER_DICE: then(
                lambda dice: self._say(dice == ("disk" if self._rounds_left > 0 else "companion"))
            ),
            Tag.MENU_DICE: yes,
            Tag.THROW_DICE: then(self._throw),
            Tag.COUNT_NUMBER: no,
            Tag.PROPOSE_MOVE: yes,
            Tag.PROPOSE_PRICE: then(lambda: self._say(self._dice.random() > ASKS_MORE)),
            Tag.ANSWER_OFFER: then(lambda: self._say(self._dice.random() < ACCEPTS)),
            Tag.CONDUCTOR_HELPED: self._count_round,
            Tag.GAME_OVER: self._leave,
        }

    def _count_round(self) -> None:
        self._rounds_left -= 1
        self._progressed_at = self._table.now

    def _throw(self, role: str, dice: str) -> None:
        if dice != "disk":
            self._yes()
        elif self._rounds_left <= 0:
            self._table.press(Button.A, hold=True)
        else:
            self._table.sit(ROLES.index(role), of=len(ROLES))
            self._expect_call(self._table.drop())

    def _leave(self) -> None:
        self._pending_answer, self.done = None, True
