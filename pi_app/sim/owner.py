"""Somebody who teaches the wizard the board, doing only what is said or shown on the ring."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from firmware.errors import TimediskError
from pi_app.language.tags import Tag
from pi_app.messages.observations import Drop
from pi_app.sim.board import MARBLES, NUMBERS
from pi_app.sim.hearing import Listener, LostError, Responses
from pi_app.sim.simulation import Heard, SimulatedPeople, Simulation
from pi_app.sim.table import Table

GLANCE_S = 0.15
"""The time between looks at the ring."""
LOST_AFTER_S = 120.0


class Owner(Listener):
    """A person who answers the wizard. While that runs, `guests` hear nothing and do nothing."""

    def __init__(
        self,
        table: Table,
        *,
        marbles: Sequence[str] = MARBLES,
        guests: SimulatedPeople | None = None,
    ) -> None:
        super().__init__(table)
        self.teaching = False
        self.wanted = "board"
        """What to choose, if asked what is to be learned."""
        self._guests = guests
        self._bag = deque(marbles)
        self._marble = ""
        """The colour of the marble in use."""
        self._spool = 0
        self._dropped: Drop | None = None
        self._acted_at = 0.0
        self._simulation: Simulation

    def hear(self, heard: Heard) -> None:
        super().hear(heard)
        if self._guests and not self.teaching:
            self._guests.hear(heard)

    def act(self, simulation: Simulation) -> None:
        self._simulation, now = simulation, self._table.now
        if answer := self._take_due_answer(simulation):
            self._acted_at = now
            answer()
        elif self._guests and not self.teaching:
            self._guests.act(simulation)
        elif self._guests and now - self._acted_at > LOST_AFTER_S:
            raise LostError("owner", self._last_heard.sentence)

    # The owner's acts, which a subclass may override to make mistakes

    def spin(self) -> None:
        self._table.spin(self._table.board.kit_spin_speed)

    def put_bead(self, number: int) -> None:
        self._table.place_bead(number)

    def put_marble(self, spool: int) -> None:
        self._marble = self._marble or self._bag.popleft()
        self._table.move_marble(self._marble, spool)
        self._spool = spool

    def swap_marble(self) -> None:
        if not self._bag:
            self._yes()
            return
        self._put_marble_away()
        self.put_marble(12)

    def drop(self) -> None:
        self._dropped = self._table.drop().call

    def clear(self) -> None:
        if self._table.world.bead.at(self._table.now):
            self._table.pick_up_bead()
        if self._marble:
            self._bag.appendleft(self._marble)
            self._put_marble_away()

    def _responses(self) -> Responses:
        board, then = self._table.board, self._then
        return {
            Tag.WIZARD_BEGINS: self._begin,
            Tag.WIZARD_CARRY_ON: then(self._yes),
            Tag.WIZARD_ENDS: self._finish,
            Tag.OFFER_TO_LEARN: then(lambda part: self._say(part == self.wanted)),
            Tag.CANNOT_SAVE: self._give_up,
            Tag.CLEAR_AND_SPIN: then(self._clear_and_spin),
            Tag.SPIN: then(lambda: self.spin()),
            Tag.STOP_DISK: then(self._table.stop_disk),
            Tag.IS_RING_LIT: then(self._yes),
            Tag.RING_TWELVE: then(self._steer_light),
            Tag.RING_WAY: then(self._follow_light),
            Tag.PUT_BEAD: then(lambda number: self.put_bead(number)),
            Tag.ARE_NUMBERED: then(partial(self._say, board.spools_numbered)),
            Tag.SPOOLS_RUN: then(lambda way: self._say(way == board.numbering)),
            Tag.PUT_MARBLE: then(self._to_spool),
            Tag.NEXT_SPOOL: then(lambda: self._to_spool(self._count(self._spool) + 1)),
            Tag.IS_SIX_OPPOSITE: then(lambda: self._say(self._spool == 12)),
            Tag.IS_ONE_COUNTERCLOCKWISE: then(self._yes),
            Tag.IS_MARBLE: then(lambda colour: self._say(colour == self._marble)),
            Tag.ANOTHER_MARBLE: then(lambda colour: self.swap_marble()),
            Tag.MARBLE_OFF: self._put_marble_away,
            Tag.TRIAL: then(lambda: self.drop()),
            Tag.CHECK_TRIAL: then(lambda drop: self._say(drop == self._dropped)),
        }

    def _then(self, answer: Callable[..., object]) -> Callable[..., None]:
        """Put an answer off as any listener does, and note that the wizard is running."""

        def ask(*heard: object) -> None:
            self._begin()
            self._pending_answer = partial(answer, *heard)

        return ask

    def _clear_and_spin(self) -> None:
        self.clear()
        self.spin()

    def _begin(self) -> None:
        self.teaching, self.done, self._acted_at = True, False, self._table.now

    def _finish(self) -> None:
        self.teaching, self.done, self._pending_answer = False, True, None

    def _give_up(self) -> None:
        if self._guests:  # they cannot play on a board that is not learned
            raise TimediskError(
                "The demo cannot keep the board that it learns. "
                "Give a --data-dir that has room, and that this user may write to."
            )

    def _count(self, spool: int) -> int:
        """Convert between a spool and the wizard's number, which differ on unnumbered spools."""
        board = self._table.board
        return spool if board.spools_numbered else board.steps_to(spool)

    def _to_spool(self, number: int) -> None:
        self.put_marble(self._count(number))

    def _put_marble_away(self) -> None:
        if self._marble:
            self._table.remove_marble(self._marble)
        self._marble = ""

    def _brightest(self) -> float | None:
        """Return the hour, as on a clock, at which the ring is brightest."""
        ring = self._simulation.ring
        levels = [sum(pixel) for pixel in ring.pixels]
        if not any(levels):
            return None
        along = (levels.index(max(levels)) - ring.twelve) / len(levels) * len(NUMBERS)
        return (along if ring.clockwise else -along) % len(NUMBERS)

    def _steer_light(self) -> None:
        hour = self._brightest()
        if hour == 0:
            self._yes()
            return
        if hour is not None:
            self._no()
        self._table.wait(GLANCE_S)
        self._pending_answer = self._steer_light

    def _follow_light(self, earlier: float | None = None) -> None:
        hour = self._brightest()
        if earlier is None or hour is None or hour == earlier:
            self._table.wait(GLANCE_S)
            self._pending_answer = partial(self._follow_light, hour)
        else:
            self._say((hour - earlier) % len(NUMBERS) < len(NUMBERS) / 2)
