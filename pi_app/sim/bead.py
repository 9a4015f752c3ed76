"""The bead, from the moment that no hand holds it."""

import cmath
from functools import partial
from random import Random

from pi_app.messages.observations import Drop
from pi_app.sim import bead_paths
from pi_app.sim.bead_paths import Leg
from pi_app.sim.scene import Ball
from pi_app.sim.world import World

FALL_S = 0.1


class Bead:
    def __init__(self, world: World, dice: Random) -> None:
        self._world, self._board, self._dice = world, world.board, dice
        self.place: complex | None = None
        """Where on the disk it ends up, or None if it is off the disk."""
        self.rest_t = 0.0

    def resting_place(self, on: Drop) -> complex:
        if isinstance(on, int):
            return bead_paths.resting_place(self._board, on, self._dice)
        return bead_paths.sloppy_place(self._board, self._dice)

    def fall(
        self,
        t: float,
        held: Ball,
        to: Drop,
        *,
        rattles: int | None,
        circles_s: float | None,
        creeps_s: float,
    ) -> None:
        world = self._world
        fall = held.height - bead_paths.on_disk(self._board, held.place).height
        world.bead.glide(t, FALL_S, lambda u: Ball(held.place, held.height - fall * u * u))
        t += FALL_S
        start = world.place_on_disk(held.place, t)
        speed = world.disk_speed(t)
        if creeps_s and isinstance(to, int):
            legs = bead_paths.creep(self._board, to, creeps_s, self._dice)
            land = legs[0].course(0).place
            self._run(t, [bead_paths.roll(self._board, start, land, speed, self._dice), *legs])
        else:
            self._run(t, self._way_to(to, start, speed, rattles, circles_s))
        if to == "spill":
            self._leave_disk()

    def roll_on(self, t: float, to: int) -> None:
        if self.place is None:
            raise ValueError("no bead lies on the disk: drop or place one first")
        self._run(t, [bead_paths.hop(self._board, self.place, self.resting_place(to), 0.5, lift=2)])

    def leave_at(self, t: float, place: complex) -> None:
        self._run(t, [bead_paths.pause(self._board, place, 0.01)])

    def _way_to(
        self, to: Drop, start: complex, speed: float, rattles: int | None, circles_s: float | None
    ) -> list[Leg]:
        board, dice = self._board, self._dice
        if to == "spill":
            return bead_paths.to_rim(board, start, speed, dice)
        if to == "sloppy":
            return [bead_paths.roll(board, start, self.resting_place(to), speed, dice)]
        if rattles is None:
            rattles = dice.choice((0, 0, 1, 2) if board.pockets == "bays" else (0, 0, 0, 1))
        if circles_s is None:
            circles_s = dice.choice((0, 0.5, 1.2)) if board.pockets == "cups" else 0
        legs = bead_paths.to_pocket(board, start, to, speed, dice, rattles=rattles)
        if circles_s:
            legs.append(bead_paths.circle(board, legs[-1].course(1).place, circles_s))
        return legs

    def _run(self, t: float, legs: list[Leg]) -> None:
        def course(leg: Leg, start: float, now: float) -> Ball:
            return self._world.riding(leg.course(min(1, (now - start) / leg.seconds)), now)

        for leg in legs:
            self._world.bead.follow(t, partial(course, leg, t))
            t += leg.seconds
        self.place, self.rest_t = legs[-1].course(1).place, t

    def _leave_disk(self) -> None:
        """Roll the bead off the disk, to stop short of the spools or to run off the table."""
        board, track = self._board, self._world.bead
        rim = track.at(self.rest_t)
        assert rim
        stays = self._dice.random() < 0.5
        reach, floor = (board.disk_radius + 19, 0.0) if stays else (520, board.table_top)
        end = cmath.rect(reach, cmath.phase(rim.place) + self._dice.uniform(-0.25, 0.25))

        def course(share: float) -> Ball:
            place = rim.place + (end - rim.place) * (1 - (1 - share) ** 2)
            fallen = min(1, 4 * share) * (rim.height - floor - board.bead_radius)
            return Ball(place, rim.height - fallen)

        track.glide(self.rest_t, seconds := 0.5 if stays else 1.4, course)
        if not stays:
            track.hold(self.rest_t + seconds, None)
        self.place = None
