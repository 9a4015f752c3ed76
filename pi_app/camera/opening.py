"""Opening the camera that the settings ask for, at the focus that the wizard found."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from calibration.profile_file import load_layout
from firmware.board import pi_model
from firmware.camera import Camera, Optics
from firmware.camera.pi_camera import NoCameraError, PiCamera
from firmware.camera.webcam_finder import WebcamFinder
from firmware.errors import DeviceError, TimediskError
from pi_app.settings import WEBCAM_PATH, CameraSettings

_finder_of = cache(WebcamFinder)
"""A finder remembers its webcam, so there is one for each index for as long as the process runs."""


def open_camera(
    settings: CameraSettings, source: str | None = None, optics: Optics | None = None
) -> Camera:
    """Open the camera of `source`, or else of the settings, at the focus in `optics`."""
    source = source or settings.source
    if WEBCAM_PATH.fullmatch(source):
        return _webcam(settings, source)
    if named := re.fullmatch(r"webcam(?::([0-9]+))?", source):
        return _webcam(settings, int(named[1] or 0))
    if source not in ("auto", "pi"):
        raise DeviceError(f'"{source}" is no camera. Choose "auto", "pi" or "webcam".')
    if source == "auto" and not pi_model():
        return _webcam(settings, 0)
    try:
        return PiCamera(
            height=settings.height,
            fps=settings.fps,
            mains_hz=settings.mains_hz,
            lens_position=optics.lens_position if optics else None,
        )
    except NoCameraError as no_module:
        if source == "pi":
            raise
        try:
            return _webcam(settings, 0)
        except DeviceError as no_webcam:
            raise NoCameraError(
                f"{no_webcam} If you have a camera module: {no_module}"
            ) from no_webcam


def _webcam(settings: CameraSettings, device: int | str) -> Camera:
    from firmware.camera.webcam import Webcam  # OpenCV stays out of processes with no camera

    open_device = partial(
        Webcam, height=settings.height, fps=settings.fps, mains_hz=settings.mains_hz
    )
    return open_device(device) if isinstance(device, str) else _finder_of(device).open(open_device)


def open_in_focus(opener: Callable[[Optics | None], Camera], profile: Path) -> Camera:
    """Open the camera at the profile's focus, read each time in case it was learned anew."""
    try:
        optics = load_layout(profile).optics
    except TimediskError:  # there is no profile yet, or a damaged one that play reports
        optics = None
    return opener(optics)
