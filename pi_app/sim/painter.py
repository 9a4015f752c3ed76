"""Turning a scene into the camera's picture of it, redrawing only what has moved."""

import cmath
import functools
import math
from dataclasses import replace

import cv2
import numpy as np

from pi_app.sim.art import pieces
from pi_app.sim.art.backdrop import Backdrop, warm_tint
from pi_app.sim.art.disk import DiskFace
from pi_app.sim.art.sketch import Image, blur, exposed, grid, lay, to_bytes
from pi_app.sim.board import DISK_TOP, MARBLE_RADIUS, SPOOL_TOP, Board
from pi_app.sim.scene import Ball, Hand, Lighting, Scene, Setting

MOST_BLUR_STEPS = 10
FULL_LIGHT = 64
"""The value of full light in a light map, which leaves room for four times as much."""
FLICKER_HZ = 100.0
HEAD_SHADOW_LEAVES = 0.48
"""The share of light left under a head where the lighting names no other."""
HOLE_SHARE = 0.33
"""The width of a wooden bead's hole, as a share of the bead's."""
RING_PLACE = 170 - 150j
"""Where the ring stands, beyond a corner of the base."""


@functools.lru_cache(maxsize=2)
def painter_of(board: Board) -> "Painter":
    """Return the board's painter. It is shared, since setting one up takes half a second."""
    return Painter(board)


class Painter:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._set(Setting())
        self._face = DiskFace(board, self.lens.scale * 1.25)
        self._shadow = pieces.round_shadow(0.33)
        self._hole = pieces.hole()
        self._balls: dict[tuple[str, bool], Image] = {}
        self._hands: dict[tuple[int, bool, bool], tuple[Image, Image]] = {}
        self._last: tuple[tuple[Scene, float], Image] | None = None

    def paint(self, scene: Scene, t: float = 0.0, gain: float = 1.0) -> Image:
        """Return a scene's picture. Do not write to it: it is reused while nothing changes."""
        if self._last is None or self._last[0] != (scene, gain):
            picture = self._draw(scene)
            if scene.lighting != Lighting() or gain != 1:
                light = self._light_map(scene.lighting, gain)
                cv2.multiply(picture, light, picture, 1 / FULL_LIGHT)
            if scene.shake:
                picture = self._shaken(picture, scene.shake * self.lens.scale)
            self._last = (scene, gain), picture
        picture = self._last[1]
        if scene.lighting.flicker:
            picture = self._flicker(picture, scene.lighting.flicker, t)
        return self._add_noise(picture, t, gain) if self._board.noise else picture

    def _set(self, setting: Setting) -> None:
        self._setting = setting
        self._backdrop = backdrop = Backdrop(self._board, setting)
        self.lens = backdrop.lens
        left, top, width, height = cv2.boundingRect(backdrop.disk_light.max(2))
        self._disk_box = np.s_[top : top + height, left : left + width]
        self._on_disk = backdrop.on_disk[self._disk_box].copy()
        self._lit_disk: tuple[object, Image] | None = None
        self._marbled: tuple[object, Image, Image] | None = None
        self._light: tuple[tuple[Lighting, float], Image] | None = None

    def _draw(self, scene: Scene) -> Image:
        if scene.setting != self._setting:
            self._set(scene.setting)
        still = tuple(marble for marble in scene.marbles if not marble[1].velocity)
        backdrop, disk_light = self._with_marbles(still)
        picture = backdrop.copy()
        if disk_light.size:
            pose = scene.disk_angle, scene.disk_speed, still
            if self._lit_disk is None or self._lit_disk[0] != pose:
                self._lit_disk = pose, cv2.multiply(self._disk(scene), disk_light, scale=1 / 128)
            box = picture[self._disk_box]
            cv2.add(box, self._lit_disk[1], box)
        if scene.bead:
            bore = self._bore(scene, scene.bead) if self._board.bead == "wooden" else None
            self._lay_ball(picture, self._board.bead, scene.bead, marble=False, bore=bore)
        for colour, marble in scene.marbles:
            if marble.velocity:
                self._lay_ball(picture, colour, marble, marble=True)
        hands = [hand for hand in (scene.hand, *scene.other_hands) if hand]
        self._lay_shadows(picture, scene, hands)
        for hand in sorted(hands, key=lambda hand: hand.height):
            self._lay_arm(picture, self._hand(hand, scene.lighting)[0], hand)
        return picture

    def _shaken(self, picture: Image, shift: complex) -> Image:
        move = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
        return cv2.warpAffine(picture, move, self._board.size, borderMode=cv2.BORDER_REPLICATE)

    def _with_marbles(self, marbles: tuple[tuple[str, Ball], ...]) -> tuple[Image, Image]:
        """Return the backdrop with these marbles on it, and the light that reaches the disk."""
        if self._marbled is None or self._marbled[0] != marbles:
            picture, light = self._backdrop.picture.copy(), self._backdrop.disk_light.copy()
            unlit = np.zeros_like(light)
            for colour, marble in marbles:
                for layer in (picture, light, unlit):
                    self._lay_ball(layer, colour, marble, marble=True)
            self._marbled = marbles, picture, cv2.subtract(light, unlit)[self._disk_box].copy()
        return self._marbled[1:]

    def _disk(self, scene: Scene) -> Image:
        board, sheet = self._board, self._face.sheet
        places = self._on_disk
        if board.readout_s and scene.disk_speed:
            rows = np.arange(self._disk_box[0].start, self._disk_box[0].stop)
            late = (rows / board.size[1] - 0.5) * board.readout_s
            places = places * np.exp(-1j * scene.disk_speed * late).astype(np.complex64)[:, None]
        points = places.view(np.float32).reshape(*places.shape, 2)
        face = self._face.lit(scene.disk_angle)

        def turned(angle: float) -> Image:
            turn = cmath.rect(sheet.scale, -angle)
            middle = sheet.middle - board.wobble * sheet.scale
            matrix = [[turn.real, -turn.imag, middle], [turn.imag, turn.real, sheet.middle]]
            where = cv2.transform(points, np.array(matrix))
            return cv2.remap(face, where, None, cv2.INTER_LINEAR)

        sweep = scene.disk_speed * board.exposure_s
        rim_pixels = abs(sweep) * board.disk_radius * self.lens.scale
        disk = exposed(lambda u: turned(scene.disk_angle + sweep * u), rim_pixels, MOST_BLUR_STEPS)
        return cv2.cvtColor(disk, cv2.COLOR_BGRA2BGR)

    def _bore(self, scene: Scene, bead: Ball) -> complex:
        """Return where the hole's upper mouth is in the picture, in radii from the middle."""
        board, place = self._board, bead.place - scene.setting.disk_shift
        on_disk = abs(place) < board.disk_radius
        turn = cmath.rect(1, scene.disk_angle * on_disk)
        # It follows from the bead's place on the disk, so it changes only while the bead rolls.
        rolled = place / turn / board.bead_radius
        across, up = math.sin(rolled.real), math.cos(rolled.real) * cmath.rect(1, rolled.imag)
        mouth = complex(across, up.imag) * math.copysign(1, up.real)
        return mouth * turn * cmath.rect(1, math.radians(board.roll))

    def _lay_ball(
        self, picture: Image, colour: str, ball: Ball, *, marble: bool, bore: complex | None = None
    ) -> None:
        board, lens = self._board, self.lens
        radius = MARBLE_RADIUS if marble else board.bead_radius
        if board.readout_s:
            row = lens.pixel(ball.place, ball.height).imag
            late = (row / board.size[1] - 0.5) * board.readout_s
            ball = replace(ball, place=ball.place + ball.velocity * late)
        at = lens.pixel(ball.place, ball.height)
        smear = lens.pixel(ball.place + ball.velocity * board.exposure_s, ball.height) - at
        reach = radius * pieces.BALL_MARGIN * lens.scale_at(ball.place, ball.height)

        on_disk = abs(ball.place - self._setting.disk_shift) < board.disk_radius
        under = DISK_TOP - 2 if on_disk else 0
        fall = lens.pixel(ball.place + board.shadow_cast * (ball.height - under), under)
        lay(picture, self._shadow, fall, 1.15 * reach / (len(self._shadow) // 2), smear=smear)
        if marble and ball.height > SPOOL_TOP:
            fall = lens.pixel(ball.place + board.shadow_cast * 4, SPOOL_TOP)
            lay(picture, self._shadow, fall, reach / (len(self._shadow) // 2))
        sprite = self._ball(colour, radius, marble)
        lay(picture, sprite, at, reach / (len(sprite) // 2), smear=smear)
        if bore is not None:
            step = cmath.rect(HOLE_SHARE * reach / (len(self._hole) // 2), cmath.phase(bore))
            foreshortened = step * math.sqrt(max(1 - abs(bore) ** 2, 0.1))
            mouth = at + 0.88 * bore * reach / pieces.BALL_MARGIN
            lay(picture, self._hole, mouth, foreshortened, step * 1j, smear=smear)

    def _ball(self, colour: str, radius: float, marble: bool) -> Image:
        if (colour, marble) not in self._balls:
            board = self._board
            finish: pieces.Finish = "glass" if marble and board.glass_marbles else "opaque"
            blue, green, red = warm_tint(board.lamp_warmth) * pieces.COLOURS[colour]
            self._balls[colour, marble] = pieces.ball(
                (blue, green, red),
                pieces.FINISHES.get(colour, finish),
                radius * self.lens.scale * 1.6,
                board.shadow_cast * cmath.rect(1, math.radians(board.roll)),
            )
        return self._balls[colour, marble]

    def _lay_shadows(self, picture: Image, scene: Scene, hands: list[Hand]) -> None:
        cast, left = self._board.shadow_cast, scene.lighting.hard_shadows
        if not hands and scene.head_shadow is None:
            return
        soft = left is None and scene.head_shadow is None
        # One lamp's shadows are no darker where they overlap, so they are gathered first.
        lit = picture if soft else np.full_like(picture, 255)
        for hand in hands:
            fallen = Hand(hand.place + cast * hand.height * 0.7, 0, hand.seat)
            self._lay_arm(lit, self._hand(hand, scene.lighting)[1], fallen)
        if (head := scene.head_shadow) is not None:
            at, body = self.lens.pixel(head, 0), -cast / abs(cast) * pieces.HEAD_SHADOW_STEP
            right, down = (self.lens.pixel(head + body * step, 0) - at for step in (1, 1j))
            lay(lit, self._head_shadow, at, right, down)
        if not soft:
            left = HEAD_SHADOW_LEAVES if left is None else left
            light = cv2.convertScaleAbs(lit, alpha=1 - left, beta=255 * left)
            cv2.multiply(picture, light, picture, 1 / 255)

    def _lay_arm(self, picture: Image, sprite: Image, hand: Hand) -> None:
        lens, arm = self.lens, cmath.rect(1, hand.seat)
        at = lens.pixel(hand.place, hand.height)
        right, down = ((lens.pixel(hand.place + arm * s, hand.height) - at) / 60 for s in (60, 60j))
        middle = at + right * (pieces.ARM_LENGTH / 2 - pieces.FINGERTIPS)
        step = pieces.ARM_LENGTH / sprite.shape[1]
        smear = hand.velocity / arm * right * self._board.exposure_s
        lay(picture, sprite, middle, right * step, down * step, smear=smear)

    def _hand(self, hand: Hand, lighting: Lighting) -> tuple[Image, Image]:
        """Return the sprites of a hand and of its shadow."""
        by_seat = self._board.seed + round(hand.seat * 6 / math.tau) % 6
        person = by_seat if hand.person is None else hand.person
        hard = lighting.hard_shadows is not None
        if (key := (person, hand.pinching, hard)) not in self._hands:
            sprite = pieces.hand(person, self.lens.scale, pinching=hand.pinching)
            edge, depth = (1.2, 1) if hard else (6, 0.35)
            shadow = blur(sprite, edge * self.lens.scale) * np.array([0, 0, 0, depth], np.float32)
            sprite = to_bytes(sprite * np.append(warm_tint(self._board.lamp_warmth), 1))
            self._hands[key] = sprite, to_bytes(shadow)
        return self._hands[key]

    @functools.cached_property
    def _head_shadow(self) -> Image:
        return pieces.head_shadow()

    def _light_map(self, lighting: Lighting, gain: float) -> Image:
        if self._light is None or self._light[0] != (lighting, gain):
            width, height = self._board.size
            places = self.lens.place(grid(16, 12) * (width / 16) + height / 24 * (1 + 1j), 0)

            def pool(middle: complex, radius: float) -> Image:
                return np.asarray(np.exp(-((np.abs(places - middle) / radius) ** 2))[..., None])

            light = np.ones((12, 16, 1)) * warm_tint(lighting.warmth) * lighting.level
            if lighting.second_lamp is not None:
                light += 0.45 * pool(lighting.second_lamp, 260) * warm_tint(1)
            if lighting.shadow is not None:
                light *= 1 - 0.45 * np.minimum(1.4 * pool(lighting.shadow, 110), 1)
            light += pool(RING_PLACE, 220) * lighting.glow
            light *= FULL_LIGHT * gain * (0.004 if lighting.lens_covered else 1)
            smooth = cv2.resize(to_bytes(light), self._board.size, interpolation=cv2.INTER_CUBIC)
            self._light = (lighting, gain), smooth
        return self._light[1]

    def _flicker(self, picture: Image, depth: float, t: float) -> Image:
        board = self._board
        when = t + np.linspace(0, board.readout_s, board.size[1])
        levels = 128 * (1 + depth * np.sin(math.tau * FLICKER_HZ * when))
        bands = to_bytes(levels[:, None, None] * np.ones(3))
        light = cv2.resize(bands, board.size, interpolation=cv2.INTER_NEAREST)
        return cv2.multiply(picture, light, scale=1 / 128)

    @functools.cached_property
    def _grain(self) -> Image:
        """Two pictures' worth of noise about 128, sixteen levels to a standard deviation."""
        width, height = self._board.size
        dice = np.random.default_rng(self._board.seed)
        noise: Image = dice.standard_normal((2 * height, width, 3), np.float32)
        if self._board.noise_blur:
            # A webcam's noise is mostly in the brightness, which the three colours share.
            noise = blur(0.4 * noise + noise.sum(2, keepdims=True), self._board.noise_blur)
            noise /= noise.std()
        return to_bytes(128 + 16 * noise.ravel())

    def _add_noise(self, picture: Image, t: float, gain: float) -> Image:
        start = round(t * 1000) * 104_729 % picture.size
        if self._board.noise_blur:
            start -= start % 3
        grain = self._grain[start : start + picture.size].reshape(picture.shape)
        weight = self._board.noise * math.sqrt(gain) / 16
        return cv2.addWeighted(picture, 1, grain, weight, -128 * weight)
