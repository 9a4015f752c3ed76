"""Giving each frame to the watcher, to the call clips and to the snapshots."""

from collections.abc import Callable
from typing import assert_never

import numpy as np

from calibration.arrays import Picture
from firmware.camera import Camera, Frame
from firmware.memory import release_freed_memory
from pi_app.camera.blanking import Blanker
from pi_app.camera.call_clips import CallClips
from pi_app.camera.snapshots import SnapshotTaker
from pi_app.messages import camera_orders
from pi_app.messages.camera_orders import CameraOrder, CameraReport, FrameWatcher, TaskOrder
from pi_app.messages.observations import LightDrifted
from pi_app.storage.doubts import DoubtFolder
from pi_app.vision.watcher import Watcher


class FramePipeline:
    def __init__(self, doubts: DoubtFolder | None = None) -> None:
        self._call_clips = CallClips(doubts, self._blanker) if doubts else None
        self._camera: Camera | None = None
        self._make_watcher: Callable[[Camera], FrameWatcher] | None = None
        self._watcher: FrameWatcher | None = None
        self._orders: list[TaskOrder] = []
        self._snapshot_taker = SnapshotTaker()

    def use_camera(self, camera: Camera) -> None:
        """Switch to this camera. The watcher is made anew, so nothing seen before carries over."""
        self._camera, self._watcher = camera, None

    def obey(self, order: CameraOrder) -> None:
        match order:
            case camera_orders.Watch(make_watcher):
                self._make_watcher, self._watcher, self._orders = make_watcher, None, []
                if self._call_clips:
                    self._call_clips.forget()
            case TaskOrder():
                self._orders.append(order)
            case camera_orders.TakePicture(kind):
                self._snapshot_taker.wanted.add(kind)
            case camera_orders.KeepClip():
                if self._call_clips:
                    self._call_clips.keep(order)
            case _:
                assert_never(order)

    @property
    def ready(self) -> bool:
        """Whether the watcher is made. If not, the next frame first makes it, which may be slow."""
        return self._watcher is not None or self._make_watcher is None

    def see(self, frame: Frame) -> list[CameraReport]:
        assert self._camera, "a frame must come from a camera"
        if self._make_watcher and not self._watcher:
            if self._call_clips:  # a Pi Zero lacks the memory for both clips and a fit
                self._call_clips.finish_saving()
            release_freed_memory()
            self._watcher = self._make_watcher(self._camera)
        orders, self._orders = self._orders, []
        for order in orders:
            if isinstance(self._watcher, camera_orders.TakesOrders):
                self._watcher.obey(order)
        seen = self._watcher.see(frame) if self._watcher else ()
        if any(isinstance(observation, LightDrifted) for observation in seen):
            self._camera.meter()
        reports = self._call_clips.film(frame, seen) if self._call_clips else seen
        return [*reports, *self._snapshot_taker.see(frame, self._watcher, seen)]

    def close(self) -> None:
        if self._call_clips:
            self._call_clips.close()

    def _blanker(self) -> Callable[[Picture], Picture]:
        if not isinstance(self._watcher, Watcher):
            return np.zeros_like  # with no board known, any of the picture may be the room
        reader = self._watcher.reader
        return Blanker(reader.pose, reader.board.spools.places).blank
