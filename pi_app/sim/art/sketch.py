"""The few drawing tools that all the art is made with."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pi_app.sim.scene import Colour

Image = NDArray[Any]
SUBPIXEL_BITS = 4
MOST_SMEAR_STEPS = 6


def rgb(code: int) -> Colour:
    return float(code & 255), float(code >> 8 & 255), float(code >> 16)


def grid(width: int, height: int) -> Image:
    """Return every pixel's own position, as a complex number."""
    return (np.arange(width) + 1j * np.arange(height)[:, None]).astype(np.complex64)


def fixed_point(pixels: Image) -> Image:
    points: Image = np.rint(np.stack([pixels.real, pixels.imag], -1) * 2**SUBPIXEL_BITS)
    return points.astype(np.int32)


def blur(image: Image, sigma: float) -> Image:
    """Blur an image nearly as a Gaussian would, at a cost that does not grow with `sigma`."""
    if sigma < 3:
        return cv2.GaussianBlur(image, (0, 0), sigma)
    side = round(sigma) * 2 + 1
    for _ in range(3):
        image = cv2.blur(image, (side, side))
    return image


def mix(under: Image, over: Image | Colour, share: Image) -> Image:
    return np.asarray(under + (np.asarray(over, np.float32) - under) * share[..., None])


def ramp(value: Image) -> Image:
    return np.asarray(np.clip(value, 0, 1))


def to_bytes(image: Image) -> Image:
    return cv2.convertScaleAbs(np.maximum(image, 0))


def cut_out(colours: Image, cover: Image) -> Image:
    """Make a sprite, whose fourth channel is `cover` and whose colours are multiplied by it."""
    return to_bytes(np.dstack([np.minimum(colours, 255) * cover[..., None], cover * 255]))


def exposed(draw: Callable[[float], Image], pixels_moved: float, most_steps: int) -> Image:
    """Average the drawings of moments from -0.5 to 0.5 of an exposure, about two pixels apart."""
    steps = min(most_steps, max(1, math.ceil(pixels_moved / 2)))
    mean = draw(0.5 / steps - 0.5)
    for step in range(1, steps):
        more = draw((step + 0.5) / steps - 0.5)
        mean = cv2.addWeighted(mean, step / (step + 1), more, 1 / (step + 1), 0)
    return mean


def lay(
    picture: Image,
    sprite: Image,
    at: complex,
    right: complex,
    down: complex | None = None,
    *,
    smear: complex = 0j,
) -> None:
    """Draw a sprite with its middle `at` a pixel. `right` and `down` are its pixels' steps.

    `smear` is how far it moves while the shutter is open.
    """
    down = right * 1j if down is None else down
    across, along = right * (sprite.shape[1] - 1) / 2, down * (sprite.shape[0] - 1) / 2
    half_width = abs(across.real) + abs(along.real) + abs(smear.real) / 2
    half_height = abs(across.imag) + abs(along.imag) + abs(smear.imag) / 2
    left, top = max(0, int(at.real - half_width)), max(0, int(at.imag - half_height))
    bottom, end = max(0, int(at.imag + half_height) + 2), max(0, int(at.real + half_width) + 2)
    patch = picture[top:bottom, left:end]
    if not patch.size:
        return

    def warped(moved: complex) -> Image:
        corner = at + moved - across - along - complex(left, top)
        matrix = [[right.real, down.real, corner.real], [right.imag, down.imag, corner.imag]]
        return cv2.warpAffine(sprite, np.array(matrix), patch.shape[1::-1])

    layer = exposed(lambda when: warped(smear * when), abs(smear), MOST_SMEAR_STEPS)
    clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(layer, 3)), cv2.COLOR_GRAY2BGR)
    cv2.multiply(patch, clear, patch, 1 / 255)
    cv2.add(patch, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), patch)


class Sheet:
    """A square canvas, measured in millimetres from its middle."""

    def __init__(self, radius: float, scale: float) -> None:
        self.scale = scale
        self.middle = math.ceil(radius * scale)
        self.side = 2 * self.middle + 1
        self.places = (grid(self.side, self.side) - self.middle * (1 + 1j)) / scale
        self.radii = np.abs(self.places)

    def inside(self, margin: Image) -> Image:
        """Return a soft-edged mask of the shape in which `margin` is positive."""
        return ramp(margin * self.scale + 0.5)

    def limb(self, start: complex, end: complex, radii: Sequence[float]) -> Image:
        """Return how far each place is inside a capsule that tapers through these radii."""
        along = ramp(((self.places - start) / (end - start or 1e-6)).real)
        radius = radii[0] + (radii[-1] - radii[0]) * along
        return np.asarray(radius - np.abs(self.places - start - along * (end - start)))

    def shade(self, heights: Image, cast: complex) -> tuple[Image, Image]:
        """Return a relief's brightness and its glints, where shadows fall by `cast`."""
        down, right = np.gradient(heights * self.scale)
        length = np.sqrt(1 + right**2 + down**2)
        facing = right * cast.real + down * cast.imag
        half = 1 / (1 + math.hypot(1, abs(cast)))
        mirror = (1 + facing * half) / length / math.hypot(1, abs(cast) * half)
        return 0.45 + 0.55 * np.maximum((1 + facing) / length, 0), np.exp((mirror - 1) * 120)
