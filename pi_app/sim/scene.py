"""The table at one instant: all that a picture of it depends on."""

import cmath
from dataclasses import dataclass

Colour = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Ball:
    """The centre of the bead or of a marble."""

    place: complex
    height: float
    velocity: complex = 0j


@dataclass(frozen=True, slots=True)
class Hand:
    place: complex
    """Where the fingertips are."""
    height: float
    seat: float
    """The angle at which the arm leaves the table."""
    pinching: bool = False
    person: int | None = None
    """Whose skin and sleeve it has. With None they go by the seat."""
    velocity: complex = 0j


@dataclass(frozen=True, slots=True)
class Lighting:
    level: float = 1.0
    """The brightness, as a share of the light in which the table was set up."""
    warmth: float = 0.0
    """How much warmer or cooler than that light it is, from -1 to 1."""
    second_lamp: complex | None = None
    """Where another lamp's pool of light lies."""
    shadow: complex | None = None
    """Where somebody's head shades the table."""
    flicker: float = 0.0
    """The depth of the bands that mains flicker draws across the picture."""
    glow: Colour = (0.0, 0.0, 0.0)
    """What the ring adds beside it: blue, green and red, as shares of the lamp's light."""
    lens_covered: bool = False
    hard_shadows: float | None = None
    """The share of light left in the sharp shadows of arms and heads. None for soft ones."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Lamp:
    """Another lamp than the board's, and what the camera makes of it. The units are `Board`'s."""

    bearing: float
    elevation: float
    warmth: float
    exposure_s: float
    noise: float


@dataclass(frozen=True, slots=True)
class Nudge:
    shift: complex = 0j
    turn: float = 0.0

    def then(self, other: "Nudge") -> "Nudge":
        shift = self.shift * cmath.rect(1, other.turn) + other.shift
        return Nudge(shift, self.turn + other.turn)


@dataclass(frozen=True, slots=True)
class Setting:
    """The parts of a scene that change so seldom that they are worth drawing once."""

    camera: Nudge = Nudge()
    board: Nudge = Nudge()
    clutter: int = 0
    """The seed of where the beasts and the dollar lie."""
    lamp: Lamp | None = None
    disk_shift: complex = 0j
    """How far the disk sits from the middle of the base."""
    spool_shifts: tuple[complex, ...] = (0j,) * 12
    """How far each spool, from 1 to 12, stands from its place."""


@dataclass(frozen=True, slots=True)
class Scene:
    disk_angle: float = 0.0
    disk_speed: float = 0.0
    bead: Ball | None = None
    marbles: tuple[tuple[str, Ball], ...] = ()
    hand: Hand | None = None
    lighting: Lighting = Lighting()
    setting: Setting = Setting()
    other_hands: tuple[Hand, ...] = ()
    head_shadow: complex | None = None
    """The middle of the sharp shadow of somebody's head."""
    shake: complex = 0j
    """How far the camera's ringing mount has moved the picture, in millimetres of the board."""
