"""Finding the disk in footage of a spin, before anything is known of the board."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from calibration.aim import Rotation
from calibration.arrays import Array, Picture
from calibration.pictures import to_jpeg

QUALITY = 92
STEADY_STEPS = 6  # that must agree on a centre; a hand turns about its wrist, but not for long
STEADY_WITHIN = 0.06  # of the picture's height
LASTING_SHARE = 0.4  # of how often the busiest parts of the picture change
PLAIN_RIM = 1.06  # the disk reaches so much further than the last of its markings


@dataclass(frozen=True, slots=True)
class Shot:
    t: float
    jpeg: bytes
    """The frame is compressed, since a raw one would take twenty times the memory."""
    moved: Array
    """A small mask of what has just moved."""

    @classmethod
    def of(cls, t: float, picture: Picture, moved: Array) -> Self:
        return cls(t, to_jpeg(picture, QUALITY), moved)


def steady_centre(turns: deque[Rotation], least_turn: float, height: int) -> complex | None:
    """Return the point about which these steps all turned the same way, if there is one."""
    angles = [turn.angle for turn in turns]
    centres = np.array([turn.centre for turn in turns])
    centre = complex(np.median(centres.real), np.median(centres.imag))
    is_steady = (
        len(angles) == STEADY_STEPS
        and min(angles) * max(angles) > 0
        and abs(sum(angles)) > least_turn
        and np.abs(centres - centre).max() < STEADY_WITHIN * height
    )
    return centre if is_steady else None


def lasting_motion(shots: Iterable[Shot]) -> Array:
    """Return the mask of what keeps moving, which leaves out a passing arm."""
    often = np.sum([shot.moved for shot in shots], axis=0)
    lasting: Array = often >= LASTING_SHARE * np.percentile(often[often > 0], 95)
    return lasting
