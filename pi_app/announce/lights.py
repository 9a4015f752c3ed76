"""Draws the ring's stack of layers on its pixels.

The stack is sampled once a beat, and the ring fades linearly from each sample to the next. Within a
beat no pixel, and no sum of pixels, can both rise and fall. So whatever cues come, and however
fast, the ring never flashes more than three times a second.
"""

import math
from typing import assert_never

from firmware.errors import DeviceError
from firmware.ring import DARK, Colour, Ring
from pi_app.announce.light_stack import LightStack
from pi_app.announce.palette import colour_of
from pi_app.health import RETRY_S, Health
from pi_app.messages.cues import CalmRing, Light, Mark, OrientRing, Pattern, RingCue
from pi_app.messages.inputs import Device, DeviceNews, Tick
from pi_app.messages.outcomes import BrightnessChanged
from pi_app.messages.part import Message

FRAME_S = 0.04
FRAMES_PER_BEAT = 5
BEAT_S = FRAME_S * FRAMES_PER_BEAT
"""A flash is a rise and a fall, so it takes two beats: 2.5 a second at most."""
BREATH_BEATS = 14
BLINK_BEATS = 4
SWEEP_BEATS = 6
"""The most beats that a sweep takes, however many places it covers."""
CALM_SHARE = 0.35
"""A calm ring's share of the usual light: readable across a table, and faint on the board."""
MILLIAMPS_PER_CHANNEL = 20
MOST_MILLIAMPS = 500
"""What a Pi's supply can spare beside the camera and the amplifier."""
PLACES = 12


class Lights:
    def __init__(
        self,
        ring: Ring | None,
        *,
        pixel_count: int,
        brightness: float,
        twelve: float = 0.0,
        clockwise: bool = True,
    ) -> None:
        """Set up the lights. With no ring, `pixels` is still updated."""
        self._ring = ring
        self._health = Health(Device.RING)
        self._brightness = brightness
        self._orientation = OrientRing(twelve, clockwise)
        self._calm = False
        self._stack = LightStack()
        self._fade: list[tuple[Colour, ...]] = []
        self._next_frame_at = 0.0
        self.pixels = (DARK,) * pixel_count
        """What the ring shows now."""
        self._deadline = 0.0

    def deadline(self) -> float:
        return self._deadline

    def step(self, now: float, cue: Message) -> list[DeviceNews]:
        if isinstance(cue, RingCue | BrightnessChanged):
            # The tick that follows draws it, so that cues sent together show together.
            self._take(now, cue)
            self._deadline = max(now, self._next_frame_at)
        if not isinstance(cue, Tick) or now < self._deadline:
            return []
        if not self._fade and (goal := self._picture(now)) != self.pixels:
            self._fade = _fade(self.pixels, goal)
        if self._fade:
            self.pixels = self._fade.pop(0)
            self._deadline = self._next_frame_at = now + FRAME_S
        else:
            self._deadline = self._next_look(now)
        return self._show(now)

    def close(self) -> None:
        if self._ring:
            self._ring.close()

    def _take(self, now: float, cue: RingCue | BrightnessChanged) -> None:
        match cue:
            case Light():
                self._stack = self._stack.after(now, cue)
            case CalmRing(calm):
                self._calm = calm
            case BrightnessChanged(level):
                self._brightness = min(max(level, 0.0), 1.0)
            case OrientRing():
                self._orientation = cue
            case _:
                assert_never(cue)

    def _next_look(self, now: float) -> float:
        moving = any(mark.pattern is not Pattern.STEADY for mark in self._stack.marks(now))
        if moving and not self._calm:
            return now + BEAT_S
        # A still picture is sent again now and then: a ring that lost power cannot say so.
        return min(now + RETRY_S, self._stack.changes_at(now))

    def _picture(self, now: float) -> tuple[Colour, ...]:
        by_place: dict[int | None, list[float]] = {}
        for shown in self._stack.visible(now):
            beat = round((now - shown.since) / BEAT_S)
            for mark in shown.marks:
                colour = colour_of(mark.colour)
                for order, place in enumerate(mark.places):
                    share = 1.0 if self._calm else _share(mark, order, beat)
                    under = by_place.get(place % PLACES, DARK)
                    by_place[place % PLACES] = [
                        share * new + (1 - share) * old
                        for new, old in zip(colour, under, strict=True)
                    ]
        light = [by_place.get(self._place_of(pixel), DARK) for pixel in range(len(self.pixels))]
        milliamps = sum(map(sum, light)) / 255 * MILLIAMPS_PER_CHANNEL
        scale = min(self._brightness, MOST_MILLIAMPS / max(milliamps, 1))
        scale *= CALM_SHARE if self._calm else 1
        return tuple((int(r * scale), int(g * scale), int(b * scale)) for r, g, b in light)

    def _place_of(self, pixel: int) -> int | None:
        """Return a pixel's place, or None between two places: the gap lets people count them."""
        pixels_per_place = len(self.pixels) / PLACES
        # The tiny offset breaks the tie between two pixels that are equally near a place.
        along = (pixel - self._orientation.twelve) / pixels_per_place + 1e-6
        if abs(along - round(along)) > 0.5 * max(pixels_per_place // 2, 1) / pixels_per_place:
            return None
        return round(-along if self._orientation.clockwise else along) % PLACES

    def _show(self, now: float) -> list[DeviceNews]:
        if not self._ring or not self._health.worth_trying(now):
            return []
        try:
            self._ring.show(self.pixels)
        except DeviceError as error:
            return [*self._health.failed(now, error)]
        return [*self._health.worked()]


def _share(mark: Mark, order: int, beat: int) -> float:
    """Return the brightness, from 0 to 1, of the mark's `order`th place at this beat."""
    match mark.pattern:
        case Pattern.STEADY:
            return 1.0
        case Pattern.BREATHE:
            return 0.6 + 0.4 * math.cos(2 * math.pi * beat / BREATH_BEATS)
        case Pattern.BLINK:
            return float(beat % BLINK_BEATS < BLINK_BEATS / 2)
        case Pattern.SWEEP:
            return float(order < (beat + 1) * max(len(mark.places) / SWEEP_BEATS, 1))
        case Pattern.CHASE:
            return float(order == beat % len(mark.places))


def _fade(start: tuple[Colour, ...], goal: tuple[Colour, ...]) -> list[tuple[Colour, ...]]:
    def between(a: Colour, b: Colour, frame: int) -> Colour:
        if a == b:
            return a
        red, green, blue = (
            x + (y - x) * frame // FRAMES_PER_BEAT for x, y in zip(a, b, strict=True)
        )
        return red, green, blue

    return [
        tuple(between(a, b, frame) for a, b in zip(start, goal, strict=True))
        for frame in range(1, FRAMES_PER_BEAT + 1)
    ]
