"""All that stands still: cloth, beasts, dollar, base and spools, under the lamp."""

import cmath
import functools
import math
import random
from itertools import pairwise

import cv2
import numpy as np

from pi_app.sim.art import materials, numerals, trinkets
from pi_app.sim.art.disk import EBONY, GILT, SCORCH
from pi_app.sim.art.sketch import (
    SUBPIXEL_BITS,
    Image,
    Sheet,
    blur,
    cut_out,
    fixed_point,
    grid,
    lay,
    mix,
    ramp,
    rgb,
    to_bytes,
)
from pi_app.sim.board import (
    DISK_TOP,
    KNOB_RADIUS,
    KNOB_TOP,
    NUMBERS,
    SPOOL_RADIUS,
    SPOOL_TOP,
    Board,
    Wood,
)
from pi_app.sim.lens import Lens
from pi_app.sim.scene import Colour, Setting

THREADS = (
    0xB8323A, 0xE08A2B, 0xE3C552, 0x7FA845, 0x2E8B7A, 0x5AA7CF,
    0x34509C, 0x7D55A6, 0xC75B93, 0xEFB1A5, 0xE9E3D2, 0x96402A,
)  # fmt: skip
SPOOL_WOOD = rgb(0xE2C08C)
OVERSAMPLING = 3
CIRCLE = np.exp(1j * np.linspace(0, math.tau, 97))


class Backdrop:
    """The still part of a picture. The whole is `picture`, plus the disk times `disk_light`."""

    def __init__(self, board: Board, setting: Setting) -> None:
        self._board, self._axle = board, setting.disk_shift
        self._spool_places = [board.spool_place(n) + setting.spool_shifts[n - 1] for n in NUMBERS]
        self.lens = Lens(board, setting.board.then(setting.camera))
        self._room = Lens(board, setting.camera)
        self._pixels = grid(*board.size)
        floor = self._room.place(self._pixels, 0)
        self.on_disk = (self.lens.place(self._pixels, DISK_TOP) - self._axle).astype(np.complex64)
        """The place, at the disk's height and from its axle, that each pixel shows."""

        canvas = self._cloth()
        self._scatter_trinkets(canvas, setting.clutter)
        picture, varnished = self._base(canvas.astype(np.float32))
        reach = board.disk_radius + board.rim_wobble
        disk = ramp((reach - np.abs(self.on_disk)) * self.lens.scale + 0.5)
        spools = self._spools().astype(np.float32)
        past_spools = 1 - spools[..., 3] / 255
        picture = picture * ((1 - disk) * past_spools)[..., None] + spools[..., :3]

        light = self._lamplight(floor)
        towards_lamp = -board.shadow_cast / abs(board.shadow_cast)
        sheen = np.exp(-((np.abs(floor - towards_lamp * board.pocket_ring) / 48) ** 2))
        glare = 255 * board.glare * sheen * varnished * past_spools
        self.picture = to_bytes(picture * light + glare[..., None])
        disk *= past_spools * self._spool_shadows(DISK_TOP) * (1 - 0.6 * board.glare * sheen)
        self.disk_light = to_bytes(128 * light * disk[..., None])
        """The light on the disk at each pixel, where 128 is the lamp's full light."""

    def _cloth(self) -> Image:
        sheet, texture = _cloth_texture(self._board)
        places = self._room.place(self._pixels, self._board.table_top)
        return _sample(sheet, texture, places, cv2.BORDER_REFLECT)

    def _base(self, picture: Image) -> tuple[Image, Image]:
        """Draw the base and the disk's edge. Return the picture, and the base's mask."""
        board, lens = self._board, self.lens
        outline = _outline(board)
        drop = board.shadow_cast * -board.table_top
        shadow = self._cover([lens.pixel(outline + shift, board.table_top) for shift in (0, drop)])
        picture *= (1 - 0.55 * blur(shadow, 4.5 * lens.scale))[..., None]
        picture = self._edge(picture, outline, board.table_top, 0, board.base_wood)
        top = _sample(*_base_texture(board), lens.place(self._pixels, 0)).astype(np.float32)
        cover = top[..., 3] / 255
        picture = picture * (1 - cover)[..., None] + top[..., :3]

        rim = CIRCLE * board.disk_radius + self._axle
        shadow = self._cover([lens.pixel(rim + board.shadow_cast * z, 0) for z in (-2, DISK_TOP)])
        picture *= ((1 - 0.6 * blur(shadow, 2.5 * lens.scale)) * self._spool_shadows(0))[..., None]
        return self._edge(picture, rim, 3, DISK_TOP, board.disk_wood), cover

    def _edge(self, picture: Image, rim: Image, foot: float, top: float, wood: Wood) -> Image:
        colour = materials.WHITE_PLASTIC if self._board.plastic else materials.WOODS[wood][1]
        cover = self._cover([self.lens.pixel(rim, height) for height in (foot, top)])
        outward = self.on_disk / (np.abs(self.on_disk) + 1)
        light = 0.72 - 0.25 * (outward * self._board.shadow_cast.conjugate()).real
        return mix(picture, np.array(colour, np.float32) * light[..., None], cover)

    def _cover(self, *shapes: list[Image]) -> Image:
        """Return a mask of the convex hull of each list of outlines."""
        ink = np.zeros(self._pixels.shape, np.uint8)
        for outlines in shapes:
            hull = cv2.convexHull(fixed_point(np.concatenate(outlines)))
            cv2.fillConvexPoly(ink, hull, (255,), cv2.LINE_AA, SUBPIXEL_BITS)
        return ink.astype(np.float32) / 255

    def _spool_shadows(self, height: float) -> Image:
        board = self._board
        falls = (0, board.shadow_cast * (SPOOL_TOP - height))
        feet = [place + CIRCLE * SPOOL_RADIUS for place in self._spool_places]
        shapes = [[self.lens.pixel(foot + fall, height) for fall in falls] for foot in feet]
        if board.knob:
            falls = (0, board.shadow_cast * (KNOB_TOP - height))
            knob = CIRCLE * KNOB_RADIUS + self._axle
            shapes.append([self.lens.pixel(knob + fall, height) for fall in falls])
        cover = self._cover(*shapes)
        return 1 - 0.45 * blur(cover, 2.4 * self.lens.scale)

    def _spools(self) -> Image:
        board, lens = self._board, self.lens
        width, height = board.size
        layer = np.zeros((height * OVERSAMPLING, width * OVERSAMPLING, 4), np.uint8)
        dice = random.Random(board.seed)

        def fill(pixels: Image, colour: Colour, light: float) -> None:
            points = fixed_point((pixels + 0.5 + 0.5j) * OVERSAMPLING - 0.5 - 0.5j)
            ink = (*(channel * light for channel in colour), 255)
            cv2.fillConvexPoly(layer, points, ink, cv2.LINE_8, SUBPIXEL_BITS)

        def drum(at: complex, radius: float, foot: float, top: float, colour: Colour) -> None:
            ring = CIRCLE[::4]
            low, high = (lens.pixel(at + ring * radius, z) for z in (foot, top))
            for side, (one, other) in enumerate(pairwise(ring)):
                if ((one + other) * (lens.foot - at).conjugate()).real > 0:
                    lit = -(one * board.shadow_cast.conjugate()).real
                    seen = math.cos(cmath.phase(one / (lens.foot - at)))
                    corners = np.array([low[side], low[side + 1], high[side + 1], high[side]])
                    fill(corners, colour, 0.68 + 0.25 * lit + 0.3 * seen**2)
            fill(high, colour, 1)

        for at, thread in zip(self._spool_places, dice.sample(THREADS, 12), strict=True):
            if board.plastic:
                drum(at, SPOOL_RADIUS, 0, SPOOL_TOP, materials.BLACK_PLASTIC)
                fill(lens.pixel(at + CIRCLE * 3.2, SPOOL_TOP), materials.BLACK_PLASTIC, 0.4)
                continue
            drum(at, SPOOL_RADIUS + 1, 0, 3, SPOOL_WOOD)
            for turn, (foot, top) in enumerate(pairwise(np.linspace(3, SPOOL_TOP - 3, 9))):
                blue, green, red = (c * (1 if turn % 2 else 0.84) for c in rgb(thread))
                drum(at, SPOOL_RADIUS + 0.3 * (turn % 2), foot, top, (blue, green, red))
            drum(at, SPOOL_RADIUS - 1.2, SPOOL_TOP - 3, SPOOL_TOP, SPOOL_WOOD)
            for radius, light in ((10.2, 1.05), (8, 0.9), (7.3, 1.02), (4.6, 0.72), (3.6, 0.2)):
                fill(lens.pixel(at + CIRCLE * radius, SPOOL_TOP), SPOOL_WOOD, light)
        if board.knob:
            wood = materials.WOODS[board.base_wood][0]
            drum(self._axle, 0.6 * KNOB_RADIUS, DISK_TOP, KNOB_TOP - 8, wood)
            drum(self._axle, KNOB_RADIUS, KNOB_TOP - 8, KNOB_TOP, wood)
        return cv2.resize(layer, board.size, interpolation=cv2.INTER_AREA)

    def _scatter_trinkets(self, canvas: Image, clutter: int) -> None:
        board, lens = self._board, self._room
        dice = random.Random(f"clutter {board.seed} {clutter}")
        scale, radius = lens.scale * 1.5, trinkets.TRINKET_RADIUS
        for index, place in enumerate(self._free_places(dice)):
            turn = cmath.rect(1, dice.uniform(-0.5, 0.5) - math.radians(board.roll))
            cast = board.shadow_cast / turn
            facing = -1 if index and place.real < 0 else 1
            cast = complex(cast.real * facing, cast.imag)
            sprite = trinkets.beast(index, scale, cast) if index else trinkets.dollar(scale, cast)
            shadow = blur(sprite, 1.3 * scale) * np.array([0, 0, 0, 0.6], np.float32)
            fall = board.shadow_cast * (6 if index else 2)
            for layer, middle in ((to_bytes(shadow), place + fall), (sprite, place)):
                at = lens.pixel(middle, board.table_top)
                right, down = (
                    (lens.pixel(middle + turn * step * radius, board.table_top) - at)
                    / (radius * scale)
                    for step in (facing, 1j)
                )
                lay(canvas, layer, at, right, down)

    def _free_places(self, dice: random.Random) -> list[complex]:
        """Find room on the cloth for the dollar, and for as many of the beasts as fit in view."""
        board = self._board
        lens = Lens(board, Setting().camera)
        margin = trinkets.TRINKET_RADIUS * lens.scale
        places: list[complex] = []
        for _ in range(1500):
            place = cmath.rect(board.base_radius + dice.uniform(34, 150), dice.uniform(0, math.tau))
            at = lens.pixel(place, board.table_top)
            in_view = all(
                margin < pixel < side - margin
                for pixel, side in zip((at.real, at.imag), board.size, strict=True)
            )
            if in_view and all(abs(place - other) > 50 for other in places):
                places.append(place)
        return places[:13]

    def _lamplight(self, floor: Image) -> Image:
        board = self._board
        pool = 1.07 / (1 + (np.abs(floor + board.shadow_cast * 90) / 520) ** 2)
        return pool[..., None].astype(np.float32) * warm_tint(board.lamp_warmth)


def warm_tint(warmth: float) -> Image:
    return np.array([1 - 0.17 * warmth, 1 - 0.03 * abs(warmth), 1 + 0.07 * warmth], np.float32)


def _sample(
    sheet: Sheet, texture: Image, places: Image, border: int = cv2.BORDER_CONSTANT
) -> Image:
    pixels = (places * sheet.scale + sheet.middle * (1 + 1j)).astype(np.complex64)
    return cv2.remap(texture, pixels.real, pixels.imag, cv2.INTER_LINEAR, borderMode=border)


def _outline(board: Board) -> Image:
    sides = board.base_sides or 96
    return board.base_radius * np.exp(1j * math.tau * (np.arange(sides) + 0.5) / sides)


@functools.lru_cache(maxsize=2)
def _cloth_texture(board: Board) -> tuple[Sheet, Image]:
    sheet = Sheet(330, Lens(board, Setting().camera).scale * 0.9)
    return sheet, to_bytes(materials.cloth(sheet, np.random.default_rng(board.seed), board.cloth))


@functools.lru_cache(maxsize=2)
def _base_texture(board: Board) -> tuple[Sheet, Image]:
    sheet = Sheet(board.base_radius + 2, Lens(board, Setting().camera).scale * 1.4)
    half_side = math.pi / (board.base_sides or 96)
    off_centre = (np.angle(sheet.places) + half_side) % (2 * half_side) - half_side
    margin = board.base_radius * math.cos(half_side) - sheet.radii * np.cos(off_centre)
    if board.plastic:
        colours, ink = materials.plastic(sheet), EBONY
    else:
        colours = materials.wood(sheet, np.random.default_rng([board.seed, 2]), board.base_wood)
        ink = GILT if board.base_wood in ("walnut", "cherry") else SCORCH
        colours = mix(colours, ink, 0.55 * sheet.inside(0.45 - np.abs(margin - 6)))
    if board.spools_numbered:
        # Beside each spool, where neither it nor its marble hides the numeral.
        beside = cmath.rect(1, 0.175)
        places = {str(spool): board.spool_place(spool) * beside for spool in NUMBERS}
        labels = [(text, place * 1.06, -12j) for text, place in places.items()]
        if board.plastic:
            outward = {str(spool): board.spool_place(spool) / board.spool_ring for spool in NUMBERS}
            labels = [
                (text, way * (board.base_radius - 9), way * 10) for text, way in outward.items()
            ]
        colours = mix(colours, ink, 0.9 * numerals.write(sheet, labels))
    light, glints = sheet.shade(-2.2 * ramp(1 - margin / 3.5) ** 2, board.shadow_cast)
    colours = colours * light[..., None] + (40 * glints * (margin < 3.5))[..., None]
    return sheet, cut_out(colours, sheet.inside(margin))
