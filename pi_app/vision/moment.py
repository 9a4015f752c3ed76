"""The evidence that one frame gives about a turn."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

TURNING = 0.3  # radians a second; slower than this, the disk has as good as stopped
HIDDEN_SHARE = 0.05  # of the disk in view; with less, a look tells nothing of the bead


class HandReach(IntEnum):
    """How far the nearest hand has come."""

    AWAY = 0
    NEAR = 1
    """An arm moves just outside the rim, and its fingertips may be on the disk."""
    AT_RIM = 2
    OVER = 3
    """It ends over the disk, as a hand that drops the bead does."""
    ACROSS = 4
    """It reaches across to the far side."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """What one frame shows at one place on the disk."""

    place: complex
    odds: float
    """The log odds that this gives for the bead lying there, against bare wood."""
    by_hand: bool = False
    """Whether fingers are so near that it may be one of them."""


@dataclass(frozen=True, slots=True)
class Moment:
    t: float
    hand: HandReach = HandReach.AWAY
    speed: float = 0.0
    pushed: bool = False
    """Whether the disk has just been spun."""
    sightings: tuple[Sighting, ...] = ()
    """The places that look most like the bead."""
    look_at: Callable[[complex], Sighting | None] = lambda _: None
    """A function that returns what shows at or beside a place, or None if the place is hidden."""
    in_view: float = 0.0
    """The share of the disk on which a bead would be seen, given the hands, blur and noise."""
    arm_at_rim: bool = False
    on_base: float = 1.0
    """The factor by which new finds on the base make a spill likelier."""

    @property
    def turning(self) -> bool:
        return abs(self.speed) > TURNING

    @property
    def hidden(self) -> bool:
        return self.in_view < HIDDEN_SHARE

    @property
    def covered(self) -> bool:
        """Whether a hand hides some of the disk."""
        return self.hand >= HandReach.AT_RIM
