"""Video files in place of a camera: every frame, in order, with a pause for the announcements."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from firmware.camera import Frame
from firmware.camera.video_files import VideoFiles
from pi_app.camera.frame_pipeline import FramePipeline
from pi_app.messages.camera_orders import CameraOrder, CameraReport, Watch
from pi_app.messages.cues import Say
from pi_app.messages.inputs import SpeechEnded, Tick
from pi_app.messages.observations import ClipEnded
from pi_app.messages.outcomes import Finished
from pi_app.messages.part import Message

PAUSE_S = 0.5
"""The silence before the next clip, which is enough for a prompt to follow an announcement."""


class ClipPlayer:
    def __init__(self, clips: Sequence[Path], pipeline: FramePipeline) -> None:
        self._camera = VideoFiles(clips)
        self._pipeline = pipeline
        self._pipeline.use_camera(self._camera)
        self._frames = self._read_frames()
        self._next = next(self._frames, None)
        self._clip_began = 0.0
        self._being_said: set[int] = set()
        self._pause_until: float | None = None
        """When the next clip may start. It is None until there is a watcher."""
        self._over = False

    def deadline(self) -> float | None:
        if self._next and not self._next.starts_afresh:
            return self._clip_began + self._next.t
        return None if self._being_said or self._over else self._pause_until

    def step(self, now: float, message: Message) -> Sequence[CameraReport | ClipEnded | Finished]:
        match message:
            case Say(say_id):
                self._being_said.add(say_id)
            case SpeechEnded(say_id):
                self._being_said.discard(say_id)
                self._pause_until = now + PAUSE_S
            case Watch():
                self._pipeline.obey(message)
                self._pause_until = now + PAUSE_S
            case Tick():
                return self._play(now)
            case _ if isinstance(message, CameraOrder):
                self._pipeline.obey(message)
        return ()

    def close(self) -> None:
        self._camera.close()
        self._pipeline.close()

    def _read_frames(self) -> Iterator[Frame]:
        frame = None
        for frame in iter(self._camera.read, None):
            yield frame
        # Only when footage starts afresh does the watcher call a throw that was broken off.
        if frame:
            yield replace(frame, t=0.0, starts_afresh=True)

    def _play(self, now: float) -> Sequence[CameraReport | ClipEnded | Finished]:
        frame = self._next
        if frame is None:
            self._over = True
            return [Finished()]
        follows_a_clip = frame.starts_afresh and self._clip_began > 0
        if frame.starts_afresh:
            self._clip_began = now - frame.t
        seen = self._pipeline.see(frame)
        self._next, self._pause_until = next(self._frames, None), now + PAUSE_S
        return [*seen, ClipEnded()] if follows_a_clip else seen
