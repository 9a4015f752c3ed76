"""What the empty disk should look like at any angle and speed, and how a picture differs."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

from calibration.arrays import Array, Picture, Stored
from calibration.stored import StoredModel
from calibration.top_view import DISK_SIDE, PIXELS_PER_RADIUS, grey, grid, sample, soften, turned

CELL = 8  # pixels; the light is the median of 5 x 5 cells, and a bead fills few of those
SMEAR_STEP = 1.5 / PIXELS_PER_RADIUS  # blur is drawn to the nearest pixel and a half at the rim
MOST_SMEAR = 0.8  # radians: a hard spin, under a webcam's longest exposure
FINE_STEPS = 8  # steps of blur; beyond them only every third is drawn, to save memory
SHADOW_EDGE = 1.25  # times brighter than the next cell; a lamp's own fall-off is far gentler
PLAIN_WOOD = 0.006  # in squared shares of its shade; plainer wood cannot tell glare from light
DECAY_RATE = 0.01  # the share of the learned light that is lost at each update
LEVELS = 56.0  # byte levels to a unit of log light, so that gains from 1/20 to 4 fit in a byte
DIM_NOISE = 0.12  # the share of the variance that does not fall with the light
BURNT = 246  # grey levels; compression takes a little off a clipped white
BURNT_SHARE = 0.15  # of a view; glare burns out less than this, and is allowed for pixel by pixel
# A single channel is noisier than grey, so it must have this many times the contrast.
BOLDER_CHANNEL = 2.0
ON_DISK = np.abs(grid()) < 0.98
_MIDDLE = (DISK_SIDE - 1) / 2 * (1 + 1j)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_ADD_CHANNELS = np.ones((1, 3), np.float32)


class Face(StoredModel):
    """The empty disk's look, as views. The first three turn with the disk, and the rest do not."""

    wood: Stored
    relief: Stored
    """Shading that a side lamp adds: one layer goes with the angle's cosine, one with its sine."""
    unrest: Stored
    """The variance that the model leaves unexplained, such as where cups glint."""
    light: Stored
    glare: Stored
    """The picture is `wood * light + glare`."""
    dazzle: Stored
    """How many times `unrest` to expect at each place in the picture."""
    exposure_s: float
    readout_s: float


@dataclass(frozen=True, slots=True)
class Comparison:
    """A view, compared with the one that is expected with no bead and no hand."""

    seen: Picture
    expected: Picture
    gain: Picture
    """The light at each pixel, as a multiple of the light in the kit."""
    trust: Array
    """One over the variance of `seen - expected`."""
    surprise: Array
    """Their squared difference times `trust`; about 1 where nothing is amiss."""


def add_channels(picture: Picture) -> Array:
    return cv2.transform(picture, _ADD_CHANNELS)


def as_colour(shades: Array) -> Picture:
    return cv2.cvtColor(shades, cv2.COLOR_GRAY2BGR)


def shrink(view: Array, by: int = CELL) -> Array:
    return cv2.resize(view, None, fx=1 / by, fy=1 / by, interpolation=cv2.INTER_AREA)


def fast_quantile(values: Array, share: float = 0.5) -> float:
    """Return the value that this share of the values lie below, faster than `np.quantile`."""
    rank = int(share * values.size)
    return float(np.partition(values.ravel(), rank)[rank])


def relight(seen: Picture, expected: Picture, cell: int = CELL) -> Picture:
    """Return each cell's light as a multiple of the expected, shadows and tint included."""
    cells = shrink(seen, cell)
    light = cv2.medianBlur((cells + 2) / (shrink(expected, cell) + 2), 5)
    burnt = cells > BURNT
    if np.count_nonzero(burnt) < BURNT_SHARE * burnt.size:
        return np.asarray(light)
    # A burnt-out pixel gives only a lower bound on the light, so use the markings near it.
    intact = (np.maximum(seen, expected) < BURNT).astype(np.float32)
    shown, due = (cv2.blur(shrink(view * intact, cell), (7, 7)) for view in (seen, expected))
    near = cv2.dilate(burnt.view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
    return np.asarray(np.where(near, np.maximum(light, (shown + 2) / (due + 2)), light))


def _gain(seen: Picture, expected: Picture, cell: int) -> Picture:
    """Return the light on each pixel. On a shadow's edge it may be that of either side."""
    light, size = relight(seen, expected, cell), seen.shape[1::-1]
    gain, shade = cv2.resize(light, size), grey(light)
    if not (cv2.dilate(shade, _NEIGHBOURS) > SHADOW_EDGE * shade).any():
        return gain
    # A median twice as wide as the bead keeps a sharp edge, and even a corner, but not the bead.
    ratio = cv2.log((grey(seen) + 2) / np.maximum(grey(expected) + 2, 1))
    levels = cv2.convertScaleAbs(ratio + 3, alpha=LEVELS)
    fine = cv2.medianBlur(levels, 2 * round(1.25 * cell) + 1)
    least, most = (
        bound(fine, np.ones((cell + 1,) * 2, np.uint8)) for bound in (cv2.erode, cv2.dilate)
    )
    on_edge = (cv2.subtract(most, least) > LEVELS * math.log(SHADOW_EDGE)).view(np.uint8)
    cv2.copyTo(cv2.min(cv2.max(levels, least), most), on_edge, fine)
    sharper = cv2.exp(fine.astype(np.float32) / LEVELS - 3) / grey(gain)
    # Where the two estimates nearly agree, keep the smooth one, which markings disturb less.
    sharper = 1 + (sharper - 1) * np.clip(8 * np.abs(sharper - 1) - 0.5, 0, 1)
    return np.asarray(gain * as_colour(sharper))


def compare(
    seen: Picture, expected: Picture, variance: Array, usual: Array, step: int = 1
) -> Comparison:
    """Compare a view with the expected one, allowing for changes in the light.

    `usual` marks the pixels from which to judge how noisy this picture is. Each pixel of these
    views stands for `step` by `step` of a full one.
    """
    gain = _gain(seen, expected, CELL // step)
    lit = cv2.threshold(expected * gain, 255, 255, cv2.THRESH_TRUNC)[1]
    difference = seen - lit
    squared = add_channels(difference * difference)
    trust = 1 / (variance * (grey(gain) ** 2 * (1 - DIM_NOISE) + DIM_NOISE))
    some = np.s_[:: 5 // step + step - 1, :: 5 // step + step - 1]
    noise = fast_quantile((squared[some] * trust[some])[usual[some]])
    trust /= max(noise * 2, 0.5 / step**2)
    return Comparison(seen, lit, gain, trust, squared * trust)


def steepness(view: Picture) -> Array:
    """Return the variance that a misalignment of one pixel would add."""
    right, down = (cv2.Scharr(view, -1, *way, scale=1 / 32) for way in ((1, 0), (0, 1)))
    return soften(add_channels(right * right + down * down), 1)


def smeared(view: Array, smear: float, step: int = 1) -> Array:
    """Return a view as it looks if it turns by `smear` while the shutter is open."""
    count = 1 + int(smear * PIXELS_PER_RADIUS / 1.2 / step)
    angles = ((np.arange(count) + 0.5) / count - 0.5) * smear
    return np.asarray(sum(turned(view, angle) for angle in angles) / count)


class FaceRenderer:
    """A renderer of the expected view of the disk, which keeps learning the light on it."""

    def __init__(self, face: Face, delay: Array, step: int = 1) -> None:
        """Prepare to draw views that are `step` times smaller than full ones.

        `delay` is how many seconds after the centre the shutter reaches each pixel.
        """
        self._face, self._step = face, step
        self._dazzle = shrink(face.dazzle.astype(np.float32), step)
        places = grid(DISK_SIDE // step, PIXELS_PER_RADIUS / step)
        self._on_disk = np.abs(places) < 0.98
        self._places = places * PIXELS_PER_RADIUS
        self._skew = (1j * self._places * shrink(delay, step)).astype(np.complex64)
        self._kit_lighting = [
            shrink(each.astype(np.float32), step) for each in (face.light, face.glare)
        ]
        self.monochrome = boldest_monochrome(face.wood)
        self._greys = [self.monochrome(each) for each in self._kit_lighting]
        self._by_smear: dict[int, tuple[Array, Array, Array]] = {}
        self.forget_light()

    def forget_light(self) -> None:
        """Go back to the light of the kit."""
        self._light, self._glare = self._kit_lighting
        self._extra_light = self._extra_contrast = np.zeros_like(self._dazzle)
        # Corrections to the face under this lamp: a constant, a cosine and a sine of the angle.
        self._face_error = np.zeros_like(self._light)

    def shades(self, angle: float, speed: float, exposure_s: float, centre: complex) -> Array:
        """Draw the disk in monochrome, in the kit's light and with no relief."""
        shades = self._smeared(abs(speed) * exposure_s)[2]
        light, glare = self._greys
        return np.asarray(sample(shades, self._where(angle, speed, centre)) * light + glare)

    def compare(
        self,
        view: Picture,
        angle: float,
        speed: float,
        exposure_s: float,
        centre: complex = 0,
        defocus: float = 0,
    ) -> Comparison:
        """Compare a view with the disk, turned about `centre` and blurred by `defocus` pixels."""
        wood, relief, _ = self._smeared(abs(speed) * exposure_s)
        where = self._where(angle, speed, centre)
        drawn = sample(wood, where)
        self._wood, unrest = cv2.cvtColor(drawn, cv2.COLOR_BGRA2BGR), drawn[..., 3]
        seen = view.astype(np.float32, copy=False)
        expected = self._wood * self._light + self._glare
        shading = _shading(seen, expected, relief, where)
        lacking = turned(cv2.transform(self._face_error, _harmonics(angle)), angle)
        expected *= as_colour(shading + lacking + self._extra_light)
        expected = soften(expected, defocus) if defocus else expected
        return compare(seen, expected, unrest * self._dazzle, self._on_disk, self._step)

    def learn_light(self, comparison: Comparison, rate: Array) -> None:
        """Move light and glare toward those of the last comparison, by `rate` at each pixel.

        The disk must be turning, so that only what stays with the lamp adds up.
        """
        ratio = _excess(comparison)
        markings = grey(self._wood) / grey(self._usual_wood) - 1
        # Glare makes markings fainter than the light alone would.
        along, whole = (soften(markings * other, 2.5) for other in (ratio * rate, markings))
        # Corrections decay to the kit's values, or those that no picture checks would drift.
        self._extra_contrast = self._extra_contrast * (1 - DECAY_RATE) + along / (
            whole + PLAIN_WOOD
        )
        self._extra_light = self._extra_light * (1 - DECAY_RATE) + ratio * rate
        light, glare = self._kit_lighting
        more = light * as_colour(self._extra_contrast)
        self._light, self._glare = light + more, glare - more * self._usual_wood

    def learn_face(self, comparison: Comparison, angle: float, rate: Array) -> None:
        """Learn corrections that turn with the disk. `rate` must be 0 wherever the bead lies."""
        held = turned(_excess(comparison) * rate * self._on_disk, -angle)
        self._face_error = self._face_error * (1 - DECAY_RATE) + cv2.transform(
            held, _harmonics(angle).T
        )

    @cached_property
    def _usual_wood(self) -> Picture:
        return shrink(ring_means(self._face.wood), self._step) + 4

    def _where(self, angle: float, speed: float, centre: complex) -> Array:
        turn = cmath.rect(1, -angle)
        middle = _MIDDLE - centre * PIXELS_PER_RADIUS * turn
        return np.asarray((self._places - self._skew * float(speed)) * turn + middle)

    def _smeared(self, smear: float) -> tuple[Array, Array, Array]:
        face, step = self._face, self._step
        steps = round(min(smear, MOST_SMEAR) / SMEAR_STEP / step)
        steps = steps if steps <= FINE_STEPS else 3 * round(steps / 3)
        if steps not in self._by_smear:
            smear = steps * SMEAR_STEP * step
            # Light adds up before the camera's gamma, which is nearly a square root.
            wood = np.sqrt(smeared(face.wood.astype(np.float32) ** 2, smear, step))
            layers = smeared(np.dstack([face.relief, face.unrest]).astype(np.float32), smear, step)
            if step > 1:
                wood, layers = (soften(each, step / 4) for each in (wood, layers))
            # OpenCV samples four channels faster than three.
            drawn = np.dstack([wood, layers[..., 2]])
            self._by_smear[steps] = drawn, layers[..., :2].copy(), self.monochrome(wood)
        return self._by_smear[steps]


def boldest_monochrome(wood: Picture) -> Callable[[Picture], Array]:
    """Return `grey`, or a function that picks one channel if that has far more contrast.

    One channel is better where two paints are equally dark.
    """
    seen, rings = wood.astype(np.float32), ring_means(wood)

    def markings(shades: Callable[[Picture], Array]) -> float:
        return float((shades(seen) / (shades(rings) + 8))[ON_DISK].std())

    channel = max((partial(cv2.extractChannel, coi=index) for index in range(3)), key=markings)
    return channel if markings(channel) > BOLDER_CHANNEL * markings(grey) else grey


def _excess(comparison: Comparison) -> Array:
    """Return the share by which each pixel is brighter than expected."""
    return np.asarray(
        np.clip((grey(comparison.seen) + 8) / (grey(comparison.expected) + 8) - 1, -0.5, 0.5)
    )


def _harmonics(angle: float) -> Array:
    return np.array([[1, math.cos(angle), math.sin(angle)]], np.float32)


def ring_means(view: Picture) -> Picture:
    """Replace every pixel by the mean of its ring."""
    rings = np.round(np.abs(grid()) * DISK_SIDE).astype(int)
    counts = np.maximum(np.bincount(rings.ravel()), 1)
    layers = np.moveaxis(view, 2, 0)
    means = [np.bincount(rings.ravel(), layer.ravel()) / counts for layer in layers]
    return np.dstack([mean[rings] for mean in means]).astype(np.float32)


def _shading(seen: Picture, expected: Picture, relief: Array, where: Array) -> Array:
    """Return the best-fitting mix of the two relief layers, which allows for a moved lamp."""
    some = np.s_[1::3, 1::3]
    ratio = (grey(seen)[some] + 4) / (grey(expected)[some] + 4)
    lacking = np.clip(ratio / cv2.blur(ratio, (9, 9)) - 1, -0.3, 0.3).ravel()
    shown = sample(relief, where)
    layers = shown[some].reshape(-1, 2)
    mix = np.linalg.solve(layers.T @ layers + 1e-3 * np.eye(2), lacking @ layers)
    return cv2.transform(shown, np.append(mix, 1)[None])
