"""Holding the footage of the last few calls, in case the players dispute one.

Raw frames would fill a Pi's memory in seconds, so they are held as JPEGs. These are made only
while something is happening, in a thread that gives way to the watcher.
"""

import logging
import math
import os
import statistics
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from calibration.arrays import Picture
from calibration.pictures import from_jpeg, to_jpeg
from firmware.camera import Frame
from firmware.camera.video_files import ClipWriter
from pi_app.messages.camera_orders import CallFilmed, CameraReport, KeepClip, WatcherReport
from pi_app.messages.observations import DropBegun, DropCalled, DropVoid, HandsMoved
from pi_app.messages.records import CallReviewed
from pi_app.storage.doubts import DoubtFolder

BEFORE_S = 10.0
"""How much footage is held before a call: enough for a hand, a spin, a drop and a long rattle."""
AFTER_S = 1.5
"""How long filming goes on after a call, or after the hands have left."""
IDLE_FRAME_S = 0.25
IDLE_FRAMES = 3
"""Raw frames of the idle table, so that a clip starts before the hand is noticed."""
MOST_WAITING = 4
"""Frames waiting to be compressed. Past that they are left out of the clip."""
MOST_HELD_BYTES = 24_000_000
"""Room for about three calls. Most disputes are about the latest, which is always held."""
QUALITY = 80

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _JpegFrame:
    t: float
    jpeg: Future[bytes]


@dataclass(slots=True)
class _HeldClip:
    called_at: float
    frames: list[_JpegFrame]
    blank: Callable[[Picture], Picture]
    clip: Path | None = None

    @property
    def size(self) -> int:
        return sum(len(frame.jpeg.result()) for frame in self.frames if frame.jpeg.done())


class CallClips:
    def __init__(
        self, doubts: DoubtFolder, blanker: Callable[[], Callable[[Picture], Picture]]
    ) -> None:
        """Prepare to film. `blanker` returns a function that blanks all but the board."""
        self._doubts = doubts
        self._blanker = blanker
        self._compressor = ThreadPoolExecutor(1, "compress", initializer=_lower_priority)
        self._saver = ThreadPoolExecutor(1, "doubts", initializer=_lower_priority)
        self._idle_frames: deque[Frame] = deque(maxlen=IDLE_FRAMES)
        self._recent: deque[_JpegFrame] = deque()
        """The frames filmed since the last call."""
        self._held_clips: deque[_HeldClip] = deque()
        self._hands = self._dropping = False
        self._film_until = self._last_t = -math.inf

    def film(self, frame: Frame, seen: Sequence[WatcherReport]) -> list[CameraReport]:
        """Film a frame, and return what was seen in it with a `CallFilmed` before each call."""
        if frame.starts_afresh or frame.t < self._last_t:
            self.forget()
        self._last_t = frame.t
        reports: list[CameraReport] = []
        for observation in seen:
            match observation:
                case HandsMoved(over_board):
                    self._hands = over_board
                case DropBegun() | DropVoid():
                    self._dropping = isinstance(observation, DropBegun)
                case DropCalled():
                    self._cut(frame.t, revises=observation.revises)
                    reports.append(CallFilmed(frame.t))
            reports.append(observation)
        if self._hands or self._dropping:
            self._film_until = frame.t + AFTER_S
        if frame.t <= self._film_until:
            self._record_idle_frames()
            self._record(frame)
        elif not self._idle_frames or frame.t - self._idle_frames[-1].t >= IDLE_FRAME_S:
            self._idle_frames.append(frame)
        return reports

    def keep(self, order: KeepClip) -> None:
        for held in self._held_clips:
            if held.called_at == order.clip_id and held.frames:
                saving = self._saver.submit(self._save, held, list(held.frames), order.review)
                saving.add_done_callback(_report_failure)

    def finish_saving(self) -> None:
        self._saver.submit(int).result()  # its one thread works in order

    def close(self) -> None:
        self._saver.shutdown()
        self._compressor.shutdown()

    def forget(self) -> None:
        """Let go of all the footage that is held."""
        for footage in (self._idle_frames, self._recent, self._held_clips):
            footage.clear()
        self._hands = self._dropping = False
        self._film_until = -math.inf

    def _cut(self, t: float, *, revises: bool) -> None:
        self._record_idle_frames()
        earlier = self._held_clips[-1].frames if revises and self._held_clips else []
        frames = {f.t: f for f in (*earlier, *self._recent) if t - f.t <= BEFORE_S}
        self._held_clips.append(_HeldClip(t, list(frames.values()), self._blanker()))
        self._recent.clear()
        self._dropping, self._film_until = False, t + AFTER_S
        clips = self._held_clips
        while len(clips) > 1 and sum(held.size for held in clips) > MOST_HELD_BYTES:
            clips.popleft()

    def _record_idle_frames(self) -> None:
        while self._idle_frames:
            self._record(self._idle_frames.popleft())

    def _record(self, frame: Frame) -> None:
        if len(self._recent) >= MOST_WAITING and not self._recent[-MOST_WAITING].jpeg.done():
            return
        jpeg_frame = _JpegFrame(frame.t, self._compressor.submit(to_jpeg, frame.pixels, QUALITY))
        self._recent.append(jpeg_frame)
        while frame.t - self._recent[0].t > BEFORE_S:
            self._recent.popleft()
        if self._held_clips and frame.t - self._held_clips[-1].called_at <= AFTER_S:
            self._held_clips[-1].frames.append(jpeg_frame)

    def _save(self, held: _HeldClip, frames: list[_JpegFrame], review: CallReviewed) -> None:
        if held.clip is None:
            clip = self._doubts.new_clip()
            _write_clip(clip, frames, held.blank)
            held.clip = clip
        self._doubts.answer(held.clip, review, held.called_at - frames[0].t)
        self._doubts.trim()


def _lower_priority() -> None:
    if sys.platform == "linux":  # elsewhere this would slow the whole process
        os.nice(10)


def _write_clip(path: Path, frames: list[_JpegFrame], blank: Callable[[Picture], Picture]) -> None:
    """Write the frames at a constant rate, repeating each until the next so that times hold."""
    gaps = [later.t - frame.t for frame, later in pairwise(frames)]
    fps = max(round(1 / statistics.median(gaps or [1])), 1)
    slots = [round((frame.t - frames[0].t) * fps) for frame in frames]
    draft = path.with_name(f".draft{path.suffix}")
    with closing(ClipWriter(draft, fps, cure="Make room on the disk.")) as writer:
        for frame, (slot, next_slot) in zip(frames, pairwise([*slots, slots[-1] + 1]), strict=True):
            pixels = blank(from_jpeg(frame.jpeg.result()))
            for _ in range(slot, next_slot):
                writer.write(pixels)
    draft.replace(path)


def _report_failure(saving: Future[None]) -> None:
    if error := saving.exception():
        log.warning("timedisk: the footage of that call was not kept: %s", error)
