"""The time-disk's face. Its grain turns with it, but its shadows stay away from the lamp."""

import cmath
import math

import cv2
import numpy as np

from pi_app.sim.art import materials, numerals
from pi_app.sim.art.sketch import Image, Sheet, blur, mix, ramp, rgb, to_bytes
from pi_app.sim.board import ENGRAVING, LIP, NUMBERS, POCKET_DEPTH, Board

LAMP_STEPS = 48
"""The face is lit at this many angles, which is enough that the shadows do not seem to jump."""
BRASS, GILT, SCORCH = rgb(0xC9A043), rgb(0xEACB78), rgb(0x3A2110)
EBONY = rgb(0x221D1C)
CREAM, PAINTS = rgb(0xE6DDC4), (rgb(0xA8392F), rgb(0x2F5C7A))


class DiskFace:
    def __init__(self, board: Board, scale: float) -> None:
        self._board = board
        self.sheet = sheet = Sheet(board.disk_radius + 4 + 2 * board.rim_wobble, scale)
        self._lit: dict[int, Image] = {}

        to_pockets = np.stack([np.abs(sheet.places - board.pocket_place(n)) for n in NUMBERS])
        hollow, self._heights = self._carve(to_pockets.min(0))
        if board.plastic:
            colours = mix(materials.plastic(sheet), EBONY, board.ink * self._numerals())
        else:
            colours = self._woodwork(hollow, to_pockets.argmin(0))
        crevices = ramp((blur(self._heights, 2.5 * scale) - self._heights) / POCKET_DEPTH)
        self._colours = colours * (1 - 0.35 * crevices - 0.13 * hollow)[..., None]

    def _woodwork(self, hollow: Image, nearest_pocket: Image) -> Image:
        """Return the colours of a wooden face, with its paint, numerals and brass axle."""
        board, sheet = self._board, self.sheet
        colours = materials.wood(sheet, np.random.default_rng([board.seed, 1]), board.disk_wood)
        if board.painted:
            paint = np.array(PAINTS, np.float32)[nearest_pocket % 2]
            coat = mix(np.array(CREAM, np.float32), paint, hollow)
            colours = coat + 0.07 * (colours - colours.mean((0, 1)))
        else:
            colours = mix(colours, SCORCH, 0.75 * self._compass_rose())
        if board.dark_walls:
            walls = sheet.inside(sheet.radii - board.pocket_ring + board.pocket_radius + 2.5)
            colours = mix(colours, EBONY, 0.95 * walls * (1 - hollow))
        on_paint = board.pockets in ("bays", "trough")
        pale_ink = on_paint if board.painted else board.disk_wood == "walnut"
        ink = SCORCH if not pale_ink else CREAM if board.painted else GILT
        colours = mix(colours, ink, board.ink * self._numerals())
        colours = mix(colours, BRASS, sheet.inside(5.5 - sheet.radii))
        if board.rim_wobble:
            # The face is drawn as far out as the rim ever swings, and there the shaded base shows.
            blue, green, red = (0.6 * channel for channel in materials.WOODS[board.base_wood][1])
            beyond_rim = sheet.inside(sheet.radii - board.disk_radius)
            colours = mix(colours, (blue, green, red), beyond_rim)
        return colours

    def lit(self, angle: float) -> Image:
        """Return the face, upright, as the lamp lights it when it has turned so far."""
        step = round(angle / math.tau * LAMP_STEPS) % LAMP_STEPS
        if step not in self._lit:
            cast = self._board.shadow_cast * cmath.rect(1, -step * math.tau / LAMP_STEPS)
            light, glints = self.sheet.shade(self._heights, cast)
            light *= 1 - 0.3 * self._shadows(cast)
            glints *= ramp(np.abs(self._heights)) * (35 + 160 * self._board.glare)
            face = to_bytes(self._colours * light[..., None] + glints[..., None])
            # OpenCV turns four channels faster than three.
            self._lit[step] = cv2.cvtColor(face, cv2.COLOR_BGR2BGRA)
        return self._lit[step]

    def _carve(self, to_pocket: Image) -> tuple[Image, Image]:
        """Return a mask of the pockets, and the height of the whole face."""
        board, sheet = self._board, self.sheet
        if board.pockets == "cups":
            margin = board.pocket_radius - to_pocket
            depth = ramp(1 - (to_pocket / board.pocket_radius) ** 2)
        elif board.pockets == "flat":
            margin, depth = np.full_like(to_pocket, -99), np.zeros_like(to_pocket)
        else:
            margin = board.pocket_radius - np.abs(sheet.radii - board.pocket_ring)
            for number in NUMBERS if board.pockets == "bays" else ():
                along = sheet.places * cmath.rect(1, -board.divide_angle(number))
                margin = np.minimum(margin, np.abs(along.imag) + ramp(-along.real) * 99 - 1.1)
            depth = ramp(margin / 1.2)
        if board.plastic:
            lip = sheet.inside(sheet.radii - board.disk_radius + LIP)
            relief = LIP * lip - ENGRAVING * self._numerals()
        else:
            bevel = ramp((sheet.radii - board.disk_radius + 2.5) / 2.5) ** 2
            relief = 3.5 * np.sqrt(ramp(1 - (sheet.radii / 5.5) ** 2)) - 1.8 * bevel
        heights = relief - POCKET_DEPTH * depth
        return sheet.inside(margin), blur(heights.astype(np.float32), 0.6)

    def _numerals(self) -> Image:
        board = self._board
        roman = board.numerals == "roman"
        inside_cups = board.disk_radius * (0.52 if board.plastic else 0.555)
        ring = inside_cups if board.pockets == "cups" else board.pocket_ring
        height = ring * (0.17 if roman else 0.19 if board.plastic else 0.225)
        labels = [
            (numerals.ROMAN[n - 1] if roman else str(n), outward * ring, outward * height)
            for n in NUMBERS
            for outward in [cmath.rect(1, board.pocket_angle(n))]
        ]
        return numerals.write(self.sheet, labels, mirrored=board.mirrored)

    def _compass_rose(self) -> Image:
        """Return a mask of the rose on the demo's disk. Most other disks have only its circle."""
        sheet, radius = self.sheet, self._board.disk_radius * 0.41
        circle = 0.7 * sheet.inside(0.35 - np.abs(sheet.radii - radius))
        if self._board.seed % 4:
            return circle
        burnt = np.zeros_like(circle)
        for length, turn in ((0.58, math.pi / 4), (0.92, 0.0)):
            angle = (np.angle(sheet.places) + turn + math.pi / 4) % (math.pi / 2) - math.pi / 4
            along, across = sheet.radii * np.cos(angle), sheet.radii * np.sin(angle)
            point = sheet.inside((radius * length - along) * 0.19 - np.abs(across))
            burnt += (0.22 + 0.55 * sheet.inside(across) - burnt) * point
        return np.asarray(circle + burnt)

    def _shadows(self, cast: complex) -> Image:
        shaded = np.zeros_like(self._heights)
        for rise in (0.3 * POCKET_DEPTH, 0.7 * POCKET_DEPTH):
            shift = cast * rise * self.sheet.scale
            move = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
            towards_lamp = cv2.warpAffine(self._heights, move, (self.sheet.side,) * 2)
            shaded = np.maximum(shaded, ramp(towards_lamp - self._heights - rise + 0.3))
        return shaded
