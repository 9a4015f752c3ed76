"""The board as if seen from straight above.

A place on the board is a complex number: 0 is the disk's centre and 1 its radius. Angles grow
clockwise in the picture. A pose is the homography from such places to the camera's pixels.
"""

import math

import cv2
import numpy as np

from calibration.arrays import Array, Picture

PIXELS_PER_RADIUS = 88  # the smallest likely bead, a 30th of the disk, is then 6 pixels across
DISK_SIDE = 200  # leaves room for a bead on the very rim, and for the wood around it
COARSE = 2  # play compares views this many times smaller, for a quarter of the cost and less noise
COARSE_SIDE, COARSE_PIXELS_PER_RADIUS = DISK_SIDE // COARSE, PIXELS_PER_RADIUS / COARSE


def project(pose: Array, places: Array | complex) -> Array:
    """Map places through a homography; both sides are complex numbers."""
    x, y = np.real(places), np.imag(places)
    u, v, w = (row[0] * x + row[1] * y + row[2] for row in pose)
    return np.asarray((u + 1j * v) / w)


def similarity(factor: complex, shift: complex = 0) -> Array:
    """Return the homography that multiplies each place by `factor`, and then adds `shift`."""
    a, b = factor.real, factor.imag
    return np.array([[a, -b, shift.real], [b, a, shift.imag], [0, 0, 1]], float)


def disk_radius_px(pose: Array) -> float:
    rim = project(pose, np.array([1, 1j, -1, -1j]))
    return float(abs(rim[0] - rim[2]) + abs(rim[1] - rim[3])) / 4


def lean(pose: Array, picture_size: tuple[int, int]) -> complex:
    """Return how far a thing of height 1 at the disk's centre seems to lean from the camera."""
    width, height = picture_size

    def axes(focal: float) -> Array:
        lens = similarity(focal, complex(width, height) / 2)
        return np.linalg.solve(lens, pose)

    def askew(focal: float) -> float:
        longer, shorter = np.linalg.svd(axes(focal)[:, :2], compute_uv=False)
        return float(longer / shorter)

    # The focal length is not known, but only the right one makes the axes square and equal.
    right, down, centre = axes(min(width * np.geomspace(0.45, 2, 12), key=askew)).T
    into = np.cross(right, down) / np.linalg.norm(right)
    x, y, depth = np.linalg.solve(np.column_stack([right, down, into]), centre)
    return complex(x, y) / abs(float(depth))


def shift_px(pose: Array, other: Array) -> float:
    """Return how far apart two poses put the disk's rim, in a view's pixels."""
    rim = np.array([1, 1j, -1, -1j])
    return float(np.abs(project(np.linalg.inv(pose) @ other, rim) - rim).max()) * PIXELS_PER_RADIUS


def grid(side: int = DISK_SIDE, pixels_per_radius: float = PIXELS_PER_RADIUS) -> Array:
    """Return the place of every pixel of a view."""
    axis = (np.arange(side) - (side - 1) / 2) / pixels_per_radius
    return (axis[None, :] + 1j * axis[:, None]).astype(np.complex64)


COARSE_PLACES = grid(COARSE_SIDE, COARSE_PIXELS_PER_RADIUS)


def sample(picture: Array, pixels: Array) -> Array:
    """Return the picture's values at these pixel positions, which are complex numbers."""
    where = np.ascontiguousarray(pixels, np.complex64).view(np.float32).reshape(*pixels.shape, 2)
    return cv2.remap(picture, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def sample_view(view: Array, places: Array, pixels_per_radius: float = PIXELS_PER_RADIUS) -> Array:
    """Return a square view's values at these places, which are measured from its middle."""
    return sample(view, places * pixels_per_radius + (len(view) - 1) / 2 * (1 + 1j))


def pixel(place: complex, side: int) -> tuple[int, int]:
    """Return the column and row of a place, held within a view."""
    x, y = (round(part * PIXELS_PER_RADIUS + (side - 1) / 2) for part in (place.real, place.imag))
    return min(max(x, 0), side - 1), min(max(y, 0), side - 1)


def coarse_pixel(place: complex) -> tuple[int, int]:
    return pixel(place / COARSE, COARSE_SIDE)


def turned(view: Array, angle: float) -> Array:
    side = len(view)
    turn = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, -math.degrees(angle), 1)
    return cv2.warpAffine(view, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)


def circle(count: int) -> Array:
    """Return so many places, evenly spaced round the disk's rim."""
    return np.exp(2j * np.pi * np.arange(count) / count)


def ring_places(radii: Array, spokes: int) -> Array:
    """Return places in rings, a row per radius and a column per angle, so a turn shifts columns."""
    return np.asarray(radii[:, None] * circle(spokes))


def wrap(angle: float) -> float:
    return (angle + math.pi) % math.tau - math.pi


def grey(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def soften(picture: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(picture, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)


class TopView:
    """A warp that cuts a square about the disk's centre out of pictures, with the tilt undone."""

    def __init__(
        self,
        pose: Array,
        picture_size: tuple[int, int],
        *,
        side: int = DISK_SIDE,
        pixels_per_radius: float = PIXELS_PER_RADIUS,
        step: int = 1,
    ) -> None:
        """Prepare the warp. `step` is how many times smaller the caller will make each view."""
        reach = (side - 1) / 2 / pixels_per_radius
        corners = project(pose, reach * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]))
        (left, right), (top, bottom) = (
            np.clip([along.min() - 2, along.max() + 3], [0, 2], [end - 2, end]).astype(int)
            for along, end in zip((corners.real, corners.imag), picture_size, strict=True)
        )
        self._crop, self._size = np.s_[top:bottom, left:right], (side, side)
        to_places = similarity(1 / pixels_per_radius, -reach * (1 + 1j))
        self._warp = similarity(1, -complex(left, top)) @ pose @ to_places
        # Grain finer than the view's pixels would shimmer as the disk turns.
        self._smoothing = 2 * int(disk_radius_px(pose) / pixels_per_radius * 0.8 / step) + 1

    def of(self, picture: Picture) -> Picture:
        part = picture[self._crop]
        if self._smoothing > 1:
            part = cv2.GaussianBlur(part, (self._smoothing, self._smoothing), 0)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            part, self._warp, self._size, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
