"""The interface of every camera: a Pi's, a webcam, video files or the simulator's."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from firmware.errors import DeviceError

if TYPE_CHECKING:
    from cv2.typing import MatLike

# With these transforms, OpenCV on Windows takes minutes to open some webcams. It is set here so
# that it comes before OpenCV is imported, and is handed down to the camera's process.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")


def time_to_open(usual_s: float) -> float:
    """Return the time allowed to open a camera. Windows can be slow, and a Mac asks its user."""
    return usual_s if sys.platform == "linux" else 300.0


class StuckCameraError(DeviceError):
    """The camera could not be closed, and stays busy until the process that opened it has ended."""


@dataclass(frozen=True, slots=True)
class Frame:
    t: float
    """Seconds on the camera's own clock. Only differences mean anything."""
    pixels: MatLike
    """Height x width x 3 bytes: blue, green, red. Readers never write to it."""
    starts_afresh: bool = False
    """Whether this is a clip's first frame, so that nothing seen before it carries over."""


@dataclass(frozen=True, slots=True)
class Optics:
    """The settings at which metering locked the camera. None for a control that it lacks."""

    exposure_us: int | None = None
    gain: float | None = None
    colour_gains: tuple[float, float] | None = None
    lens_position: float | None = None


class Camera(Protocol):
    def read(self) -> Frame | None:
        """Wait for the next frame and return it (None after the last), or raise `DeviceError`.

        A camera that only repeats its picture gives the very same `Frame` again.
        """

    def meter(self, *, focus: bool = False) -> None:
        """Find the exposure (and focus) anew over the coming frames, then lock it."""

    def optics(self) -> Optics | None:
        """Return the locked settings, or None while metering."""

    def close(self) -> None:
        """Release the camera. It may raise `StuckCameraError`."""
