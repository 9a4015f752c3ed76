"""Things that people do at the table, scripted one after another on simulated time.

table = Table(Board.from_seed(3))
truth = table.drop(7)
for frame in table.film():
    ...
"""

import cmath
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from firmware.camera import Frame
from pi_app.messages.inputs import Button
from pi_app.messages.observations import Drop
from pi_app.sim.arm import CARRYING_HEIGHT, GRIP_DEPTH, REACH_S, SeatedPerson, SimulatedArm
from pi_app.sim.bead import Bead
from pi_app.sim.bead_paths import on_disk
from pi_app.sim.board import DISK_TOP, KNOB_TOP, MARBLE_RADIUS, NUMBERS, Board
from pi_app.sim.camera import SimulatedCamera
from pi_app.sim.room import Room
from pi_app.sim.scene import Ball, Hand
from pi_app.sim.track import Track, sway
from pi_app.sim.world import SEATED, World

TAP_S, HOLD_S = 0.16, 1.8
SLOWEST_SPIN = math.radians(20)
"""The least speed, in radians a second, at which letting the bead go is a drop."""
SPILLS, SLOPPY_DROPS = 0.05, 0.05
"""Their shares of the drops that are left to chance."""


@dataclass(frozen=True, slots=True)
class Truth:
    call: Drop | None
    """How the drop ended, or None if the bead was let go on too slow a disk."""
    released_t: float
    rest_t: float
    """When the bead last moved against the disk, or left it."""


class Table:
    """A simulated table. Each act starts now, or when the one before has freed the hand."""

    def __init__(self, board: Board | None = None, *, seed: int = 0) -> None:
        self.board = board = board or Board()
        self.world = World(board)
        self.camera = SimulatedCamera(self.world)
        self.marbles: dict[str, int] = {}
        """The spool of each seated marble, once all that is scripted has been done."""
        self.seats: list[SeatedPerson] = []
        """Where the players sit and who they are. Without these they sit evenly round the table."""
        self._dice = Random(f"table {board.seed} {seed}")
        self._random = Random(f"luck {seed}")
        """Kept apart from `_dice`, so that a seed gives the same game at any pace."""
        self._arm = SimulatedArm(self.world.hand)
        self._other_arms: list[SimulatedArm] = []
        self._bead = Bead(self.world, self._dice)
        self.room = Room(self.world, self._dice, lambda: self.free_at)

    # Time

    @property
    def now(self) -> float:
        return self.camera.now

    @property
    def free_at(self) -> float:
        """When the next act would start."""
        return max(self._arm.free_at, self.now)

    def advance(self, now: float) -> None:
        self.camera.now = now
        self.world.forget(now)

    def wait(self, seconds: float) -> None:
        self._arm.free_at = self.free_at + seconds

    @property
    def bead_rests_at(self) -> float:
        """When the bead came to rest, or will."""
        return self._bead.rest_t

    def wait_for_bead(self, and_then: float = 0.0) -> None:
        self.wait(max(0, self._bead.rest_t - self.free_at) + and_then)

    def wait_for_disk(self, and_then: float = 0.0) -> None:
        self.wait(max(0, self.world.disk_stops_at - self.free_at) + and_then)

    def film(self, linger: float = 1.5) -> Iterator[Frame]:
        """Yield frames until the acts are done and the bead rests, and `linger` seconds more."""
        end = max(self.free_at, self._bead.rest_t) + linger
        while self.now < end:
            if not self.camera.loses_frame():
                yield self.camera.read()
            self.advance(self.now + 1 / self.board.fps)

    def still(self) -> Frame:
        """Skip ahead to when all is at rest, and take one picture."""
        self.advance(max(self.free_at, self._bead.rest_t, self.world.disk_stops_at) + 0.01)
        return self.camera.read()

    def sit(self, seat: int, of: int = 6) -> None:
        """Make the hand that player's from now on, so that it comes from their side."""
        evenly = SeatedPerson(1.1 - seat * math.tau / of)
        self._arm.seat, self._arm.person = self.seats[seat] if self.seats else evenly

    @contextmanager
    def other_hand(self, seat: int, *, after: float = 0.0) -> Iterator[None]:
        """Have another player do the acts in this block, alongside those of the first.

        They start `after` seconds later than the first one's next act, and `film` does not wait for
        them.
        """
        first, start = self._arm, self.free_at + after
        idle = (arm for arm in self._other_arms if arm.free_at <= start and arm is not first)
        if not (other := next(idle, None)):
            track: Track[Hand | None] = Track(None)
            self.world.other_hands.append(track)
            self._other_arms.append(other := SimulatedArm(track))
        self._arm, other.free_at = other, start
        self.sit(seat)
        try:
            yield
        finally:
            self._arm = first

    # The disk and the bead

    def spin(self, degrees_a_second: float | None = None) -> None:
        """Spin the disk, with the bead on it or not. Clockwise is positive."""
        arm, world = self._start(), self.world
        if degrees_a_second is None:
            way = world.disk_speed(arm.free_at + REACH_S) or self._dice.choice((-1, 1))
            degrees_a_second = math.copysign(self.board.spin_speed, way)
            degrees_a_second *= self._dice.uniform(0.85, 1.1)
        with arm.over_board():
            push = self._twist_knob if self.board.knob else self._push_rim
            push(math.radians(degrees_a_second), 0.16)

    def stop_disk(self) -> None:
        with self._start().over_board():
            self._push_rim(0, 0.35)

    def drop(
        self,
        to: Drop | None = None,
        *,
        spin: bool = True,
        rattles: int | None = None,
        circles_s: float | None = None,
        creeps_s: float = 0.0,
    ) -> Truth:
        """Pick up the bead, spin, and let go. What is not chosen is left to chance."""
        arm, world, dice = self._start(), self.world, self._dice
        to = self._chance() if to is None else to
        with arm.over_board():
            arm.take(world.bead)
            if spin:
                self.spin()
            over = cmath.rect(dice.uniform(0.4, 0.6) * self.board.disk_radius, arm.seat)
            arm.put(world.bead, held := Ball(over * cmath.rect(1, dice.uniform(-1, 1)), 55), 0.3)
            released = arm.free_at
        self._bead.fall(released, held, to, rattles=rattles, circles_s=circles_s, creeps_s=creeps_s)
        turning = abs(world.disk_speed(released)) > SLOWEST_SPIN
        return Truth(to if turning else None, released, self._bead.rest_t)

    def roll_on(self, to: int, *, after: float = 1.5) -> Truth:
        """Let the bead roll by itself to another number, so long `after` it came to rest."""
        t = max(self._bead.rest_t + after, self.now)
        self._bead.roll_on(t, to)
        return Truth(to, t, self._bead.rest_t)

    def place_bead(self, on: Drop) -> None:
        """Set the bead down by hand: on a number, on none, or beside the disk for "spill"."""
        arm, world, board = self._start(), self.world, self.board
        with arm.over_board():
            arm.take(world.bead)
            self._bead.place = None
            if on == "spill":
                beside = cmath.rect(board.disk_radius + 15, self._dice.uniform(0, math.tau))
                arm.put(world.bead, Ball(beside, board.bead_radius))
                return
            place = self._bead.resting_place(on)
            arm.put(world.bead, world.riding(on_disk(board, place), arm.free_at + REACH_S))
            self._bead.leave_at(arm.free_at, place)
            arm.follow(lambda t: world.riding(Ball(place, 0), t).place, DISK_TOP + 15, 0.15)

    def pick_up_bead(self) -> None:
        arm = self._start()
        with arm.over_board():
            arm.take(self.world.bead)
        self.world.bead.hold(arm.free_at, None)
        self._bead.place = None

    # Hands that only get in the way

    def hover(self, seconds: float) -> None:
        """Hold a hand over the bead, or over the disk if there is none."""
        arm = self._start()
        palm = cmath.rect(105, arm.seat)

        def over(t: float) -> complex:
            bead = self.world.bead.at(t)
            return (bead.place * 0.8 if bead else 0) - palm

        with arm.over_board():
            arm.move(over(arm.free_at + REACH_S), 50, REACH_S)
            arm.follow(over, 50, seconds)

    def reach_across(self) -> None:
        arm = self._start()
        with arm.over_board():
            far_side = cmath.rect(-self.board.base_radius, arm.seat + self._dice.uniform(-0.3, 0.3))
            arm.move(far_side, CARRYING_HEIGHT, 0.8)
            arm.move(far_side, CARRYING_HEIGHT - 20, 0.4, pinching=True)

    def lean(self, seconds: float) -> None:
        """Rest a hand on the base's edge, where it fidgets a little."""
        arm = self._start()
        edge = cmath.rect(self.board.base_radius - self._dice.uniform(5, 25), arm.seat)
        with arm.over_board():
            arm.move(edge, 15, REACH_S)
            since = arm.free_at
            arm.follow(lambda t: edge + sway(t - since), 15, seconds)

    def move_beasts(self) -> None:
        """Reach over the disk to the far side, and leave the beasts lying elsewhere."""
        with self._start().over_board():
            self.reach_across()
            self.room.shuffle_beasts()

    # Marbles and buttons

    def move_marble(
        self,
        colour: str,
        spool: int | None,
        *,
        brushing: bool = False,
        sideways: bool = False,
        knocking: bool = False,
    ) -> None:
        """Set a marble on a spool, or beside spool 12 if `spool` is None.

        `brushing` counts it along, touching each spool on the way; a magnet that lands `sideways`
        is not felt; `knocking` leaves the spool a few millimetres from its place.
        """
        if spool in self.marbles.values() and self.marbles.get(colour) != spool:
            raise ValueError(f"spool {spool} has a marble on it: move that one first")
        arm, world, board = self._start(), self.world, self.board
        marble = world.marbles.setdefault(colour, Track(None))
        came_from = self.marbles.pop(colour, None)
        with arm.over_board():
            arm.take(marble)
            unfelt = world.unfelt.at(arm.free_at) - {colour}
            world.unfelt.hold(arm.free_at, unfelt | {colour} if sideways else unfelt)
            if spool is None:
                arm.put(marble, self._waiting_place(colour))
                return
            first = board.steps_to(came_from) + 1 if came_from else 1
            for step in range(first, board.steps_to(spool)) if brushing else ():
                place = world.spool_place(board.steps_to(step), arm.free_at)
                arm.move(place, SEATED + GRIP_DEPTH + 3, 0.25, pinching=True)
            arm.put(marble, Ball(world.spool_place(spool, arm.free_at), SEATED))
            self.marbles[colour] = spool
            if knocking:
                self.room.knock_spool(spool, self._dice.uniform(2, 5))

    def remove_marble(self, colour: str) -> None:
        arm, marble = self._start(), self.world.marbles[colour]
        with arm.over_board():
            arm.take(marble)
        marble.hold(arm.free_at, None)
        self.marbles.pop(colour, None)

    def press(self, button: Button, *, hold: bool = False, gap: float = 0.25) -> None:
        """Tap or hold a button, and then keep the finger off it for `gap` seconds."""
        self.world.button.hold(self.free_at, button)
        self.wait(HOLD_S if hold else TAP_S)
        self.world.button.hold(self.free_at, None)
        self.wait(gap)

    def _start(self) -> SimulatedArm:
        self._arm.free_at = self.free_at
        return self._arm

    def _chance(self) -> Drop:
        random = self._random.random()
        if random < SPILLS + SLOPPY_DROPS:
            return "spill" if random < SPILLS else "sloppy"
        return self._random.choice(NUMBERS)

    def _push_rim(self, speed: float, seconds: float) -> None:
        arm, world = self._arm, self.world
        rim = cmath.rect(self.board.disk_radius - 8, arm.seat)
        arm.move(rim, DISK_TOP + 8, REACH_S)
        angle = world.disk.at(arm.free_at)
        world.push_disk(arm.free_at, seconds, speed)

        def fingers(t: float) -> complex:
            return rim * cmath.rect(1, 0.6 * math.tanh(world.disk.at(t) - angle))

        arm.follow(fingers, DISK_TOP + 8, seconds)

    def _twist_knob(self, speed: float, seconds: float) -> None:
        arm = self._arm
        arm.move(0j, KNOB_TOP, REACH_S, pinching=True)
        self.world.push_disk(arm.free_at, seconds, speed)
        twisted = cmath.rect(6, arm.seat + math.copysign(1.5, speed))
        arm.move(twisted, KNOB_TOP, seconds, pinching=True)

    def _waiting_place(self, colour: str) -> Ball:
        """Return a marble's place at the start, in two rows on the base beside spool 12."""
        row, along = divmod(list(self.world.marbles).index(colour), 3)
        radius, angle = self.board.spool_ring - 18 + 19 * along, -math.pi / 2 + 0.21 + 0.13 * row
        return Ball(cmath.rect(radius, angle), MARBLE_RADIUS)
