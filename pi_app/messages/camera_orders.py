"""The orders for the frame watcher. All are pickled to reach the camera's process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, runtime_checkable

from firmware.camera import Camera, Frame
from pi_app.messages.calibration_tasks import Task, TaskReport
from pi_app.messages.observations import Observation
from pi_app.messages.records import CallReviewed

WatcherReport = Observation | TaskReport


class FrameWatcher(Protocol):
    def see(self, frame: Frame) -> Sequence[WatcherReport]:
        """Report what the frame shows. Work of over a second needs a thread, or it seems hung."""


@dataclass(frozen=True, slots=True)
class TaskOrder:
    """The wizard's order to its watcher, which takes the place of the one before."""

    number: int
    task: Task | None
    """None stops the current task."""


@runtime_checkable
class TakesOrders(Protocol):
    def obey(self, order: TaskOrder) -> None: ...


@dataclass(frozen=True, slots=True)
class Watch:
    """From now on, give frames to this watcher. It is rebuilt whenever the camera reopens."""

    make_watcher: Callable[[Camera], FrameWatcher]


class SnapshotKind(StrEnum):
    PLAIN = "plain"
    MARKED = "marked"
    """With what vision sees drawn over it."""
    CALL = "call"
    """The frame from which the last drop was called."""


@dataclass(frozen=True, slots=True)
class TakePicture:
    """Ask for a `Snapshot` of the next frame. All who ask before that frame share one."""

    kind: SnapshotKind = SnapshotKind.PLAIN


@dataclass(frozen=True, slots=True)
class Snapshot:
    jpeg: bytes
    """Empty if there is no such picture."""
    kind: SnapshotKind = SnapshotKind.PLAIN


@dataclass(frozen=True, slots=True)
class CallFilmed:
    """The footage of the `DropCalled` that follows is held for a while, under this name."""

    clip_id: float


@dataclass(frozen=True, slots=True)
class KeepClip:
    """Save a call's footage, or correct the answer that was saved with it."""

    clip_id: float
    review: CallReviewed


CameraOrder = Watch | TaskOrder | TakePicture | KeepClip
CameraReport = WatcherReport | CallFilmed | Snapshot
