"""Separating what turns with the disk (grain, numerals) from what does not (shadow, glare)."""

import cmath
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from calibration.angle_reader import PLACES, AngleReader, markings
from calibration.arrays import Array, Picture
from calibration.face import (
    ON_DISK,
    Face,
    FaceRenderer,
    add_channels,
    ring_means,
    smeared,
    steepness,
)
from calibration.top_view import DISK_SIDE, PIXELS_PER_RADIUS, grey, grid, sample_view, soften, wrap

EXPOSURES_S = np.array([0, 2, 4, 6, 8, 10, 13, 16, 20, 25, 33]) / 1000
LEAST_NOISE = 3.0  # grey levels in each channel; clean footage must not make a speck a bead
EDGE_SLIP = 0.35  # pixels by which an edge may be out of place once the camera has been nudged
DETAIL_HARMONICS = np.s_[30:100]  # fine enough for blur to weaken, and coarser than noise
MOST_CORRECTION = 0.17  # radians: ten degrees, or a third of the way to the next pocket
SMEAR_STEP = 0.5 / PIXELS_PER_RADIUS  # blurs within half a pixel at the rim are drawn as one
_PLACES = grid()


def fit_face(
    views: list[Picture], angles: Array, speeds: Array, delay: Array, readout_s: float
) -> Face:
    """Learn the face from views spread evenly round a turn, at angles right to a few degrees."""
    # Forty views as floats take 19 MB, so each is converted only while it is in use.
    means = np.array([cv2.mean(view)[:3] for view in views]).sum(axis=1) + 1e-6
    flicker, indices = (means.mean() / means).astype(np.float32), range(len(views))

    def seen(i: int) -> Picture:
        return np.asarray(views[i] * flicker[i])

    still = _mean(seen(i) for i in indices)
    plain = ring_means(still)
    flat_field = 1 / soften((still + 2) / (plain + 2), 3)

    def levelled(i: int) -> Picture:
        return np.asarray((seen(i) - still) * flat_field + plain)

    def to_disk_frame(view: Array, i: int) -> Array:
        """Map a view from the camera's frame into the disk's."""
        places = _PLACES * cmath.rect(1, angles[i])
        return sample_view(view, places * (1 + 1j * float(speeds[i]) * sample_view(delay, places)))

    def in_disk_frame(i: int) -> Picture:
        return to_disk_frame(levelled(i), i)

    def to_camera_frame(view: Array, i: int) -> Array:
        skew = float(speeds[i]) * delay
        unturned = cmath.rect(1, -angles[i])
        return sample_view(view, _PLACES * unturned * (1 - skew**2 / 2 - 1j * skew))

    slowest = np.argsort(np.abs(speeds))
    angle_reader = AngleReader(grey(in_disk_frame(slowest[0])))
    lag = sample_view(delay, PLACES)
    readings = [angle_reader.read(grey(levelled(i)), skew=float(speeds[i]) * lag) for i in indices]
    # Blur can make one pocket match another, so only small corrections are accepted.
    corrections = np.array([wrap(each.angle - angles[i]) for i, each in enumerate(readings)])
    angles = angles + np.where(np.abs(corrections) < MOST_CORRECTION, corrections, 0)

    fast = slowest[-4:]
    exposure_s = _exposure(
        grey(in_disk_frame(slowest[0])), [grey(in_disk_frame(i)) for i in fast], speeds[fast]
    )
    smears = np.abs(speeds) * exposure_s
    sharpness = 1 / (1 + (smears / 0.012) ** 2) ** 2
    wood, shades = np.zeros_like(still), np.empty((len(views), DISK_SIDE, DISK_SIDE), np.float32)
    for i in indices:
        view = in_disk_frame(i)
        wood += view * float(sharpness[i] / sharpness.sum())
        shades[i] = grey(view)
    wood, relief = _with_relief(wood, shades, angles, smears)
    drawn = (to_camera_frame(view, i) for i, view in enumerate(_blurred(wood, smears)))
    light, glare = _lighting(zip(map(seen, indices), drawn, strict=True))

    ones = np.ones((DISK_SIDE, DISK_SIDE), np.float32)
    face = Face(
        wood=wood.astype(np.float16),
        relief=relief.astype(np.float16),
        unrest=ones,
        light=light.astype(np.float16),
        glare=glare.astype(np.float16),
        dazzle=ones,
        exposure_s=exposure_s,
        readout_s=readout_s,
    )
    renderer = FaceRenderer(face, delay)
    compared = (renderer.compare(seen(i), angles[i], speeds[i], exposure_s) for i in indices)
    missed = [add_channels((comparison.seen - comparison.expected) ** 2) for comparison in compared]
    unrest = soften(_mean(to_disk_frame(missed[i], i) for i in indices), 1.2)
    unrest += 3 * LEAST_NOISE**2 + steepness(wood) * EDGE_SLIP**2
    dazzle = soften(_mean(missed[i] / to_camera_frame(unrest, i) for i in indices), 2)
    return face.model_copy(
        update={"unrest": unrest.astype(np.float16), "dazzle": dazzle.clip(1).astype(np.float16)}
    )


def _mean(views: Iterable[Array]) -> Array:
    """Return the mean of the views, without holding them all in memory."""
    total, count = np.zeros((), np.float32), 0
    for view in views:
        total, count = total + view, count + 1
    return total / count


def _blurred(view: Array, smears: Array) -> Iterator[Array]:
    """Yield the view under each blur in turn, reusing the last where it differs little."""
    last, blurred = None, view
    for steps in np.round(smears / SMEAR_STEP):
        if steps != last:
            last, blurred = steps, np.sqrt(smeared(view**2, steps * SMEAR_STEP))
        yield blurred


def _exposure(sharp: Array, fast: list[Array], speeds: Array) -> float:
    """Return the exposure time whose blur leaves as much detail as the fast frames have.

    A comparison pixel by pixel would mistake a wobble for blur.
    """

    def detail(view: Array) -> float:
        spectra = np.fft.rfft(markings(sample_view(view, PLACES)))
        return float((np.abs(spectra[:, DETAIL_HARMONICS]) ** 2).sum())

    left = np.mean([detail(view) for view in fast])
    blurs = _blurred(sharp, float(np.abs(speeds).mean()) * EXPOSURES_S)
    return float(EXPOSURES_S[np.argmin([abs(detail(blur) - left) for blur in blurs])])


def _with_relief(wood: Picture, over: Array, angles: Array, smears: Array) -> tuple[Picture, Array]:
    """Fit each grey frame's excess over the blurred wood as a constant, a cosine and a sine.

    The frames in `over` are replaced by that excess.
    """
    for shade, blur in zip(over, _blurred(grey(wood).clip(0), smears), strict=True):
        ratio = (shade + 4) / (blur + 4)
        shade[:] = ratio / _blur_widely(ratio) - 1
    terms = np.array([np.ones_like(angles), np.cos(angles), np.sin(angles)])
    weights = np.linalg.solve(terms @ terms.T + 0.5 * np.eye(3), terms).astype(np.float32)
    constant, *relief = np.tensordot(weights, over, 1)
    return (wood * (1 + constant[..., None])).clip(0), np.dstack(relief) * ON_DISK[..., None]


def _blur_widely(view: Array) -> Array:
    """Blur a view by eight pixels, which is much quicker at a quarter of the size."""
    small = cv2.resize(view, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return cv2.resize(soften(small, 1.9), view.shape[1::-1])


def _lighting(pairs: Iterable[tuple[Picture, Picture]]) -> tuple[Picture, Picture]:
    """Fit each pixel's light and glare, as the straight line from drawn wood to what is seen."""
    seen_mean, drawn_mean, products, squares = _mean(
        np.array([seen, drawn, seen * drawn, drawn * drawn]) for seen, drawn in pairs
    )
    together = soften(products - seen_mean * drawn_mean, 5)
    contrast = soften(squares - drawn_mean**2, 5)
    # Where the wood is too plain to tell glare from light, assume that there is no glare.
    plain = 60
    ratio = soften((seen_mean + 2) / (drawn_mean + 2), 2)
    light = (together + plain * ratio) / (contrast + plain)
    return light, seen_mean - light * drawn_mean
