"""What happens round the game: the light changes, and things get knocked."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from pi_app.sim.board import NUMBERS, SPOOL_RADIUS
from pi_app.sim.scene import Lamp, Nudge, Setting
from pi_app.sim.track import ease, sway
from pi_app.sim.world import World

LEANING_S = 0.7
HEAD_OUT_OF_VIEW = 650.0


class Room:
    """The table's surroundings. A change comes when the next act would start, and is instant."""

    def __init__(self, world: World, dice: Random, when: Callable[[], float]) -> None:
        self._world, self._dice, self._when = world, dice, when

    def light(self, **change: Any) -> None:
        """Change some fields of the `Lighting`."""
        track, t = self._world.lighting, self._when()
        track.hold(t, replace(track.at(t), **change))

    def nudge_camera(self, mm: float = 5.0, degrees: float = 1.0) -> None:
        self._change(camera=self._setting.camera.then(self._nudge(mm, degrees)))

    def nudge_board(self, mm: float = 5.0, degrees: float = 2.0) -> None:
        self._change(board=self._setting.board.then(self._nudge(mm, degrees)))

    def shuffle_beasts(self) -> None:
        self._change(clutter=self._dice.randrange(1, 10**6))

    def change_lamp(self, lamp: Lamp | None) -> None:
        """Light the table by another lamp, or by its own if `lamp` is None."""
        self._change(lamp=lamp)

    def shade(self, place: complex | None) -> None:
        """Move the sharp shadow of a head to this place, or out of view if `place` is None."""
        track, start = self._world.head_shadow, self._when()
        cast = self._world.board.under(self._setting.lamp).shadow_cast
        away = cmath.rect(-HEAD_OUT_OF_VIEW, cmath.phase(cast))
        was = track.at(start)
        first, last = (away if end is None else end for end in (was, place))
        track.glide(start, LEANING_S, lambda u: first + (last - first) * ease(u))
        there = start + LEANING_S
        if place is None:
            track.hold(there, None)
        else:
            track.follow(there, lambda t: last + sway(t - there))

    def shift_disk(self, mm: float = 3.0) -> None:
        """Move the disk so far from the middle of the base."""
        self._change(disk_shift=self._nudge(mm, 0).shift)

    def shift_spools(self, mm: float = 5.0) -> None:
        """Move every spool up to so far from its place."""
        for spool in NUMBERS:
            self.knock_spool(spool, self._dice.uniform(0.2, 1) * mm)

    def knock_spool(self, spool: int, mm: float = 5.0) -> None:
        """Move this spool, with any marble on it, so far from its place."""
        stood = self._world.spool_place(spool, t := self._when())
        shifts = list(self._setting.spool_shifts)
        shifts[spool - 1] = self._nudge(mm, 0).shift
        self._change(spool_shifts=tuple(shifts))
        for track in self._world.marbles.values():
            if (marble := track.at(t)) and abs(marble.place - stood) < SPOOL_RADIUS / 2:
                track.hold(t, replace(marble, place=self._world.spool_place(spool, t)))

    def loosen_mount(self, mm: float = 1.5) -> None:
        """Make each later spin shake the picture by so much, dying away in a second."""
        self._world.ringing = self._nudge(mm, 0).shift

    @property
    def _setting(self) -> Setting:
        return self._world.setting.at(self._when())

    def _change(self, **change: Any) -> None:
        self._world.setting.hold(self._when(), replace(self._setting, **change))

    def _nudge(self, mm: float, degrees: float) -> Nudge:
        turn = math.radians(degrees) * self._dice.choice((-1, 1))
        return Nudge(cmath.rect(mm, self._dice.uniform(0, math.tau)), turn)
