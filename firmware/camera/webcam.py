"""A USB camera, through OpenCV."""

import logging
import math
import struct
import sys
import time
import zlib
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from pathlib import Path

import cv2
from cv2.typing import MatLike

from firmware.camera import Frame, Optics
from firmware.camera.flicker import Mains, flicker_us
from firmware.camera.video_files import quiet_opencv
from firmware.camera.webcam_finder import missing_webcam
from firmware.errors import DeviceError

SETTLE_FRAMES = 45
"""A webcam does not say when its exposure and focus have settled. They take about a second."""
LAG_FRAMES = 8
LOCK_TRIES = 4
SAME_BRIGHTNESS = 0.12
GAMMA = 2.2
LEAST_FLICKERS = 0.7
"""A shorter exposure is not stretched to one whole flicker, since the picture would burn out."""
BUFFERS = 2
MOST_FAILED_READS = 30
"""In a row. A damaged frame fails in a frame's time, and an unplugged webcam at once."""
SILENT_S = 5.0
"""Reads that fail for this long are each waiting out OpenCV's timeout, so no more are tried."""
FROZEN_S = 4.0
"""A picture that repeats exactly for this long is frozen, since noise varies a live one.

A video encoder can hide the noise for a while. The time is shorter than that after which a hall
switch is called stuck for feeling a marble that the camera does not see.
"""
BLANK_WITHIN = 16
"""A picture within this many grey levels is blank. In the dark a working webcam repeats it."""

# Video4Linux's numbers. Other systems give OpenCV no dependable hold on the exposure.
_MANUAL, _AUTO = 1, 3
_EXPOSURE_UNIT_US = 100
_SET_CONTROL, _POWER_LINE_FREQUENCY = 0xC008561C, 0x00980918
_POWER_LINES = {50: 1, 60: 2}

_log = logging.getLogger(__name__)


class Webcam:
    def __init__(
        self,
        index: int | str,
        *,
        height: int,
        fps: float,
        mains_hz: Mains = "both",
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Open a webcam by its index or path, at the nearest size and rate that it offers."""
        self._clock = clock
        self._flicker = flicker_us(mains_hz) / _EXPOSURE_UNIT_US
        self._frame_time = 1e6 / fps / _EXPOSURE_UNIT_US
        self._v4l2 = sys.platform == "linux"
        with quiet_opencv():
            self._capture = cv2.VideoCapture(index, cv2.CAP_V4L2 if self._v4l2 else cv2.CAP_ANY)
        if not self._capture.isOpened():
            raise missing_webcam(index)
        if self._v4l2 and mains_hz != "both":
            _set_mains_frequency(
                f"/dev/video{index}" if isinstance(index, int) else index, mains_hz
            )
        # Uncompressed pictures overfill USB 2, and the rate drops.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, height * 4 // 3)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._capture.set(cv2.CAP_PROP_FPS, fps)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, BUFFERS)
        # A frozen webcam may go round its buffers, and so repeat more than one picture.
        self._checksums: deque[int] = deque(maxlen=BUFFERS + 1)
        self._frame: Frame | None = None
        self._frame_at = clock()
        self._optics: Optics | None = None
        self.meter(focus=True)

    def read(self) -> Frame:
        pixels = self._next_picture()
        if self._optics is None:
            try:
                self._metering.send(float(pixels[::8, ::8].mean()))
            except StopIteration as finished:
                self._optics = finished.value
        if self._is_new(pixels) or self._frame is None:
            self._frame_at = self._clock()
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if self._v4l2 else 0
            self._frame = Frame(stamp if stamp > 0 else self._frame_at, pixels)
        elif self._clock() - self._frame_at > FROZEN_S:
            raise DeviceError("The webcam's picture is frozen. Unplug it, and plug it in again.")
        return self._frame

    def meter(self, *, focus: bool = False) -> None:
        self._optics = None
        self._metering = self._find_and_lock(focus)
        next(self._metering)

    def optics(self) -> Optics | None:
        return self._optics

    def close(self) -> None:
        self._unlock(focus=True)  # a webcam keeps its controls for the next program
        self._capture.release()

    def _next_picture(self) -> MatLike:
        give_up_at = self._clock() + SILENT_S
        for _ in range(MOST_FAILED_READS):
            with quiet_opencv(), suppress(cv2.error):  # which an empty JPEG raises
                got, pixels = self._capture.read()
                if got:
                    return pixels
            if self._clock() > give_up_at:
                break
        raise DeviceError("The webcam has stopped sending pictures. Plug it in again.")

    def _is_new(self, pixels: MatLike) -> bool:
        rows = pixels[::8]
        checksum = zlib.crc32(rows.tobytes())
        if checksum in self._checksums:
            return bool(rows.max() - rows.min() <= BLANK_WITHIN)
        self._checksums.append(checksum)
        return True

    def _unlock(self, *, focus: bool) -> None:
        if self._v4l2:
            self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTO)
            self._capture.set(cv2.CAP_PROP_AUTO_WB, 1)
            if focus:
                self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)

    def _find_and_lock(self, focus: bool) -> Generator[None, float, Optics]:
        """Let the webcam meter, and then lock it. The generator is sent each frame's brightness.

        Many webcams jump to some old exposure when told to hold, so the lock is checked against
        the brightness that they chose themselves.
        """
        self._unlock(focus=focus)
        wanted = yield from _brightness_after(SETTLE_FRAMES)
        if not self._v4l2:
            return Optics()
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 0)
        if self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL):
            for _ in range(LOCK_TRIES):
                brightness = yield from _brightness_after(LAG_FRAMES)
                exposure = self._capture.get(cv2.CAP_PROP_EXPOSURE)
                if math.isclose(brightness, wanted, rel_tol=SAME_BRIGHTNESS):
                    exposure = yield from self._round_to_flickers(exposure, brightness, wanted)
                    return Optics(exposure_us=round(exposure * _EXPOSURE_UNIT_US))
                better = exposure * (wanted / max(brightness, 1)) ** GAMMA
                self._capture.set(cv2.CAP_PROP_EXPOSURE, max(round(better), 1))
        _log.warning("This webcam's exposure cannot be locked, so it stays automatic.")
        self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTO)
        return Optics()

    def _round_to_flickers(
        self, exposure: float, brightness: float, wanted: float
    ) -> Generator[None, float, float]:
        """Change to the nearest exposure of whole flickers that does not slow the frames."""
        flickers = exposure * (wanted / max(brightness, 1)) ** GAMMA / self._flicker
        if flickers < LEAST_FLICKERS:
            return exposure
        most = max(self._frame_time, exposure) // self._flicker
        rounded = round(self._flicker * min(round(flickers), most))
        self._capture.set(cv2.CAP_PROP_EXPOSURE, rounded)
        expected = brightness * (rounded / exposure) ** (1 / GAMMA)
        found = yield from _brightness_after(LAG_FRAMES)
        if not math.isclose(found, expected, rel_tol=SAME_BRIGHTNESS):
            self._capture.set(cv2.CAP_PROP_EXPOSURE, exposure)  # some take only a few values
            yield from _brightness_after(LAG_FRAMES)
        return self._capture.get(cv2.CAP_PROP_EXPOSURE)


def _set_mains_frequency(device: str, mains_hz: int) -> None:
    """Set the control that guides a webcam's own metering. OpenCV has no name for it."""
    import fcntl

    control = struct.pack("Ii", _POWER_LINE_FREQUENCY, _POWER_LINES[mains_hz])
    with suppress(OSError), Path(device).open("rb", buffering=0) as file:  # not every one has it
        fcntl.ioctl(file, _SET_CONTROL, control)


def _brightness_after(frames: int) -> Generator[None, float, float]:
    for _ in range(frames - 1):
        yield
    return (yield)
