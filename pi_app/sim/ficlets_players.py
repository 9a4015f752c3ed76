"""People who play a game of Ficlets by ear, with the disk for dice until they tire of it."""

from random import Random

from pi_app.messages.inputs import Button
from pi_app.sim.hearing import GamePlayers, Responses
from pi_app.sim.players import MENU_ITEMS, WRONG_REMEDIES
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
        return {
            r"Carry on with it|Shall I explain|Will you use real": no,
            r"This game\.|Leave this game unfinished|Change the dice|Shall I roll": yes,
            r"Will you use the disk": then(lambda: self._say(self._rounds_left > 0)),
            MENU_ITEMS: no,
            r"Play (.*)\?": then(lambda title: self._say(title == "Ficlets")),
            r"Will one of you play the (?:\w+ )?(\w+)": then(lambda r: self._say(r in self._roles)),
            r"<name>, drop (?:to|for)": then(self._drop),
            r"\w+, roll (?:to|for)": yes,
            r"The Conductor helps": self._count_round,
            r"\w+, <drop>\.": self._check_call,
            r"Will you make an offer|An offer of|Conductor, will you help": yes,
            r"At [\d,]+ dollars": then(lambda: self._say(self._dice.random() > ASKS_MORE)),
            r"Tap A to accept": then(lambda: self._say(self._dice.random() < ACCEPTS)),
            r"(?:Was that|Was it|Does that) <drop>\b": then(self._confirm),
            r"Does that drop count|Was it another|Will you count|Go ahead": yes,
            r"Tap B that many times": no,
            r"(?:That is )?<drop>\.$": then(self._confirm),
            WRONG_REMEDIES: no,
            r"The game is over": self._leave,
        }

    def _count_round(self) -> None:
        self._rounds_left -= 1
        self._progressed_at = self._table.now

    def _drop(self, role: str) -> None:
        if self._rounds_left <= 0:
            self._table.press(Button.A, hold=True)
            return
        self._table.sit(ROLES.index(role), of=len(ROLES))
        self._expect_call(self._table.drop())

    def _leave(self) -> None:
        self._pending_answer, self.done = None, True
