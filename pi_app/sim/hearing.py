"""How the simulated people answer what they hear. They go by its tag, never by its words."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from firmware.errors import TimediskError
from pi_app.language.tags import Tag
from pi_app.messages.inputs import Button
from pi_app.messages.observations import Drop
from pi_app.sim.simulation import Heard, Simulation
from pi_app.sim.table import Table, Truth

Responses = dict[Tag, Callable[..., object]]
"""What to do on hearing each tag. A response is given the tag's values."""

REACTION_S = 0.3
LOST_AFTER_S = 900.0
"""After this long with no call or toss, the players have misunderstood something for good."""


class LostError(TimediskError):
    """Nothing that the simulated people have heard for a long while tells them what to do."""

    def __init__(self, who: str, last_heard: str) -> None:
        super().__init__(
            f'The simulated {who} got lost after "{last_heard}" Please report this, with the seed.'
        )


def respond(responses: Responses, heard: Heard) -> None:
    if heard.tag in responses:
        responses[heard.tag](*heard.values)


class Listener(ABC):
    """A simulated person who answers what is said, once the speaker has fallen silent."""

    def __init__(self, table: Table) -> None:
        self.done = False
        self._table = table
        self._pending_answer: Callable[[], object] | None = None
        """The answer that they will give when the speaker falls silent."""
        self._last_heard = Heard("")
        self._responses_by_tag = self._responses()

    def hear(self, heard: Heard) -> None:
        self._last_heard = heard
        respond(self._responses_by_tag, heard)

    @abstractmethod
    def act(self, simulation: Simulation) -> None: ...

    @abstractmethod
    def _responses(self) -> Responses: ...

    def _then(self, answer: Callable[..., object]) -> Callable[..., None]:
        """Put an answer off until the speaker falls silent. A later question replaces it."""

        def ask(*heard: object) -> None:
            self._pending_answer = partial(answer, *heard)

        return ask

    def _take_due_answer(self, simulation: Simulation) -> Callable[[], object] | None:
        if simulation.silence < REACTION_S:
            return None
        answer, self._pending_answer = self._pending_answer, None
        return answer

    def _say(self, yes: bool) -> None:
        self._table.press(Button.A if yes else Button.B)

    def _yes(self) -> None:
        self._say(True)

    def _no(self) -> None:
        self._say(False)


class GamePlayers(Listener):
    """The players of any game, who know how their last drop ended and check the call of it."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.drops: list[Truth] = []
        """What really happened, for a test to compare."""
        self._intended: Drop | None = None
        """The drop, target or count that they want the arbiter to have."""
        self._awaiting_call = self._called_wrongly = False
        self._progressed_at = table.now

    def resume(self, last_drop: Drop | None) -> None:
        """Take the game back from somebody who has been playing for them."""
        self._intended, self._progressed_at = last_drop or self._intended, self._table.now
        self._awaiting_call = self._called_wrongly = False

    def _responses(self) -> Responses:
        """Return the responses that suit any game."""
        yes, no = self._then(self._yes), self._then(self._no)
        return {
            **dict.fromkeys((Tag.CONFIRM, Tag.DOES_IT_COUNT, Tag.OFFER_COUNTING), yes),
            **dict.fromkeys((Tag.OFFER_RULES, Tag.OTHER_CORRECTION, Tag.MENU_OTHER), no),
            Tag.MENU_GAME: yes,
            Tag.CALL: lambda name, drop: self._check_call(drop),
            Tag.CHECK_DROP: self._then(lambda drop: self._say(drop == self._intended)),
        }

    def _expect_call(self, truth: Truth) -> None:
        self.drops.append(truth)
        self._intended, self._awaiting_call = truth.call, True

    def _check_call(self, called: Drop) -> None:
        if self._awaiting_call:
            self._awaiting_call, self._called_wrongly = False, called != self._intended

    def _check_progress(self) -> None:
        if self._table.now - self._progressed_at > LOST_AFTER_S and not self.done:
            raise LostError("players", self._last_heard.sentence)
