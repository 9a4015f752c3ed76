"""The simulated table's camera."""

import math
from dataclasses import replace
from random import Random

import cv2

from firmware.camera import Frame, Optics
from firmware.errors import DeviceError
from pi_app.sim.art.sketch import Image
from pi_app.sim.painter import painter_of
from pi_app.sim.scene import Colour
from pi_app.sim.world import World

METERING_FRAMES = 6
LEAST_GAIN, MOST_GAIN = 0.25, 4.0
SECOND_LAMP_LEVEL = 0.3
"""What a second lamp adds to the picture as a whole."""
ADAPTING_S = 0.4
HUNTING = 0.04
"""The share by which an exposure that will not lock wanders, even in a steady light."""


class SimulatedCamera:
    """A camera that shows the world as it is `now`, without waiting. It obeys controls late."""

    def __init__(self, world: World) -> None:
        self.now = 0.0
        self.unplugged = False
        self.lost_frames = 0.0
        """The share of frames that never arrive."""
        self.exposure_locks = True
        """Whether metering locks. If not, the exposure follows hands and shadows in the picture."""
        self.glow: Colour | None = None
        """The light that the ring is casting just now, if that is simulated."""
        self._world = world
        self._dice = Random(f"camera {world.board.seed}")
        self._gain = 1.0
        self._frames_to_lock = 0
        self._first_brightness = 0.0
        self._drift = 1.0

    def read(self) -> Frame:
        if self.unplugged:
            raise DeviceError("The simulated camera is unplugged. Plug it in again.")
        scene = self._world.scene(self.now)
        if self.glow:
            scene = replace(scene, lighting=replace(scene.lighting, glow=self.glow))
        if 0 < self._frames_to_lock <= METERING_FRAMES:
            lighting = scene.lighting
            level = lighting.level + SECOND_LAMP_LEVEL * (lighting.second_lamp is not None)
            wanted = max(LEAST_GAIN, 1 / max(level, 1 / MOST_GAIN))
            self._gain += (wanted - self._gain) / self._frames_to_lock
        self._frames_to_lock = max(0, self._frames_to_lock - 1)
        painter = painter_of(self._world.board.under(scene.setting.lamp))
        picture = painter.paint(scene, self.now, self._gain)
        return Frame(self.now, picture if self.exposure_locks else self._drifted(picture))

    def meter(self, *, focus: bool = False) -> None:
        self._frames_to_lock = self._world.board.control_lag + METERING_FRAMES

    def optics(self) -> Optics | None:
        if self._frames_to_lock:
            return None
        if not self.exposure_locks:
            return Optics()
        board = self._world.board.under(self._world.setting.at(self.now).lamp)
        return Optics(exposure_us=round(board.exposure_s * 1e6) or None, gain=self._gain)

    def close(self) -> None:
        pass

    def loses_frame(self) -> bool:
        return self._dice.random() < self.lost_frames

    def _drifted(self, picture: Image) -> Image:
        brightness = max(float(picture[::16, ::16].mean()), 1)
        self._first_brightness = self._first_brightness or brightness
        wanted = min(self._first_brightness / brightness, MOST_GAIN)
        self._drift += (wanted - self._drift) / max(ADAPTING_S * self._world.board.fps, 1)
        hunt = 1 + HUNTING * math.sin(1.7 * self.now) * math.cos(0.37 * self.now)
        return cv2.convertScaleAbs(picture, alpha=self._drift * hunt)
