"""People who play an evening of Roulette by ear. They see the bead, but never the scoresheet."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from random import Random

from pi_app.language.tags import Tag
from pi_app.messages.inputs import Button
from pi_app.messages.observations import Drop
from pi_app.sim.board import MARBLES, NUMBERS
from pi_app.sim.hearing import GamePlayers, Responses
from pi_app.sim.marble_keeper import MarbleKeeper, marble_of
from pi_app.sim.simulation import Heard, Simulation
from pi_app.sim.table import Table

SAFE_DISTANCE = 6
"""A leader with fewer steps to go than this would rather stand."""
TARGETS = (8, 9, 10, 11, 12, 12)
"""The targets that they choose from, in steps. Far ones make longer rounds."""


class Players(GamePlayers):
    def __init__(
        self,
        table: Table,
        *,
        count: int = 2,
        game: int = 1,
        rounds: int = 2,
        short: bool = False,
        rematches: int = 0,
        seed: int = 0,
        drops: Iterable[Drop] = (),
        targets: Iterable[int] = (),
    ) -> None:
        """Seat players who stop after `rounds`. Chance takes over from `drops` and `targets`."""
        super().__init__(table)
        self.marbles = MarbleKeeper(table)
        self._count, self._game, self._rounds_left = count, game, rounds
        self._rounds, self._rematches = rounds, rematches
        self._short = short
        self._dice = Random(f"players {seed}")
        self._drops, self._targets = deque(drops), deque(targets)
        self._joined = 0
        self._camera_lost = self._carry_on = False
        self._objection: Callable[[], object] | None = None
        """What they will do instead of playing on, about a target that they did not choose."""
        self._name, self._to_go, self._thrower = "", 0, ""

    def hear(self, heard: Heard) -> None:
        if heard.sentence == "[call]":  # this chime stands for a call that is not spoken
            self._note_progress()
        self.marbles.hear(heard)
        super().hear(heard)

    def act(self, simulation: Simulation) -> None:
        if not self._called_wrongly and self.marbles.move_one():
            return
        if answer := self._take_due_answer(simulation):
            if self._called_wrongly:
                answer, self._called_wrongly = self._no, False
            answer()
        else:
            self._check_progress()

    def resume(self, last_drop: Drop | None) -> None:
        """Take the game back, and play at least one more round."""
        super().resume(last_drop)
        self._rounds_left, self.done = max(self._rounds_left, 1), False
        if self._last_heard.tag is Tag.REMATCH:
            self._pending_answer = self._yes

    def take_turn(self, name: str, *, may_stand: bool) -> None:
        if may_stand and self._to_go < SAFE_DISTANCE and self.marbles.is_ahead(name):
            self._yes()
        else:
            self.drop(name)

    def drop(self, name: str, to: Drop | None = None) -> None:
        table, self._thrower = self._table, name
        table.sit(0 if name == "Time" else MARBLES.index(marble_of(name)))
        self._expect_call(table.drop(to or (self._drops.popleft() if self._drops else None)))
        if self._camera_lost:
            table.wait_for_bead(0.5)
            self._count_out()

    def _responses(self) -> Responses:
        then, yes = self._then, self._then(self._yes)
        return super()._responses() | {
            Tag.UNFINISHED_GAME: self._recognise,
            Tag.CARRY_ON: then(lambda: self._say(self._carry_on)),
            Tag.SAME_PLAYERS: then(self._no),
            Tag.SET_MARBLE_TO_JOIN: then(self._join),
            Tag.COUNT_PLAYERS: then(self._check_player_count),
            Tag.WHICH_LENGTH: then(lambda: self._say(self._short)),
            Tag.WHICH_GAME: then(lambda: self._say(self._game == 1)),
            Tag.WHICH_NUMBERING: then(
                lambda: self._say(self._table.board.numbering == "clockwise")
            ),
            Tag.CHOOSE_TARGET: then(self._begin_round),
            Tag.COUNT_TARGET: then(partial(self._begin_round, by_count=True)),
            Tag.TARGET_PROPOSED: self._hear_proposal,
            Tag.TARGET_TAKEN: self._withdraw_objection,
            Tag.TARGET_IS: self._withdraw_objection,
            Tag.CAMERA_LOST: partial(self._set_camera_lost, True),
            Tag.CAMERA_BACK: partial(self._set_camera_lost, False),
            Tag.DROP_FOR_ORDER: then(self._open_with),
            Tag.STARTS: then(self._open_with),
            Tag.MUST_DROP: then(self.drop),
            Tag.NEEDS: then(self._take_brief_turn),
            Tag.TO_GO: self._note_turn,
            Tag.DROP_NOW: then(lambda may_stand: self.take_turn(self._name, may_stand=may_stand)),
            Tag.COUNT_NUMBER: then(self._count_out),
            Tag.WHOSE_DROP: then(lambda name: self._say(name == self._thrower)),
            Tag.ROUND_ENDED: self._count_round,
            Tag.PLAY_ON: then(lambda: self._say(self._rounds_left > 0)),
            Tag.MENU_TIRED: yes,
            Tag.RISK_IT: yes,
            Tag.TOSS: then(self._toss),
            Tag.REMATCH: then(self._play_again),
        }

    def _count_out(self) -> None:
        """Tap B quickly up to the number meant. The count is then heard, and confirmed or not."""
        for _ in range(self._intended if isinstance(self._intended, int) else len(NUMBERS) + 1):
            self._no()

    def _recognise(self, *names: str) -> None:
        colours = [name.lower() for name in names if name != "Time"]
        self._carry_on = colours == list(MARBLES[: self._count])

    def _join(self) -> None:
        if self._joined == self._count:
            self._yes()
        else:
            self.marbles.set_on(MARBLES[self._joined], self._joined + 1)
            self._joined += 1

    def _check_player_count(self) -> None:
        self._say(self._joined == self._count)
        self._joined += 1

    def _begin_round(self, *, by_count: bool = False) -> None:
        table = self._table
        if self._rounds_left <= 0:
            table.press(Button.A, hold=True)
            return
        spools = [table.board.steps_to(steps) for steps in TARGETS]
        free = [spool for spool in spools if spool not in table.marbles.values()]
        self._intended = target = (
            self._targets.popleft() if self._targets else self._dice.choice(free or spools)
        )
        if by_count:
            self._count_out()
            return
        for colour in [colour for colour, spool in table.marbles.items() if spool == target]:
            self.marbles.set_aside(colour)
        self.marbles.set_on(MARBLES[0], target)

    def _hear_proposal(self, spool: int) -> None:
        is_wanted = spool == self._intended and self._rounds_left > 0
        self._objection = None if is_wanted else self._begin_round
        self._pending_answer = self._objection or self._yes

    def _withdraw_objection(self, spool: int) -> None:
        self._objection = None

    def _open_with(self, name: str) -> None:
        objection, self._objection = self._objection, None
        if objection:
            objection()
        else:
            self.drop(name)

    def _take_brief_turn(self, name: str, to_go: int, or_stands: bool) -> None:
        self._note_turn(name, to_go)
        self.take_turn(name, may_stand=or_stands)

    def _set_camera_lost(self, lost: bool) -> None:
        self._camera_lost = lost

    def _note_turn(self, name: str, to_go: int) -> None:
        self._name, self._to_go = name, to_go

    def _note_progress(self) -> None:
        self._progressed_at = self._table.now

    def _check_call(self, called: Drop) -> None:
        self._note_progress()
        super()._check_call(called)

    def _count_round(self) -> None:
        self._rounds_left -= 1

    def _toss(self) -> None:
        self._progressed_at = self._table.now
        self._table.wait(1.5)
        self._say(self._dice.random() < 0.5)

    def _play_again(self) -> None:
        self.done = not self._rematches
        if not self.done:
            self._rounds_left, self._rematches = self._rounds, self._rematches - 1
            self._yes()
