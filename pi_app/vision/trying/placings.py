"""Finding where, after the spin, a video shows the bead set on 12, 3, 6 and 9."""

import cmath
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, combinations, pairwise

from calibration.angle_reader import SURE_MARGIN
from calibration.arrays import Picture
from calibration.disk import DiskReader
from calibration.fit import Disk
from calibration.kit import BEAD_NUMBERS
from calibration.spots import SAME_POCKET, Spot, beads_among, spots_on
from calibration.top_view import wrap
from firmware.camera import Frame
from pi_app.vision.arm_finder import ArmFinder, table_view, view_map
from pi_app.vision.locator import DiskLocator

LOOK_S = 0.12  # between looks
LEAST_LOOKS = 3  # in a row; a fingertip or a rolling bead does not stay for so many
MOST_LOOKS = 15  # that are held of one rest
SPUN = math.radians(90)  # a second; setting the bead down turns the disk more gently
OFF_QUARTER = math.radians(20)  # a pocket is 30 degrees wide
MOST_KEPT = 8  # placings, which allows for four that were then corrected


@dataclass(frozen=True, slots=True)
class Placing:
    """The bead at rest in one place."""

    t: float
    picture: Picture
    spots: list[Spot]
    dropped: bool
    """Whether the disk was spun as it got there."""
    looks: int = 1
    """How many in a row showed it there."""

    @property
    def place(self) -> complex:
        return self.spots[0].place


def find_placings(frames: Iterable[Frame], disk: Disk) -> list[Placing]:
    """Return the first four placings that go round by quarters, or else those before any drop."""
    kept = deque[Placing](maxlen=MOST_KEPT)
    for placing in _rests(_looks(frames, disk)):
        if kept and abs(placing.place - kept[-1].place) < SAME_POCKET:
            kept[-1] = max(kept[-1], placing, key=lambda each: each.looks)
        elif placing.dropped:
            break
        else:
            kept.append(placing)
        fours = filter(are_quarters, map(list, combinations(kept, len(BEAD_NUMBERS))))
        if four := min(fours, key=lambda each: sum(_off_quarters(each)), default=None):
            return four
    return list(kept)


def are_quarters(placings: list[Placing]) -> bool:
    """Return whether each is a quarter turn on from the last, all the same way round."""
    return max(_off_quarters(placings)) < OFF_QUARTER


def _off_quarters(placings: list[Placing]) -> list[float]:
    steps = [later.place / first.place for first, later in pairwise(placings)]
    return min(([abs(cmath.phase(step * way)) for step in steps] for way in (1j, -1j)), key=sum)


def _rests(looks: Iterable[Placing | None]) -> Iterator[Placing]:
    """Yield the middle look of each run with the bead in one place, as its ends may show hands."""
    run = deque[Placing](maxlen=MOST_LOOKS)
    for look in chain(looks, [None]):
        if run and (look is None or abs(look.place - run[0].place) > SAME_POCKET):
            if len(run) >= LEAST_LOOKS:
                yield replace(run[len(run) // 2], looks=len(run))
            run.clear()
        if look:
            run.append(look)


def _looks(frames: Iterable[Frame], disk: Disk) -> Iterator[Placing | None]:
    """Yield what each frame shows, or None if the disk is hidden, fast or empty."""
    locator = DiskLocator(disk.face, disk.pose, disk.picture_size)
    reader = DiskReader(disk.face, disk.pose, disk.picture_size)
    arms = ArmFinder(disk.pose, disk.picture_size)
    last_t, last_angle, fast_looks, spun = -math.inf, 0.0, 0, False
    for frame in frames:
        # An arm may hide the landmarks, and the search further off is for a phone that slipped.
        if (pose := disk.find(frame.pixels)) is not None:
            locator.aim(pose)
            arms.compare(frame.t, table_view(frame.pixels, view_map(pose)))
        view = locator.view(frame.pixels)
        bearing = locator.bearing(view, 0)
        if pose is None or bearing.margin < SURE_MARGIN:
            yield None
            continue
        fast = abs(wrap(bearing.angle - last_angle)) > SPUN * (frame.t - last_t)
        last_t, last_angle, fast_looks = frame.t, bearing.angle, fast_looks + 1 if fast else 0
        spun |= fast_looks > 1  # one fast step is a jolt, or a cut in the video
        if fast:
            yield None
        elif arms.reaching is not None:
            spun = False
            yield None
        else:
            reader.aim(pose)
            spots = spots_on(reader, frame.pixels) or []
            yield Placing(frame.t, frame.pixels, spots, spun) if beads_among(spots) else None
