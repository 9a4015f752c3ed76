"""Finding the disk's pose in the spin, under which all frames show one face at some angle."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.aim import overhang
from calibration.angle_reader import LEAK_WEIGHT, SURE_MARGIN, markings, peak
from calibration.arrays import Array
from calibration.disk import is_upright, shutter_lag
from calibration.fit.outline import Outline, outlines
from calibration.kit import KitError, ShortSpinError
from calibration.pictures import size_of
from calibration.top_view import disk_radius_px, project, ring_places, sample, soften, wrap

SPOKES = 360
FITTED_FRAMES = 14  # a dozen angles fix seven unknowns well; more only cost time
LEAST_TURN = math.radians(200)  # a full turn is asked for, and a hand hides the start of it
MOST_TURNS = 2
FASTEST_SHARP_SPIN = 7.0  # radians a second; faster frames add only blur
LONGEST_GAP_S = 0.25  # a longer gap between clear frames means a hand, which may have spun the disk
MOST_JOLT = math.radians(10)  # from where a coasting disk was expected
LIKE_POCKET = 0.6  # of the best score; a side lamp can put a wrong pocket ahead by less than that
MOST_OFFSET = 0.12  # radii from the outline's middle to the true centre, at 30 degrees of tilt
MOST_STEPS = 15  # glare and glints do not turn, and make each step of the fit fall short
CONVERGED_STEP = 0.0007  # disk radii in a step: a sixteenth of a pixel in the view
DIVERGED_STEP = 0.006  # disk radii in the last step; half a pixel, and eight times a sound fit's
BEYOND_RIM = 1.2  # disk radii; the shadow of a wobbling disk stays within this
MOST_LEFT_OUT = 0.25  # of all that keeps changing; a sound fit leaves out none
SOFTNESSES = (2.0, 1.0, 0.6)  # 80ths of the radius; each pass starts within reach of the next
FAINT_MARK = 0.02  # in log brightness; a bolder mark, or a highlight, counts for no more
LEAST_RIM = 0.008  # change in log brightness over 0.01 radii; plain paint leaves a quarter of it
CUT_OFF = (
    "the picture's edge cuts off the disk. Raise the camera, or slide the board to the middle."
)
NOT_SETTLED = (
    "the disk's centre cannot be found. "
    "Keep the camera and the board still, with the whole disk in view and nothing else moving."
)
NOT_TURNING = "no turning disk is in view. Spin the empty disk under the camera, and let it coast."
_PLACES = ring_places(np.linspace(0.25, 0.97, 28), SPOKES).astype(np.complex64)
_SHARED = 7  # unknowns that all frames share: six of the pose, and the readout


@dataclass(frozen=True)
class Spin:
    pose: Array
    readout_s: float
    """How long a rolling shutter takes to cross the picture's shorter side."""
    frames: list[int]
    """The indices of the frames, in the spin's last turns, that have no hand in them."""
    angles: Array
    speeds: Array
    """The speed in radians a second. Like `angles`, it has a value for every frame."""


def fit_spin(frames: list[Array], times: Array) -> Spin:
    """Fit the disk's pose and motion to grey frames. The pose is in their pixels."""
    refusals = []
    for outline in outlines(frames):
        try:
            return _fit(frames, times, outline)
        except KitError as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else KitError("spin", NOT_TURNING)


def _fit(frames: list[Array], times: Array, outline: Outline) -> Spin:
    if outline.cut_off:
        raise KitError("spin", CUT_OFF)
    clear = _without_hands(frames, outline.pose)
    if len(clear) < FITTED_FRAMES:
        raise KitError(
            "spin", "a hand stays over the board. Spin the disk, and take your hand away."
        )
    coasting = [i for i in clear if outline.turning[i]] or clear
    chosen = spread(coasting[len(coasting) // 3 :], FITTED_FRAMES)  # slower frames are sharper
    still = np.zeros(frames[0].shape, np.float32)
    for index in (averaged := spread(coasting, 60)):
        still += frames[index] / np.float32(len(averaged))
    pose, readout_s = _centre([frames[i] for i in chosen], still, outline.pose), 0.0
    for softness in SOFTNESSES:
        rough = softness > SOFTNESSES[-1]
        followed, angles, speeds = _follow(frames, times, clear, still, pose, readout_s, rough)
        chosen = spread(followed, FITTED_FRAMES, by=angles)
        some = [frames[i] for i in chosen]
        pose, readout_s, refined, step = _refine(
            some, still, pose, readout_s, angles[chosen], speeds[chosen], softness
        )
    rim = _rim(some, pose, refined)
    pose = pose @ np.diag([rim, rim, 1])
    _check_whole(pose, outline, size_of(frames[0]))
    if np.ptp(angles[followed]) < LEAST_TURN:
        raise ShortSpinError("spin", "the disk did not go all the way round. Spin it harder.")
    if step > DIVERGED_STEP:
        raise KitError("spin", NOT_SETTLED)
    return Spin(pose, readout_s, followed, angles, speeds)


def _check_whole(pose: Array, outline: Outline, size: tuple[int, int]) -> None:
    """Raise `KitError` if the disk overflows the picture, or the fit covers only part of it."""
    left_out = np.abs(project(np.linalg.inv(pose), outline.changing)) > BEYOND_RIM
    if overhang(pose, size, ring_places(np.ones(1), 48)):
        raise KitError("spin", CUT_OFF)
    if left_out.mean() > MOST_LEFT_OUT:
        raise KitError("spin", NOT_SETTLED)


def spread(indices: list[int], count: int, by: Array | None = None) -> list[int]:
    """Choose up to `count` of the indices, evenly apart in themselves or in their values `by`."""
    values = np.array(indices) if by is None else by[indices]
    wanted = np.linspace(values.min(), values.max(), count)
    return sorted({indices[np.abs(values - value).argmin()] for value in wanted})


def _without_hands(frames: list[Array], pose: Array) -> list[int]:
    """Return the indices of the frames in which no arm crosses the wood around the disk."""
    around = project(pose, ring_places(np.linspace(1.3, 1.55, 4), 120))
    rings = np.log(np.array([sample(frame, around) for frame in frames], np.float32) + 8)
    rings -= np.median(rings, axis=0)
    rings -= np.median(rings, axis=(1, 2), keepdims=True)
    crossed = (np.abs(rings) > 0.12).mean(axis=(1, 2))
    return [int(i) for i in np.flatnonzero(crossed <= np.percentile(crossed, 35) + 0.01)]


def _fine_marks(frame: Array, still: Array, pose: Array, softness: float) -> Array:
    """Return the edges and grain that show in a frame but not in `still`, each from -1 to 1."""
    blur_px = softness * disk_radius_px(pose) / 80
    logs = cv2.log((frame.astype(np.float32) + 8) / (still + 8))
    return np.asarray(np.tanh((soften(logs, blur_px) - soften(logs, 2 * blur_px)) / FAINT_MARK))


def _match_filter(rings: Array) -> Array:
    """Return a whitened spectrum to match against, which stresses how the pockets differ."""
    known = np.fft.rfft(rings)
    power = cv2.blur(np.abs(known) ** 2, (1, 5))
    leaked = LEAK_WEIGHT * cv2.blur(power, (3, 1))
    return np.asarray(np.conj(known) / (power + leaked + cv2.blur(power, (25, 1)) + 1e-6) ** 0.75)


def _scores(rings: Array, key: Array) -> Array:
    return np.fft.irfft((np.fft.rfft(rings) * key).sum(axis=0))


def _centre(frames: list[Array], still: Array, outline: Array) -> Array:
    """Find the disk's true centre, which perspective puts off the middle of its outline."""
    soft = [_fine_marks(frame, still, outline, SOFTNESSES[0]) for frame in frames[::2]]
    places = ring_places(np.linspace(0.3, 0.95, 14), SPOKES // 2)
    first, second = np.triu_indices(len(soft), 1)

    def shifted(x: float, y: float) -> Array:
        way = np.array([x, y])
        stretch = 1 / math.sqrt(1 - way @ way)
        boost = np.full((3, 3), stretch)
        boost[:2, :2] = np.eye(2) + np.outer(way, way) * stretch**2 / (1 + stretch)
        boost[:2, 2] = boost[2, :2] = stretch * way
        return np.asarray(outline @ boost)

    def likeness(pose: Array) -> float:
        pixels = project(pose, places)
        rings = np.array([sample(marks, pixels) for marks in soft])
        spectra = np.fft.rfft(rings - rings.mean(axis=0))
        pairs = np.fft.irfft((spectra[first] * np.conj(spectra[second])).sum(axis=1))
        return float(pairs.max(axis=1).sum() / (np.abs(spectra) ** 2).sum())

    offsets = np.linspace(-MOST_OFFSET, MOST_OFFSET, 9)
    return max((shifted(x, y) for x in offsets for y in offsets), key=likeness)


def _refine(
    frames: list[Array],
    still: Array,
    pose: Array,
    readout_s: float,
    angles: Array,
    speeds: Array,
    softness: float,
) -> tuple[Array, float, Array, float]:
    """Refine the pose, the shutter's readout and each frame's angle together, by Gauss-Newton.

    Only fine marks are matched, since a cup's shading does not turn with the disk. Return those
    three, and the size of the last step in disk radii.
    """
    size = size_of(frames[0])
    around = project(pose, ring_places(np.array([1.3]), 24))
    left = int(np.clip(around.real.min(), 0, size[0] - 8))
    top = int(np.clip(around.imag.min(), 0, size[1] - 8))
    right, bottom = max(int(around.real.max()), left + 8), max(int(around.imag.max()), top + 8)
    crop = np.s_[top:bottom, left:right]
    to_crop = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
    layers = []
    for frame in frames:
        soft = _fine_marks(frame[crop], still[crop], pose, softness)
        slopes = [cv2.Scharr(soft, -1, *way, scale=1 / 32) for way in ((1, 0), (0, 1))]
        layers.append([soft, *slopes])
    rows = np.empty((len(frames), _SHARED + 2, _PLACES.size), np.float32)
    for _ in range(MOST_STEPS):
        for row, slopes, angle, speed in zip(rows, layers, angles, speeds, strict=True):
            places = _PLACES * cmath.rect(1, angle)
            _linearise(row, slopes, to_crop @ pose, places, float(speed), readout_s, size)
        change = _solve(rows)
        x, y, stretch, shear, tilt_x, tilt_y = change[:6]
        pose = pose @ [[1 + stretch, shear, x], [shear, 1 - stretch, y], [tilt_x, tilt_y, 1]]
        readout_s += float(change[6])
        angles = angles + change[_SHARED:]
        step = float(np.abs(change[:6]).max())
        if step < CONVERGED_STEP * max(softness, 1):
            break
    return pose / pose[2, 2], readout_s, angles, step


def _linearise(
    rows: Array,
    layers: list[Array],
    pose: Array,
    places: Array,
    speed: float,
    readout_s: float,
    size: tuple[int, int],
) -> None:
    """Fill `rows` with the markings at `places`, then their slopes by each unknown, angle last."""
    (a, b, c), (d, e, f), (g, h, i) = pose.tolist()  # plain floats keep the arrays at 32 bits

    def in_picture(x: Array, y: Array) -> tuple[Array, Array, Array]:
        depth = g * x + h * y + i
        return (a * x + b * y + c) / depth, (d * x + e * y + f) / depth, depth

    x, y = places.real.copy(), places.imag.copy()
    u, v, _ = in_picture(x, y)
    lag = (u - c / i if is_upright(size) else v - f / i) * (speed / min(size))
    skew = lag * readout_s
    x, y = x - skew * y, y + skew * x
    u, v, depth = in_picture(x, y)
    shade, by_u, by_v = (
        cv2.remap(layer, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for layer in layers
    )
    scale, inward = 1 / depth, u * by_u + v * by_v
    by_x = (a * by_u + d * by_v - g * inward) * scale
    by_y = (b * by_u + e * by_v - h * inward) * scale
    outward, onward = x * by_x + y * by_y, x * by_y - y * by_x
    of_pose = [by_x, by_y, x * by_x - y * by_y, y * by_x + x * by_y, -x * outward, -y * outward]
    values = [shade, *of_pose, lag * onward, onward]
    for row, value in zip(rows, values, strict=True):
        row[:] = value.ravel()


def _solve(rows: Array) -> Array:
    """Return the step that brings every frame nearest to their mean. It overwrites `rows`."""
    count = _SHARED + len(rows)
    rows[:, :-1] -= rows[:, :-1].mean(axis=0)
    usual = 2 * float(rows[:, 0].std()) + 1e-9
    normal, pull = np.zeros((count, count)), np.zeros(count)
    for index, frame in enumerate(rows):
        trust = 1 / (1 + (frame[0] / usual) ** 2)  # glints and spools do not turn
        sums, unknowns = (frame[1:] * trust) @ frame.T, [*range(_SHARED), _SHARED + index]
        normal[np.ix_(unknowns, unknowns)] += sums[:, 1:]
        pull[unknowns] -= sums[:, 0]
    return np.linalg.solve(normal + np.eye(count) * (1e-4 * normal[0, 0] + 1e-9), pull)


def _follow(
    frames: list[Array],
    times: Array,
    clear: list[int],
    still: Array,
    pose: Array,
    readout_s: float,
    rough: bool,
) -> tuple[list[int], Array, Array]:
    """Follow the disk back in time from its rest, for as long as it is slow enough to be sharp.

    `still` is the mean of the turning frames: glare and shadow. While the pose is `rough`, a wrong
    pocket can match best, so only the angles that the speed allows are considered. Return the
    frames followed, and every frame's angle and speed.
    """
    lag = shutter_lag(pose, _PLACES, size_of(still), readout_s)
    pixels = project(pose, _PLACES).astype(np.complex64)
    onward = ((project(pose, _PLACES * (1 + 0.01j)) - pixels) * 100 * lag).astype(np.complex64)

    def unwrap(frame: Array, speed: float) -> Array:
        return markings(sample(frame.astype(np.float32), pixels + float(speed) * onward))

    glare = unwrap(still, 0)
    key = _match_filter(unwrap(frames[clear[-1]], 0) - glare)
    followed, angles, speed = [clear[-1]], [0.0], 0.0
    for index in clear[-2::-1]:
        gap, turns = times[followed[-1]] - times[index], abs(angles[-1]) / math.tau
        if turns > MOST_TURNS or (
            turns > 1 and (abs(speed) > FASTEST_SHARP_SPIN or gap > LONGEST_GAP_S)
        ):
            break
        scores = _scores(unwrap(frames[index], speed) - glare, key)
        expected, bearing = angles[-1] - speed * gap, peak(scores)
        if len(followed) > 2 and gap < LONGEST_GAP_S:
            near = np.cos(np.arange(SPOKES) * math.tau / SPOKES - expected) > math.cos(MOST_JOLT)
            if (
                rough
                or bearing.margin < SURE_MARGIN
                or scores[near].max() > LIKE_POCKET * scores.max()
            ):
                bearing = peak(np.where(near, scores, scores.min()))
        followed.append(index)
        angles.append(expected + wrap(bearing.angle - expected))
        speed = (angles[-2] - angles[-1]) / gap
    followed.reverse()
    when, angles = times[followed], angles[::-1]
    steps = np.pad(np.diff(angles) / np.diff(when), 2, mode="reflect")
    speeds = [np.median(steps[i : i + 4]) for i in range(len(followed))]
    return followed, np.interp(times, when, angles), np.interp(times, when, speeds)


def _rim(frames: list[Array], pose: Array, angles: Array) -> float:
    """Return the radius at which turning wood ends and still wood begins."""
    radii = np.arange(0.75, 1.6, 0.01)
    pixels = project(pose, ring_places(radii, SPOKES))
    shades = np.array([sample(frame.astype(np.float32), pixels) for frame in frames])
    rings = np.array([markings(shade) for shade in shades])
    moving = rings - rings.mean(axis=0)
    shifts = np.round(angles * SPOKES / math.tau).astype(int)
    held = np.array([np.roll(ring, -by, axis=1) for ring, by in zip(moving, shifts, strict=True)])
    turning = (held.mean(axis=0) ** 2).mean(axis=1) / ((moving**2).mean(axis=(0, 2)) + 2e-5)
    last = int(np.cumsum(turning - 2.5 / len(frames)).argmax())
    # A plain rim shows no turning, but it has an edge all the way round.
    edges = np.median(np.abs(np.gradient(np.log(shades.mean(axis=0) + 8), axis=0)), axis=1)
    first = max(last - 3, 0)
    # Numerals on plain paint may end well inside it: then the first edge beyond them is the rim.
    if edges[first : last + 12].max() < LEAST_RIM < edges[first:].max():
        first += int(np.argmax(edges[first:] > LEAST_RIM))
    near = np.arange(first, min(first + 15, len(radii)))
    bold = near[edges[near] >= 0.6 * edges[near].max()]
    return float(radii[bold[-1]] - 0.005)
