"""Sends the ring's pixels to a WLED strip, and releases the strip when the table is idle."""

import math

from firmware.errors import DeviceError
from firmware.wled import Wled
from pi_app.announce.lights import Lights
from pi_app.health import Health
from pi_app.messages.cues import RingCue
from pi_app.messages.inputs import ButtonDown, Device, DeviceNews
from pi_app.messages.outcomes import BrightnessChanged
from pi_app.messages.part import Message, earliest

REPEAT_S = 0.5
"""WLED returns to its own light 2.5 s after the last frame, and Wi-Fi may lose a few."""
IDLE_S = 600.0
"""The strip is let go after this long with nothing new to show, about when the table sleeps."""


class WledLights:
    def __init__(self, lights: Lights, strip: Wled) -> None:
        """Show on `strip` the pixels that `lights` computes. `lights` must have no ring."""
        self._lights = lights
        self._strip = strip
        self._sent = lights.pixels
        self._repeat_at = 0.0
        self._idle_at = IDLE_S
        self._health = Health(Device.RING)

    def deadline(self) -> float | None:
        return earliest((self._lights.deadline(), self._repeat_at))

    def step(self, now: float, message: Message) -> list[DeviceNews]:
        self._lights.step(now, message)
        if isinstance(message, RingCue | BrightnessChanged | ButtonDown):
            self._idle_at = now + IDLE_S
            self._repeat_at = min(self._repeat_at, now + REPEAT_S)
        if now >= self._idle_at:
            self._repeat_at = math.inf
            return []
        if now >= self._repeat_at or self._lights.pixels != self._sent:
            self._sent, self._repeat_at = self._lights.pixels, now + REPEAT_S
            self._strip.show(self._sent)
        if fault := self._strip.fault:
            return [*self._health.failed(now, DeviceError(fault))]
        return [*self._health.worked()]

    def close(self) -> None:
        self._strip.close()
