"""Keeping a camera open and its frames watched, through failures."""

import time
from collections.abc import Callable
from contextlib import suppress

from firmware.camera import Camera, Frame, StuckCameraError
from firmware.errors import DeviceError, TimediskError
from pi_app.camera.frame_pipeline import FramePipeline
from pi_app.health import RETRY_S
from pi_app.messages.camera_orders import CameraOrder, CameraReport
from pi_app.messages.inputs import Device, DeviceFailed, DeviceNews, DeviceReturned, Tick
from pi_app.messages.part import Message

PROBATION_S = 2.0
"""A failed camera must work this long to be taken back, so a loose plug is reported only once."""


class Feed:
    """A loop that opens a camera, gives its frames to a pipeline, and reopens it after a failure.

    Opening, reading and closing are separate steps, since any of them may hang. `StuckCameraError`
    is let through, since this process could never open that camera again.
    """

    def __init__(
        self,
        open_camera: Callable[[], Camera],
        pipeline: FramePipeline,
        *,
        frame_s: float = 0.0,
        slowdown: float = 0.0,
        cpu_clock: Callable[[], float] = time.thread_time,
        failed: bool = False,
    ) -> None:
        """Prepare the feed. `frame_s` paces a camera that does not wait for its own frames.

        With `slowdown`, a frame takes that many times its CPU time, and those that come
        meanwhile are dropped, as on a slower machine.
        """
        self._open_camera = open_camera
        self._pipeline = pipeline
        self._frame_s = frame_s
        self._slowdown = slowdown
        self._cpu_clock = cpu_clock
        self._camera: Camera | None = None
        self._broken: Camera | None = None
        self._failed = failed
        self._frame: Frame | None = None
        self._working_since = 0.0
        self._read_at = 0.0
        self._seen: list[CameraReport | DeviceNews] = []
        self._report_at: float | None = None

    @property
    def starting_up(self) -> bool:
        """Whether its next step may be slow: opening, awaiting a first frame, loading a profile."""
        return self._broken is None and not (self._frame and self._pipeline.ready)

    def deadline(self) -> float:
        if self._broken:
            return 0.0
        return self._read_at if self._report_at is None else self._report_at

    def step(self, now: float, message: Message) -> list[CameraReport | DeviceNews]:
        if not isinstance(message, Tick):
            if isinstance(message, CameraOrder):
                self._pipeline.obey(message)
        elif self._broken:
            broken, self._broken = self._broken, None
            broken.close()
        elif now >= self._read_at and self._report_at is None:
            try:
                self._read_frame(now)
            except StuckCameraError:
                raise
            except TimediskError as error:
                return self._fail(now, error)
        return self._due_reports(now)

    def close(self) -> None:
        if camera := self._camera or self._broken:
            with suppress(StuckCameraError):  # this process is about to end, which frees it
                camera.close()
        self._pipeline.close()

    def _read_frame(self, now: float) -> None:
        if self._camera is None:
            self._camera = self._open_camera()
            self._pipeline.use_camera(self._camera)
            return
        frame = self._camera.read()
        if frame is None:
            raise DeviceError("The camera has stopped sending pictures. Check its cable.")
        if frame is self._frame:  # a watcher would take a frozen bead for one at rest
            self._read_at = now + self._frame_s
            return
        if self.starting_up:
            self._working_since = now
        self._frame = frame
        was_ready, began = self._pipeline.ready, self._cpu_clock()
        self._seen += self._pipeline.see(frame)
        cost = self._slowdown * (self._cpu_clock() - began) if was_ready else 0.0
        self._read_at = now + max(self._frame_s, cost)
        if self._failed and now - self._working_since >= PROBATION_S:
            self._failed = False
            self._seen.insert(0, DeviceReturned(Device.CAMERA))
        if self._seen and not self._failed:
            self._report_at = now + cost

    def _due_reports(self, now: float) -> list[CameraReport | DeviceNews]:
        if self._report_at is None or now < self._report_at:
            return []
        seen, self._seen, self._report_at = self._seen, [], None
        return seen

    def _fail(self, now: float, error: TimediskError) -> list[CameraReport | DeviceNews]:
        self._broken, self._camera, self._frame = self._camera, None, None
        self._seen, self._read_at = [], now + RETRY_S
        is_news, self._failed = not self._failed, True
        return [DeviceFailed(Device.CAMERA, str(error))] if is_news else []
