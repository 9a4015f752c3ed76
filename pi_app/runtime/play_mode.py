"""The mode that runs the arbiter, tells it of the marbles and keeps disputed clips."""

from collections import deque
from collections.abc import Callable, Sequence

from firmware.camera import Camera
from pi_app.arbiter import Arbiter
from pi_app.marbles.sense import MarbleSense
from pi_app.messages.camera_orders import CallFilmed, FrameWatcher, KeepClip, Watch
from pi_app.messages.inputs import DeviceFailed, Tick
from pi_app.messages.part import Message, Output, earliest, is_due
from pi_app.messages.records import CallReviewed
from pi_app.messages.requests import ModeRequest

CALLS_REMEMBERED = 50
"""The camera's process never holds footage of this many calls."""


class PlayMode:
    def __init__(
        self,
        arbiter: Arbiter,
        marbles: MarbleSense,
        make_watcher: Callable[[Camera], FrameWatcher] | None,
    ) -> None:
        self.arbiter = arbiter
        self._marbles = marbles
        self._make_watcher = make_watcher
        self._clips: deque[tuple[float, float]] = deque(maxlen=CALLS_REMEMBERED)
        """For each filmed call, when it reached the loop and its clip's id."""

    def begin(self, now: float, facts: Sequence[Message]) -> list[Output]:
        outputs: list[Output] = [Watch(self._make_watcher)] if self._make_watcher else []
        outputs += self.arbiter.start(now, [f for f in facts if isinstance(f, DeviceFailed)])
        for fact in facts:
            outputs += self.step(now, fact)
        return outputs

    def deadline(self) -> float | None:
        return earliest([self.arbiter.deadline(), self._marbles.deadline()])

    def step(self, now: float, message: Message | ModeRequest) -> list[Output]:
        if isinstance(message, CallFilmed):
            self._clips.append((now, message.clip_id))
        outputs: list[Output] = []
        if not isinstance(message, ModeRequest):
            for news in self._marbles.step(now, message):
                outputs += [news, *self.arbiter.step(now, news)]
        if not isinstance(message, Tick) or is_due(self.arbiter.deadline(), now):
            outputs += self.arbiter.step(now, message)
        reviews = [output for output in outputs if isinstance(output, CallReviewed)]
        return outputs + [order for review in reviews for order in self._keep(review)]

    def _keep(self, review: CallReviewed) -> list[KeepClip]:
        before = [clip_id for at, clip_id in self._clips if at <= review.called_at]
        return [KeepClip(clip_id, review) for clip_id in before[-1:]]
