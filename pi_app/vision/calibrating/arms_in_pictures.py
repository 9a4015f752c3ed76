"""Looking for an arm at the disk in the pictures and the film from which a board is learned."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import from_jpeg, size_of
from calibration.top_view import similarity
from pi_app.vision.arm_finder import ArmFinder, table_view, view_map

ROUGHNESS = 1.1  # the disk may be this many times larger than its rough pose says
TABLE_SHOTS = 5  # spread over the film; an arm is in the same place in few of them


def shows_an_arm(picture: Picture, pose: Array, earlier: Picture, earlier_pose: Array) -> bool:
    """Return whether an arm that was not in an earlier picture reaches in to the disk."""
    finder = ArmFinder(pose, size_of(picture))
    finder.compare(0, table_view(earlier, view_map(earlier_pose)))
    finder.compare(0, table_view(picture, view_map(pose)))
    return finder.reaching is not None


def runs_without_arm(jpegs: Sequence[bytes], rough_pose: Array) -> tuple[list[slice], complex]:
    """Return each run of shots with no arm, and the side from which arms came, or else 0."""
    pose = rough_pose @ similarity(ROUGHNESS)
    finder, where = ArmFinder(pose, size_of(from_jpeg(jpegs[0]))), view_map(pose)
    some = [table_view(from_jpeg(each), where) for each in jpegs[:: len(jpegs) // TABLE_SHOTS + 1]]
    finder.compare(0, np.median(some, axis=0).astype(np.uint8))
    arms = []
    for jpeg in jpegs:
        finder.compare(0, table_view(from_jpeg(jpeg), where))
        arms.append(finder.reaching)
    runs = groupby(range(len(arms)), key=lambda index: arms[index] is None)
    clear = (list(run) for is_clear, run in runs if is_clear)
    return [slice(run[0], run[-1] + 1) for run in clear], sum(arm or 0j for arm in arms)
