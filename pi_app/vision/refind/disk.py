"""Finding a known disk anywhere in a picture, at any angle and from another height or slant."""

import cmath
import math
from collections.abc import Generator

import cv2
import numpy as np

from calibration.angle_reader import SURE_MARGIN, AngleReader
from calibration.arrays import Array, Picture
from calibration.face import Face, boldest_monochrome
from calibration.pictures import size_of
from calibration.top_view import (
    DISK_SIDE,
    PIXELS_PER_RADIUS,
    TopView,
    grey,
    grid,
    project,
    sample_view,
    similarity,
    soften,
    turned,
)

SCALES = np.geomspace(0.68, 1.47, 10)  # against the kit; between two, the rim is under a pixel out
TURNS = np.arange(8) * math.tau / 48  # a sixth of a turn, after which painted pockets repeat
SEARCH_PIXELS = 16  # to a radius; a pocket is then four across
FURTHEST = 6.0  # disk radii from where it stood
TRIED = 4  # of the likeliest places; the ring of spools, or a plate, can look more like it
# In log brightness; a bolder mark counts for no more. The first keeps highlights from outweighing
# the grain, and the second is for a disk whose cups show only by their shading.
MARK_LIMITS = (0.04, 0.12)
RIM = 1.04  # disk radii; the edge itself is matched, but not the base beyond it
_CONVERGED = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 3e-4)


def find_disk(face: Face, kit_pose: Array, picture: Picture) -> Generator[None, None, Array | None]:
    """Return the disk's pose, or None if it is not seen. Yield between pieces of the work.

    The pose's axes point as the kit's did in the picture, however the board has been turned.
    """
    wood = face.wood.astype(np.float32)
    monochrome, angles = boldest_monochrome(wood), AngleReader(grey(wood))
    known, shades, size = monochrome(wood), monochrome(picture), size_of(picture)
    pockets = np.mean([turned(known, sixth * math.tau / 6) for sixth in range(6)], axis=0)
    guesses = (
        (n, pose) for n in MARK_LIMITS for pose in _likely_poses(pockets, shades, kit_pose, n)
    )
    for limit, guess in guesses:
        yield
        try:
            pose = _align(pockets, shades, guess, 22, cv2.MOTION_AFFINE, limit)
            # A match at the wrong pocket still finds the outline, so a second pass reads the angle.
            for source in (pockets, known):
                pose = _align(source, shades, pose, 44, cv2.MOTION_HOMOGRAPHY, limit)
                bearing = angles.read(grey(TopView(pose, size).of(picture)))
                pose = pose @ similarity(cmath.rect(1, bearing.angle))
            if bearing.margin < SURE_MARGIN:
                continue
            yield
            pose = _align(known, shades, pose, PIXELS_PER_RADIUS, cv2.MOTION_HOMOGRAPHY, limit)
        except cv2.error:  # it did not converge, so this is no disk
            continue
        centre, along = project(kit_pose, np.array([0, 0.1]))
        way = project(np.linalg.inv(pose), project(pose, 0) + along - centre)
        return np.asarray(pose @ similarity(complex(way / abs(way))))
    return None


def _likely_poses(pockets: Array, shades: Array, kit_pose: Array, limit: float) -> list[Array]:
    """Return the best poses from trying every place, size and turn at the kit's camera slant."""
    width, height = size_of(shades)
    corners = project(
        np.linalg.inv(kit_pose), np.array([0, width, height * 1j, width + height * 1j])
    )
    reach = min(float(np.abs(corners.view(float)).max()), FURTHEST)
    small = _face_view(pockets, SEARCH_PIXELS)
    inside = np.abs(grid(len(small), SEARCH_PIXELS)) < RIM
    patterns = [turned(_markings(small, limit), turn) * inside for turn in TURNS]
    found = []
    for scale in SCALES:
        pose, side = kit_pose @ similarity(scale), round(2 * reach * SEARCH_PIXELS / scale)
        seen = _markings(_picture_view(shades, pose, max(side, len(small)), SEARCH_PIXELS), limit)
        power = cv2.matchTemplate(seen * seen, inside.astype(np.float32), cv2.TM_CCORR)
        spread = np.sqrt(np.maximum(power, 0) + 0.01 * inside.sum())
        likeness = np.array([cv2.matchTemplate(seen, p, cv2.TM_CCORR) / spread for p in patterns])
        turn, row, column = np.unravel_index(likeness.argmax(), likeness.shape)
        place = complex(grid(len(spread), SEARCH_PIXELS)[row, column])
        found.append((likeness.max(), pose @ similarity(cmath.rect(1, TURNS[turn]), place)))
    return [pose for _, pose in sorted(found, key=lambda each: -each[0])[:TRIED]]


def _align(
    face: Array, shades: Array, pose: Array, pixels: int, motion: int, limit: float
) -> Array:
    """Return the pose nearby under which the picture is most like this view of the face."""
    known = _face_view(face, pixels)
    seen = _picture_view(shades, pose, len(known), pixels)
    inside = (np.abs(grid(len(known), pixels)) < RIM).astype(np.uint8)
    warp = np.eye(3, dtype=np.float32)
    rows = 3 if motion == cv2.MOTION_HOMOGRAPHY else 2
    _, warp[:rows] = cv2.findTransformECC(
        _markings(seen, limit), _markings(known, limit), warp[:rows], motion, _CONVERGED, inside, 3
    )
    to_pixels = similarity(pixels, (len(known) - 1) / 2 * (1 + 1j))
    return np.asarray(pose @ np.linalg.inv(warp @ to_pixels) @ to_pixels)


def _face_view(face: Array, pixels: int) -> Array:
    places = grid(DISK_SIDE * pixels // PIXELS_PER_RADIUS, pixels)
    return sample_view(soften(face, 0.3 * PIXELS_PER_RADIUS / pixels), places)


def _picture_view(shades: Array, pose: Array, side: int, pixels: int) -> Array:
    return TopView(pose, size_of(shades), side=side, pixels_per_radius=pixels).of(shades)


def _markings(shades: Array, limit: float) -> Array:
    logs = cv2.log(shades.astype(np.float32) + 8)
    return np.asarray(np.tanh((soften(logs, 0.7) - soften(logs, 2.5)) / limit))
