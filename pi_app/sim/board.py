"""What one table is like: its woodwork, its pieces, its lamp and its camera."""

from __future__ import annotations

import cmath
import math
import random
from dataclasses import dataclass, replace
from typing import Literal

from calibration.layout import Numbering
from pi_app.sim.scene import Lamp

NUMBERS = range(1, 13)
HOUR = math.tau / 12
TWELVE_O_CLOCK = -math.pi / 2
MARBLES = ("red", "blue", "green", "yellow", "purple", "white")

TABLE_TOP, DISK_TOP, SPOOL_TOP = -18.0, 12.0, 30.0
SPOOL_RADIUS, MARBLE_RADIUS = 12.5, 8.5
POCKET_DEPTH = 4.0
KNOB_RADIUS, KNOB_TOP = 9.0, 32.0
LIP, ENGRAVING = 3.0, 0.8
"""The width and height of a printed disk's lip, and the depth of its numerals."""
SLIGHT_WOBBLE = 1.2
"""A wobble up to this, about a pixel, moves only the face, and not the rim or the bead."""

BeadKind = Literal["black", "ivory", "red", "blue", "steel", "wooden"]
Pockets = Literal["cups", "bays", "trough", "flat"]
Wood = Literal["maple", "pine", "oak", "cherry", "walnut"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Board:
    """One simulated table. The defaults are the demo's; vary one with `dataclasses.replace`."""

    seed: int = 0
    """The seed of the grain, the thread and all else that is left to chance."""
    cloth: Literal["baize", "linen", "slate", "planks"] = "baize"
    plastic: bool = False
    """Whether disk and base are plain white and the spools black, with no grain or thread."""
    base_wood: Wood = "walnut"
    base_sides: Literal[0, 8, 12] = 12
    """The number of the base's sides, or 0 for a round base."""
    base_margin: float = 44.0
    """From the middle of a spool to the base's edge."""
    table_top: float = TABLE_TOP
    """The table's height, taking the top of the base as zero."""
    numbering: Numbering = "counterclockwise"
    """Which way the spools' numbers run."""
    spools_numbered: bool = True
    spool_gap: float = 42.0
    """From the disk's rim to the middle of a spool."""

    disk_wood: Wood = "maple"
    disk_radius: float = 112.0
    painted: bool = False
    """Paint hides nearly all the grain, and alternate pockets look alike."""
    pockets: Pockets = "cups"
    """A trough is a ring of bays with no frets. A flat disk has only its numerals."""
    cup_share: float = 0.125
    """A cup's radius, as a share of the disk's."""
    dark_walls: bool = False
    """The rim and frets round the bays are nearly black, and the bead rests against the rim."""
    knob: bool = False
    """The disk is spun by a knob on its axle."""
    unevenness: float = 0.0
    """How far a pocket may lie from its hour, in degrees."""
    numerals: Literal["arabic", "roman"] = "arabic"
    ink: float = 0.94
    """How well the numerals cover what is under them. 0.25 is faint."""
    mirrored: bool = False
    disk_numbering: Numbering = "counterclockwise"
    wobble: float = 0.0
    """How far the disk runs off its axle."""
    spin_speed: float = 300.0
    """A usual spin, in degrees a second."""

    bead: BeadKind = "black"
    """The kind of bead. A wooden one is dull, and has a hole drilled through it."""
    bead_radius: float = 6.0
    glass_marbles: bool = False

    lamp_bearing: float = -130.0
    lamp_elevation: float = 54.0
    lamp_warmth: float = 0.3
    """From -1 (daylight) to 1 (a dim filament)."""
    glare: float = 0.08
    """The share of white that the lamp's reflection adds where it is brightest."""

    size: tuple[int, int] = (640, 480)
    fps: float = 30.0
    tilt: float = 17.0
    """Degrees off vertical, towards `tilt_bearing`."""
    tilt_bearing: float = 90.0
    roll: float = 0.0
    fill: float = 0.95
    """The share of the picture's height that the base takes."""
    barrel: float = 0.0
    exposure_s: float = 0.0
    readout_s: float = 0.0
    """How long the rolling shutter takes from top to bottom."""
    noise: float = 0.0
    """The sensor's noise, in grey levels."""
    noise_blur: float = 0.0
    """How many pixels the noise is smeared over, as a webcam's is by about one."""
    control_lag: int = 3
    """How many frames late the camera obeys."""

    @classmethod
    def from_seed(cls, seed: int) -> Board:
        """Return a random table, as somebody else might have made it."""
        dice = random.Random(f"board {seed}")
        pick, between = dice.choice, dice.uniform
        woods: tuple[Wood, ...] = ("maple", "pine", "oak", "cherry", "walnut")
        ways: tuple[Numbering, ...] = ("counterclockwise", "clockwise")
        disk_wood, painted = pick(woods), dice.random() < 0.25
        beads: tuple[BeadKind, ...] = ("black", "red", "blue", "steel")
        if painted or disk_wood == "walnut":
            beads = ("black", "steel") if painted else ("ivory", "red", "steel")
        fps = pick((15.0, 24.0, 30.0, 30.0, 30.0, 60.0))
        return cls(
            seed=seed,
            cloth=pick(("baize", "linen", "slate", "planks")),
            base_wood=pick(woods),
            base_sides=pick((0, 8, 12)),
            numbering=pick(ways),
            spools_numbered=dice.random() < 0.75,
            disk_wood=disk_wood,
            disk_radius=between(95, 122),
            painted=painted,
            pockets=pick(("cups", "bays")),
            unevenness=pick((0.0, 1.5, 3.0)),
            numerals=pick(("arabic", "arabic", "roman")),
            mirrored=dice.random() < 0.5,
            disk_numbering=pick(ways),
            wobble=pick((0.0, 0.0, 0.6, 1.2)),
            spin_speed=pick((between(220, 400), between(300, 500), min(30 * fps, 900))),
            bead=pick(beads),
            bead_radius=between(4.5, 6.5),
            glass_marbles=dice.random() < 0.5,
            lamp_bearing=between(-180, 180),
            lamp_elevation=between(42, 78),
            lamp_warmth=between(-0.7, 1),
            glare=pick((0.05, 0.15, 0.3, 0.45)),
            size=pick(((640, 480), (640, 480), (800, 600), (960, 720), (1280, 720))),
            fps=fps,
            tilt=between(2, 25),
            tilt_bearing=between(-180, 180),
            roll=between(-180, 180),
            fill=between(0.84, 0.98),
            barrel=pick((0.0, 0.1, 0.25)),
            exposure_s=pick((0.002, 0.004, 0.008, 0.016)),
            readout_s=pick((0.0, 0.4, 0.8)) / max(fps, 30),
            noise=between(0.5, 4),
            control_lag=dice.randint(2, 8),
        )

    def printed(self) -> Board:
        """Return the board of hardware/parts/board.scad, under this one's lamp and camera."""
        return replace(
            self,
            plastic=True,
            base_sides=0,
            base_margin=33.0,
            table_top=-8.0,
            numbering="counterclockwise",
            spools_numbered=True,
            spool_gap=32.0,
            disk_radius=85.0,
            painted=False,
            pockets="cups",
            cup_share=0.17,
            dark_walls=False,
            knob=False,
            unevenness=0.0,
            numerals="arabic",
            mirrored=False,
            disk_numbering="counterclockwise",
            bead="black",
            bead_radius=5.5,
        )

    def __str__(self) -> str:
        material = "plastic" if self.plastic else "painted" if self.painted else self.disk_wood
        return (
            f"{material} disk, {self.pockets}, "
            f"{'mirrored ' * self.mirrored}{self.numerals} numerals running {self.disk_numbering}, "
            f"{2 * self.bead_radius:.0f} mm {self.bead} bead, "
            f"{'glass' if self.glass_marbles else 'opaque'} marbles, spools {self.numbering}, "
            f"glare {self.glare}, wobble {self.wobble} mm, {self.spin_speed:.0f} degrees a second, "
            f"camera {self.tilt:.0f} degrees off vertical, barrel {self.barrel}, "
            f"{self.size[0]}x{self.size[1]} at {self.fps:.0f} fps, "
            f"{self.exposure_s * 1000:.0f} ms exposure, {self.readout_s * 1000:.0f} ms readout"
            f"{', dark walls' * self.dark_walls}{', a knob' * self.knob}"
            f"{', faint numerals' * (self.ink < 0.5)}{', a small disk' * (self.disk_radius < 90)}"
        )

    def under(self, lamp: Lamp | None) -> Board:
        """Return this board under another lamp, or under its own if `lamp` is None."""
        if lamp is None:
            return self
        return replace(
            self,
            lamp_bearing=lamp.bearing,
            lamp_elevation=lamp.elevation,
            lamp_warmth=lamp.warmth,
            exposure_s=lamp.exposure_s,
            noise=lamp.noise,
        )

    @property
    def kit_spin_speed(self) -> float:
        """A spin that goes right round, and is slow enough for this camera to follow."""
        return min(max(self.spin_speed, 280), 12 * self.fps + 100)

    @property
    def rim_wobble(self) -> float:
        """How far the disk's outline, and a bead on it, run off the axle."""
        return self.wobble if self.wobble > SLIGHT_WOBBLE else 0.0

    @property
    def spool_ring(self) -> float:
        return self.disk_radius + self.spool_gap

    @property
    def base_radius(self) -> float:
        return self.spool_ring + self.base_margin

    @property
    def pocket_ring(self) -> float:
        return self.disk_radius * 0.79

    @property
    def pocket_radius(self) -> float:
        """A cup's radius, or half a bay's depth from wall to wall."""
        return self.disk_radius * (self.cup_share if self.pockets == "cups" else 0.155)

    @property
    def shadow_cast(self) -> complex:
        """Where the shadow of a thing one millimetre up falls."""
        length = 1 / math.tan(math.radians(self.lamp_elevation))
        return -cmath.rect(length, math.radians(self.lamp_bearing))

    def spool_place(self, spool: int) -> complex:
        return cmath.rect(self.spool_ring, _hour_angle(spool, self.numbering))

    def steps_to(self, spool: int) -> int:
        """Return a spool's steps counterclockwise from 12, or the spool at that many steps."""
        return spool if self.numbering == "counterclockwise" else 12 - spool % 12

    def pocket_angle(self, number: int) -> float:
        """Return a pocket's angle, with the disk at angle zero."""
        slip = random.Random(f"pocket {self.seed} {number}").uniform(-1, 1) * self.unevenness
        return _hour_angle(number, self.disk_numbering) + math.radians(slip)

    def pocket_place(self, number: int) -> complex:
        return cmath.rect(self.pocket_ring, self.pocket_angle(number))

    def divide_angle(self, number: int) -> float:
        """Return the angle halfway between this pocket and the next number's."""
        return cmath.phase(self.pocket_place(number) + self.pocket_place(number % 12 + 1))


def _hour_angle(number: int, numbering: Numbering) -> float:
    return TWELVE_O_CLOCK + number * HOUR * (1 if numbering == "clockwise" else -1)
