"""How the simulated people match what they hear with patterns, and answer it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from firmware.errors import TimediskError
from pi_app.messages.inputs import Button
from pi_app.messages.observations import Drop
from pi_app.sim.simulation import Simulation
from pi_app.sim.table import Table, Truth

Responses = dict[str, Callable[..., object]]
"""Responses by pattern. Each is given what filled its `<name>`, `<number>`, `<drop>` or group."""

REACTION_S = 0.3
LOST_AFTER_S = 900.0
"""After this long with no call or toss, the players have misunderstood something for good."""
NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
DROPS: dict[str, Drop] = {word: number for number, word in enumerate(NUMBER_WORDS, start=1)}
DROPS |= {"spill": "spill", "sloppy-drop": "sloppy", "fiver": 5}

_BLANKS = {
    "<name>": r"([^,]+?)",
    "<number>": f"({'|'.join(NUMBER_WORDS)})",
    "<drop>": f"(?:an? )?({'|'.join(DROPS)})",
}


class LostError(TimediskError):
    """Nothing that the simulated people have heard for a long while tells them what to do."""

    def __init__(self, who: str, last_heard: str) -> None:
        super().__init__(
            f'The simulated {who} got lost after "{last_heard}" Please report this, with the seed.'
        )


class ResponseTable:
    """What to do on hearing each kind of sentence. The first pattern that fits its start wins."""

    def __init__(self, responses: Responses) -> None:
        self._responses = [
            (re.compile(re.sub(r"<\w+>", lambda blank: _BLANKS[blank[0]], pattern), re.I), response)
            for pattern, response in responses.items()
        ]

    def hear(self, sentence: str) -> None:
        for pattern, response in self._responses:
            if match := pattern.match(sentence):
                response(*(DROPS.get(word.lower(), word) for word in match.groups()))
                return


class Listener(ABC):
    """A simulated person who answers what is said, once the speaker has fallen silent."""

    def __init__(self, table: Table) -> None:
        self.done = False
        self._table = table
        self._pending_answer: Callable[[], object] | None = None
        """The answer that they will give when the speaker falls silent."""
        self._last_heard = ""
        self._response_table = ResponseTable(self._responses())

    def hear(self, sentence: str) -> None:
        self._last_heard = sentence
        self._response_table.hear(sentence)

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

    def _expect_call(self, truth: Truth) -> None:
        self.drops.append(truth)
        self._intended, self._awaiting_call = truth.call, True

    def _check_call(self, called: Drop) -> None:
        if self._awaiting_call:
            self._awaiting_call, self._called_wrongly = False, called != self._intended

    def _confirm(self, heard: Drop) -> None:
        self._say(heard == self._intended)

    def _check_progress(self) -> None:
        if self._table.now - self._progressed_at > LOST_AFTER_S and not self.done:
            raise LostError("players", self._last_heard)
