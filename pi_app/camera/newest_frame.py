"""A camera wrapper that always gives the newest frame."""

import threading

from firmware.camera import Camera, Frame, Optics, StuckCameraError


class NewestFrame:
    """A camera that is read in a thread and keeps one frame, so a slow reader drops the rest.

    Only that thread touches the camera.
    """

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._changed = threading.Condition()
        self._frame: Frame | None = None
        self._optics: Optics | None = None
        self._focus_wanted: bool | None = None
        """Whether the wanted metering includes focus, or None if no metering is wanted."""
        self._error: Exception | None = None
        self._stuck: StuckCameraError | None = None
        self._ended = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._grab, name="camera", daemon=True)
        self._thread.start()

    def read(self) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._frame or self._ended)
            frame, self._frame = self._frame, None
        if frame is None and self._error:
            raise self._error
        return frame

    def meter(self, *, focus: bool = False) -> None:
        with self._changed:
            self._focus_wanted, self._optics = focus or bool(self._focus_wanted), None

    def optics(self) -> Optics | None:
        return self._optics

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        if self._stuck:
            raise self._stuck

    def _grab(self) -> None:
        try:
            while not self._closing.is_set() and self._grab_one():
                pass
        except Exception as error:  # noqa: BLE001 (`read` raises it again)
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify()
        try:
            self._camera.close()
        except StuckCameraError as error:
            self._stuck = error

    def _grab_one(self) -> bool:
        with self._changed:
            focus, self._focus_wanted = self._focus_wanted, None
        if focus is not None:
            self._camera.meter(focus=focus)
        frame, optics = self._camera.read(), self._camera.optics()
        with self._changed:
            self._frame = frame or self._frame
            self._optics = optics if self._focus_wanted is None else None
            self._changed.notify()
        return frame is not None
