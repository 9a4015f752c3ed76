"""Finding the board again after a nudge, by patches of its base.

No patch is trusted by itself: a spool may be loose, a shadow may have moved, and straight grain
matches all along its length. The move that suits most of them together is taken.
"""

from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.arrays import Array, Picture, Stored
from calibration.stored import StoredModel
from calibration.top_view import TopView, grey, grid, project, ring_places, sample, soften

PIXELS_PER_RADIUS = 48
SIDE = 272
PATCH = 16
MOST_PATCHES = 56
NEAR, FAR = 3, 26  # pixels searched; FAR is over half the disk's radius
MOST_TURN = {NEAR: 2, FAR: 14}  # pixels by which a turn of the board may move the outermost patch
INNER = 1.12  # disk radii; the disk may sit a few millimetres from where it sat
BEYOND_SPOOLS = 1.27  # times their circle; the table beyond the base may not move with it
# A share of the brightness. Marks above it count alike, grain or numeral, and noise is below it.
FAINT_GRAIN = 0.02
LEAST_LEAD = 0.03  # a board in its place scores 0.08 or more, and a misplaced one about 0.01
PLAIN_LEAD = 0.15  # only a board within a pixel of its place has so much
CONVERGED_STEP = 0.2  # pixels; a smaller correction needs no second look
MOST_STEPS = 5
STIFFNESS = 0.05  # how much a step resists stretching the board, which few patches cannot measure


class Landmarks(StoredModel):
    base: Stored
    """A grey view of the board as it stood for the kit."""
    spots: Stored
    """The column and row of each patch. Only a record: the patches are chosen again from `base`."""

    @cached_property
    def patches(self) -> "Patches":
        return Patches(self.base)


class Patches:
    """The squares of a base that are most worth matching."""

    def __init__(self, base: Array) -> None:
        marks, radii = grain(base), np.abs(grid(SIDE, PIXELS_PER_RADIUS))
        self.outer = min(BEYOND_SPOOLS * _spool_circle(base), (SIDE / 2 - 2) / PIXELS_PER_RADIUS)
        """How far out the base surely reaches, in disk radii."""
        within = ((radii > INNER) & (radii < self.outer)).astype(np.float32)
        starts = np.arange(0, SIDE, PATCH)
        corners = (starts + 1j * starts[:, None]).ravel()
        squares = _squares(marks * within, corners, PATCH)
        sharpness = _sharpness(squares)
        chosen = np.argsort(-np.linalg.eigvalsh(sharpness)[:, 0])[:MOST_PATCHES]
        self.offsets = corners[chosen] + ((PATCH - 1) / 2 - (SIDE - 1) / 2) * (1 + 1j)
        """Each patch's middle, in pixels from the disk's centre."""
        power = (squares[chosen] ** 2).sum(axis=(1, 2), keepdims=True) + 1
        self.squares = squares[chosen] / power
        self.sharpness = sharpness[chosen] / power
        sideways = [((0, 0), (0, 0), (left, 2 * NEAR - left)) for left in range(2 * NEAR + 1)]
        shifted = [np.pad(self.squares, by).reshape(len(chosen), -1) for by in sideways]
        self.shifted = np.stack(shifted, axis=2)
        """Each square at every sideways shift, so that a near search is one matrix product."""


def grain(base: Array) -> Array:
    """Return a grey view's fine markings, from -1 to 1 in any light."""
    shades = cv2.log(base.astype(np.float32) + 4)
    fine = cv2.GaussianBlur(shades, (3, 3), 0.7) - cv2.blur(shades, (7, 7))
    return np.asarray(fine / (np.abs(fine) + FAINT_GRAIN))


def base_view(picture: Picture, pose: Array, side: int = SIDE) -> Array:
    view = TopView(pose, picture.shape[1::-1], side=side, pixels_per_radius=PIXELS_PER_RADIUS)
    return view.of(picture)


def choose_landmarks(picture: Picture, pose: Array) -> Landmarks:
    base = base_view(grey(picture), pose)
    middles = Patches(base).offsets + (SIDE - 1) / 2 * (1 + 1j)
    spots = np.column_stack([middles.real, middles.imag]).astype(np.int32)
    return Landmarks(base=base, spots=spots)


def realign(landmarks: Landmarks, picture: Picture, pose: Array, *, far: bool) -> Array | None:
    """Return the board's pose in this picture, or None if it is not within reach of `pose`."""
    patches, shades = landmarks.patches, grey(picture)
    if far:
        pose = pose @ _best_move(patches, _likeness(patches, shades, pose, FAR))
    likeness = _likeness(patches, shades, pose, NEAR)
    move = np.eye(3) if _lead(likeness) > PLAIN_LEAD else _best_move(patches, likeness)
    for _ in range(MOST_STEPS):
        if _length(move) >= CONVERGED_STEP:
            pose = pose @ move
            likeness = _likeness(patches, shades, pose, NEAR)
        move = _refinement(patches, likeness)
        if _length(move) < CONVERGED_STEP:
            break
    return pose @ move if _lead(likeness) > LEAST_LEAD else None


def _spool_circle(base: Array) -> float:
    """Return the radius at which the base's markings most clearly repeat twelve times."""
    radii = np.linspace(1.2, 2.7, 31)
    shades = cv2.log(base.astype(np.float32) + 16)
    bold = soften(np.abs(soften(shades, 1) - soften(shades, 4)), 2)
    rings = sample(bold, ring_places(radii, 192) * PIXELS_PER_RADIUS + (SIDE - 1) / 2 * (1 + 1j))
    # A tilted camera sees the spools' circle off centre, which spreads the twelfth harmonic.
    harmonics = np.abs(np.fft.rfft(rings))
    return float(radii[(harmonics[:, 11:14] @ [0.5, 1, 0.5]).argmax()])


def _squares(view: Array, corners: Array, side: int) -> Array:
    rows, columns = corners.imag.round().astype(int), corners.real.round().astype(int)
    return np.asarray(sliding_window_view(view, (side, side))[rows, columns])


def _sharpness(squares: Array) -> Array:
    """Return a 2 x 2 matrix for each square: how fast a shift spoils its match with itself."""
    slopes = np.stack([*np.gradient(squares, axis=(2, 1))], axis=1).reshape(len(squares), 2, -1)
    return np.asarray(slopes @ slopes.swapaxes(1, 2))


def _likeness(patches: Patches, shades: Array, pose: Array, reach: int) -> Array:
    """Return how well each patch matches at each shift (patches x rows x columns; 1 is best)."""
    farthest = np.abs(patches.offsets.view(float)).max()
    side = round(2 * farthest) + PATCH + 2 * reach
    corners = patches.offsets + (farthest + 1j * farthest)
    windows = _squares(grain(base_view(shades, pose, side)), corners, PATCH + 2 * reach)
    if reach == NEAR:
        bands = [windows[:, top : top + PATCH] for top in range(2 * NEAR + 1)]
        rows = np.stack(bands, axis=1).reshape(len(windows), len(bands), -1)
        return np.asarray(rows @ patches.shifted)
    pairs = zip(windows, patches.squares, strict=True)
    return np.array([cv2.matchTemplate(*pair, cv2.TM_CCORR) for pair in pairs])


def _best_move(patches: Patches, likeness: Array) -> Array:
    """Return the turn and the shift, in whole pixels, that most patches agree on."""
    count, side = likeness.shape[:2]
    most = MOST_TURN[side // 2]
    votes = np.zeros((count, side + 2 * most, side + 2 * most), np.float32)
    votes[:, most:-most, most:-most] = np.maximum(likeness, 0) ** 2
    shifted = sliding_window_view(votes, (side, side), axis=(1, 2))
    turns = np.exp(1j * np.arange(-most, most + 1) / np.abs(patches.offsets).max())
    starts = ((turns[:, None] - 1) * patches.offsets + most * (1 + 1j)).round()
    patch = np.arange(count)
    totals = np.array(
        [shifted[patch, at.imag.astype(int), at.real.astype(int)].sum(axis=0) for at in starts]
    )
    best, row, column = np.unravel_index(totals.argmax(), totals.shape)
    turn, (x, y) = turns[best], (np.array([column, row]) - side // 2) / PIXELS_PER_RADIUS
    return np.array([[turn.real, -turn.imag, x], [turn.imag, turn.real, y], [0, 0, 1]])


def _refinement(patches: Patches, likeness: Array) -> Array:
    """Return one Newton step towards the affine move under which the patches match best."""
    near = likeness[:, NEAR - 1 : NEAR + 2, NEAR - 1 : NEAR + 2]
    shown = near[:, 1, 1].clip(0.02, 1)
    slopes = np.column_stack([near[:, 1, 2] - near[:, 1, 0], near[:, 2, 1] - near[:, 0, 1]]) / 2
    places = patches.offsets / PIXELS_PER_RADIUS
    x, y, one, nil = places.real, places.imag, np.ones(len(places)), np.zeros(len(places))
    # Two shifts, a turn, a growth, and two stretches.
    ways = np.array([[one, nil, -y, x, x, y], [nil, one, x, y, -y, x]]).transpose(2, 0, 1)
    weighted = ways.swapaxes(1, 2) * shown[:, None, None] ** 2
    curve = (weighted @ (patches.sharpness * shown[:, None, None]) @ ways).sum(axis=0)
    curve += np.diag([0.01, 0.01, 0.01, 1, 1, 1]) * STIFFNESS * (curve.trace() + 1e-6) / 6
    step = np.linalg.solve(curve, (weighted @ slopes[..., None]).sum(axis=0)).ravel()
    right, down, turn, grow, wide, skew = step.clip(-1, 1) / PIXELS_PER_RADIUS
    return np.array(
        [[1 + grow + wide, skew - turn, right], [skew + turn, 1 + grow - wide, down], [0, 0, 1]]
    )


def _lead(likeness: Array) -> float:
    """Return the patches' likeness in place, times its lead over that at a few pixels' shift."""
    total = likeness.mean(axis=0)
    here, off = total[NEAR, NEAR], max(total[[0, -1]].max(), total[:, [0, -1]].max())
    return float(max(here, 0) * (here - off))


def _length(move: Array) -> float:
    """Return the most that a move shifts the disk's rim, in pixels."""
    rim = np.array([1, 1j, -1, -1j])
    return float(np.abs(project(move, rim) - rim).max()) * PIXELS_PER_RADIUS
