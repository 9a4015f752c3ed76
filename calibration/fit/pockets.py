"""Finding the twelve pockets, uneven as they may be, and whether they are cups or bays.

Both kinds are tried, by overlaying the twelve candidates. True pockets leave a clean outline, since
the grain and numerals differ from one to the next, and false ones leave none. If neither kind is
seen, the ring is divided into twelve sectors.
"""

import cmath
import math

import numpy as np

from calibration.arrays import Array
from calibration.face import Face
from calibration.fit.bead import misplaced
from calibration.fit.sectors import fit_sectors
from calibration.kit import BEAD_NUMBERS
from calibration.pockets import Bays, Cups
from calibration.spools import numbering
from calibration.top_view import PIXELS_PER_RADIUS, grey, grid, ring_places, sample_view, soften

SPOKES = 720
POCKET = SPOKES // 12
MOST_UNEVEN = SPOKES * 7 // 360  # how far a hand-cut pocket may lie from its even place
FRET_LENGTH = 0.19  # disk radii; longer than a Roman numeral's strokes, shorter than a bay
LEAST_OUTLINE = 0.6  # true cups and frets score 0.84 or more; bare numerals, under 0.5
PIXEL = 1 / PIXELS_PER_RADIUS
_WAYS = np.exp(2j * np.pi * np.arange(24) / 24)
_MIDDLE = (np.abs(grid()) > 0.1) & (np.abs(grid()) < 0.5)


def fit_pockets(face: Face, beads: list[complex], bead_radius: float) -> Cups | Bays:
    """Find the pockets. `beads` are the places of the bead on BEAD_NUMBERS."""
    layers = _layers(face)
    way = 1 if numbering(beads) == "clockwise" else -1
    twelves = np.array([bead / (way * 1j) ** quarter for quarter, bead in enumerate(beads)])
    # Use the two beads that agree best, so that the error below names a misplaced one.
    agreeing = np.abs(twelves[:, None] - twelves).sum(axis=1).argsort()[:2]
    twelve, ring = cmath.phase(twelves[agreeing].sum()), float(np.median(np.abs(beads)))
    cups, cup_outline = _cups(layers, ring, twelve, way, bead_radius)
    bays, fret_outline = _bays(layers, ring, twelve, way)
    in_cups = sum(cups.depths(bead)[0][0] != "sloppy" for bead in beads)
    pockets: Cups | Bays
    if cup_outline > max(fret_outline, LEAST_OUTLINE) and in_cups >= 3:
        pockets = cups
    elif fret_outline > LEAST_OUTLINE:
        pockets = bays
    else:
        pockets = fit_sectors(face, beads, twelve, way, bead_radius)
    for number, bead in zip(BEAD_NUMBERS, beads, strict=True):
        if pockets.depths(bead)[0][0] != number:
            raise misplaced(number)
    return pockets


def _layers(face: Face) -> Array:
    """Return shade, redness and relief, each in units of the plain middle's own grain."""
    wood = face.wood.astype(np.float32) + 10
    slope = np.linalg.norm(face.relief.astype(np.float32), axis=2)
    layers = [np.log(grey(wood)), np.log(wood[..., 2] / wood[..., 0]), soften(slope, 0.7)]
    grains = [np.median(np.hypot(*np.gradient(layer))[_MIDDLE]) + 0.003 for layer in layers]
    return np.dstack([layer / grain for layer, grain in zip(layers, grains, strict=True)])


def _edges(layers: Array) -> Array:
    """Return each edge as a complex number at twice its angle, of length 1 if bold and clean."""
    down, right = np.gradient(layers.astype(np.float32), axis=(0, 1))
    parts = [right * right - down * down, 2 * right * down, right * right + down * down]
    real, imaginary, bold = (soften(part.sum(axis=2), 1.0) for part in parts)
    return np.asarray(np.dstack([real, imaginary]) / (bold + 1)[..., None])


def _edge_alignment(edges: Array, places: Array, ways: Array) -> Array:
    """Score the edges at these places: 1 if square across `ways`, and -1 if along them."""
    real, imaginary = np.moveaxis(sample_view(edges, places), -1, 0)
    return np.asarray(real * (ways * ways).real + imaginary * (ways * ways).imag)


def _weakest_half(strengths: Array) -> Array:
    """Average the weaker half along the first axis, so that gaps in an outline count."""
    return np.asarray(np.sort(strengths, axis=0)[: len(strengths) // 2].mean(axis=0))


def _spokes_near_hours(first: float, way: int) -> Array:
    """Return the spokes within reach of each of twelve even angles."""
    even = round(first / math.tau * SPOKES) + way * POCKET * np.arange(12)
    return np.asarray(even[:, None] + np.arange(-MOST_UNEVEN, MOST_UNEVEN + 1)) % SPOKES


def _outward_offsets(places: Array, offsets: Array, pocket: int) -> Array:
    """Return the offsets about places of one pocket, turned to face outward.

    Every other pocket is mirrored, so that the edges between two alternating paints look alike.
    """
    return np.asarray(places + (offsets.conj() if pocket % 2 else offsets) * places / abs(places))


def _overlaid(layers: Array, places: Array, side: int) -> Array:
    """Return the median of the patches about these twelve places."""
    patches = [
        sample_view(layers, _outward_offsets(at, grid(side), n)) for n, at in enumerate(places)
    ]
    return np.asarray(np.median([patch - patch.mean(axis=(0, 1)) for patch in patches], axis=0))


def _best_matches(layers: Array, common: Array, options: Array, outline: Array) -> Array:
    """Return the place in each row of `options` that looks most like `common` at `outline`."""
    known = sample_view(common, outline[None])[0]
    known -= known.mean(axis=0)
    found = []
    for pocket, row in enumerate(options[..., None]):
        seen = sample_view(layers, _outward_offsets(row, outline, pocket))
        seen -= np.median(seen, axis=1, keepdims=True)
        bound = 2 * known.std(axis=0)
        found.append(row[(seen.clip(-bound, bound) * known).sum(axis=(1, 2)).argmax(), 0])
    return np.array(found)


def _cups(
    layers: Array, ring: float, twelve: float, way: int, bead_radius: float
) -> tuple[Cups, float]:
    spokes = _spokes_near_hours(twelve + way * math.tau / 12, way)
    options = ring_places(ring + np.arange(-4, 5) * PIXEL, SPOKES)[:, spokes]
    options, edges, ways = options.swapaxes(0, 1).reshape(12, -1), _edges(layers), _WAYS[:, None]
    tried = []
    for radius in np.arange(1.1 * bead_radius, max(0.26 * ring, 1.2 * bead_radius), PIXEL):
        lips = _weakest_half(_edge_alignment(edges, options.ravel() + radius * ways, ways)).reshape(
            12, -1
        )
        centres = options[np.arange(12), lips.argmax(axis=1)]
        common = _overlaid(layers, centres, 2 * round(radius / PIXEL) + 11)
        lip = float(_weakest_half(_edge_alignment(_edges(common), radius * ways, ways))[0])
        tried.append((lip, float(radius), common))
    # A bowl's slope gives a circle at every radius, and the lip is the largest of them.
    best = max(lip for lip, _, _ in tried)
    lip, radius, common = [each for each in tried if each[0] >= best - 0.1 * abs(best)][-1]
    band = np.ravel((radius + np.arange(-3, 4) * PIXEL) * ways)
    centres = _best_matches(layers, common, options, band)
    return Cups(centres=tuple(centres.tolist()), radius=radius - PIXEL), best


def _bays(layers: Array, ring: float, twelve: float, way: int) -> tuple[Bays, float]:
    radii = np.arange(0.35, 0.97, PIXEL)
    places, length = ring_places(radii, SPOKES), round(FRET_LENGTH / PIXEL)
    spokewise = _edge_alignment(_edges(layers), places, 1j * places / np.abs(places))
    along = (np.arange(length) - (length - 1) / 2) * PIXEL
    middles = radii[: len(radii) - length + 1] + along[-1]
    tried = []
    for start in np.argsort(np.abs(middles - ring))[:24:2]:
        lines = _smooth_ring(_weakest_half(spokewise[start : start + length]))
        comb = _smooth_ring(np.median(_spread_peaks(lines).reshape(12, POCKET), axis=0))
        phase = int(comb.argmax()) * math.tau / SPOKES
        spokes = _spokes_near_hours(
            twelve + way * ((way * (phase - twelve)) % (math.tau / 12)), way
        )
        options = middles[start] * np.exp(1j * math.tau * spokes / SPOKES)
        evenness = -0.15 * np.linspace(-1, 1, spokes.shape[1]) ** 2
        frets = options[np.arange(12), (lines[spokes] + evenness).argmax(axis=1)]
        strip = np.ravel(along[:, None] + 1j * np.arange(-4, 5) * PIXEL)
        frets = _best_matches(layers, _overlaid(layers, frets, length + 4), options, strip)
        line = _fret_line(_overlaid(layers, frets, length + 4), along)
        tried.append((float(_weakest_half(line)), frets))
    outline, frets = max(tried, key=lambda each: each[0])
    return Bays(frets=tuple(np.angle(frets).tolist()), inner=_inner_radius(layers, frets)), outline


def _smooth_ring(values: Array) -> Array:
    """Smooth values round the ring, enough to join a fret's two edges into its middle."""
    thrice = np.tile(values, 3)[None].astype(np.float32)
    return soften(thrice, 2.5)[0, len(values) : -len(values)]


def _spread_peaks(lines: Array) -> Array:
    """Spread each peak a little, so that uneven frets still line up."""
    return np.asarray(np.mean([np.roll(lines, by).clip(0) for by in range(-4, 5)], axis=0))


def _fret_line(common: Array, along: Array) -> Array:
    beside = along[:, None] + 1j * np.arange(-2, 3) * PIXEL
    return np.asarray(_edge_alignment(_edges(common), beside, np.array(1j)).mean(axis=1))


def _inner_radius(layers: Array, frets: Array) -> float:
    """Return the radius at which the frets end, by following them inward."""
    along = -np.arange(36) * PIXEL
    common = _overlaid(layers, frets, 2 * len(along) + 5)
    strip = sample_view(common, along[:, None] + 1j * np.arange(-4, 5) * PIXEL)
    strip -= strip.mean(axis=1, keepdims=True)
    fret = strip[:5].mean(axis=0)
    likeness = (strip * fret).sum(axis=(1, 2)) / ((fret * fret).sum() + 1e-9)
    return float(abs(frets[0]) + along[np.cumsum(likeness - 0.45).argmax()] - PIXEL / 2)
