"""A Raspberry Pi camera module, through picamera2."""

import atexit
import errno
import logging
import os
import threading
from dataclasses import dataclass
from typing import Any

from firmware.camera import Frame, Optics, StuckCameraError
from firmware.camera.flicker import Mains
from firmware.camera.metering import Metering
from firmware.errors import DeviceError

FRAME_TIMEOUT_S = 2.0
"""The longest wait for a frame. libcamera gives up after a second, but picamera2 never does."""
CLOSE_TIMEOUT_S = 2.0
BUFFERS = 4
"""As many as picamera2 gives a preview. Each takes 6 MB, and only the newest frame is wanted."""
RESEAT = "Cut the power and reseat its cable at both ends."
NO_MEMORY = (
    "There is too little memory for the camera's pictures (ENOMEM). Stop other programs and "
    "restart the Pi. If that fails, lower camera.height."
)

_log = logging.getLogger(__name__)


class NoCameraError(DeviceError):
    """No module is attached, as opposed to one that is there and fails."""


@dataclass(frozen=True, slots=True)
class _Mode:
    size: tuple[int, int]
    bit_depth: int
    top_fps: float


_FULL_VIEW = {
    # Left to itself, picamera2 serves a small picture from a mode that crops the view. Asking it
    # for the modes allocates buffers for each, which is more than a Zero has for an HQ camera.
    "imx219": _Mode((1640, 1232), 10, 41.85),
    "imx477": _Mode((2028, 1520), 12, 40.01),
    "imx708": _Mode((2304, 1296), 10, 56.03),
    "ov5647": _Mode((1296, 972), 10, 43.25),
}
_STEADY_TUNING = {
    # These adapt to the scene even when all else is locked, so a sleeve would change the board's
    # look.
    "rpi.contrast": {"ce_enable": 0},
    "rpi.alsc": {"n_iter": 0},  # the lens's own shading is still corrected
}
_STAYS_ADAPTIVE = "The camera's contrast and shading stay adaptive (%s)."


class PiCamera:
    def __init__(
        self, *, height: int, fps: float, mains_hz: Mains, lens_position: float | None = None
    ) -> None:
        """Open the camera and start metering. With no `lens_position`, focus too if it can."""
        self._camera = _open()
        self._logged_crop = self._closed = False
        try:
            mode = _full_view_mode(self._camera)
            fps = min(fps, int(mode.top_fps))
            self._configure(mode, min(height, mode.size[1]), fps)
            # Controls are only set now, since configuring discards them.
            self._metering = Metering(
                self._camera.camera_controls,
                fps=fps,
                mains_hz=mains_hz,
                lens_position=lens_position,
            )
            self.meter()
            self._camera.start()
        except (RuntimeError, OSError, MemoryError) as error:
            self.close()
            raise _fault(error, f"The camera would not start ({error}). {RESEAT}") from error

    def read(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=FRAME_TIMEOUT_S)
            try:
                pixels, metadata = request.make_array("main"), request.get_metadata()
            finally:
                request.release()
            if controls := self._metering.see(metadata):
                self._camera.set_controls(controls)
        except TimeoutError as error:
            raise DeviceError(f"The camera has stopped sending pictures. {RESEAT}") from error
        except (RuntimeError, OSError, MemoryError) as error:
            raise _fault(error, f"The camera failed ({error}). {RESEAT}") from error
        if not self._logged_crop:
            self._logged_crop = True
            _log.info("Camera: %s from crop %s", pixels.shape, metadata.get("ScalerCrop"))
        return Frame(metadata["SensorTimestamp"] / 1e9, pixels)

    def meter(self, *, focus: bool = False) -> None:
        self._camera.set_controls(self._metering.begin(focus=focus))

    def optics(self) -> Optics | None:
        return self._metering.locked

    def close(self) -> None:
        atexit.unregister(self._camera.close)  # or leaving Python would hang as well
        closer = threading.Thread(target=self._shut, name="camera-close", daemon=True)
        closer.start()
        closer.join(CLOSE_TIMEOUT_S)
        if not self._closed:
            raise StuckCameraError(f"The camera hangs and cannot be stopped. {RESEAT}")

    def _shut(self) -> None:
        try:
            self._camera.cancel_all_and_flush()  # stopping would queue behind a timed-out capture
            self._camera.close()
            self._closed = True
        except (RuntimeError, OSError) as error:
            _log.warning("The camera did not close cleanly: %s", error)

    def _configure(self, mode: _Mode, height: int, fps: float) -> None:
        # The picture takes the sensor's shape, because any other shape is cut out of it.
        width = 2 * round(height * mode.size[0] / mode.size[1] / 2)
        if abs(width - 64 * round(width / 64)) <= 2:  # rows of this width need no padding
            width = 64 * round(width / 64)
        self._camera.configure(
            self._camera.create_video_configuration(
                main={"size": (width, height), "format": "RGB888"},  # which is blue, green, red
                sensor={"output_size": mode.size, "bit_depth": mode.bit_depth},
                controls={"FrameRate": fps},
                buffer_count=BUFFERS,
            )
        )


def _open() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:WARN")
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise NoCameraError(
            f"picamera2 cannot be loaded ({error}). On a Pi, run `sudo apt install "
            "python3-picamera2`, and use a venv made with --system-site-packages."
        ) from error
    except ValueError as error:  # "numpy.dtype size changed"
        raise DeviceError(
            f"picamera2 does not match this numpy ({error}). Run `pip uninstall numpy` in "
            "timedisk's venv, so that it uses the system's."
        ) from error
    try:
        # picamera2 lists modules first, and then webcams, which lack the controls used here.
        if all("/usb" in camera["Id"] for camera in Picamera2.global_camera_info()):
            raise NoCameraError(f"No camera module was found. {RESEAT}")
        return _with_steady_tuning(Picamera2)
    except IndexError as error:
        raise NoCameraError(f"No camera module was found. {RESEAT}") from error
    except (RuntimeError, OSError) as error:
        raise _fault(
            error,
            f"The camera is busy or barred ({error}). Stop what uses it (`sudo systemctl stop "
            "timedisk`), and see that this user is in the video group.",
        ) from error


def _with_steady_tuning(picamera2: Any) -> Any:
    """Open the camera twice: once to learn its model, and then with that model's tuning, changed.

    libcamera reads a tuning when it lists the cameras, and lists them anew only after a close.
    """
    stock = picamera2()
    model = stock.camera_properties["Model"]
    try:
        tuning = picamera2.load_tuning_file(f"{model}.json")
    except (RuntimeError, ValueError) as error:
        _log.warning(_STAYS_ADAPTIVE, error)
        return stock
    stock.close()
    for algorithms in tuning.get("algorithms", [tuning]):  # the first format has no list
        for name in algorithms.keys() & _STEADY_TUNING.keys():
            algorithms[name] |= _STEADY_TUNING[name]
    try:
        return picamera2(tuning=tuning)
    except OSError as error:  # the tuning is handed over in a file, and the disk may be full
        _log.warning(_STAYS_ADAPTIVE, error)
        return picamera2()
    finally:
        # picamera2 leaves this set to a deleted file, so its next listing would find no camera.
        os.environ.pop("LIBCAMERA_RPI_TUNING_FILE", None)


def _fault(error: BaseException, otherwise: str) -> DeviceError:
    """Return an error that names a lack of memory if that is the cause, or else `otherwise`."""
    if isinstance(error, MemoryError) or os.strerror(errno.ENOMEM) in str(error):
        return DeviceError(NO_MEMORY)
    return _fault(error.__cause__, otherwise) if error.__cause__ else DeviceError(otherwise)


def _full_view_mode(camera: Any) -> _Mode:
    sensor = camera.camera_properties["Model"].partition("_")[0]
    if sensor in _FULL_VIEW:
        return _FULL_VIEW[sensor]

    def area(size: tuple[int, ...]) -> int:
        return size[-2] * size[-1]

    modes = camera.sensor_modes  # reconfigures the camera, so it comes before our own configuring
    widest = max(area(mode["crop_limits"]) for mode in modes)
    # Binning can cost a few rows of the view.
    whole = [mode for mode in modes if area(mode["crop_limits"]) >= 0.97 * widest]
    mode = min(whole, key=lambda mode: (area(mode["size"]), -mode["fps"]))
    return _Mode(tuple(mode["size"]), mode["bit_depth"], mode["fps"])
