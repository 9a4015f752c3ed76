"""The unions of everything that passes through the loop, and the `Part` protocol."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from pi_app.messages.camera_orders import CameraOrder, CameraReport
from pi_app.messages.cues import Cue
from pi_app.messages.inputs import Input
from pi_app.messages.observations import ClipEnded, MarblesSettled
from pi_app.messages.outcomes import Outcome
from pi_app.messages.records import CallReviewed, Record
from pi_app.messages.requests import ProgramRequest, Request, Tap
from pi_app.messages.views import View

Message = (
    Input
    | CameraReport
    | ClipEnded
    | MarblesSettled
    | Outcome
    | Record
    | CallReviewed
    | Cue
    | CameraOrder
    | View
)
"""All that the loop puts out, and so all that a part can be stepped with. None is a request."""
Posted = Message | Request | Tap
"""All that a part can give the loop."""
Output = Message | ProgramRequest
"""All that a mode can give the loop."""


@dataclass(frozen=True, slots=True)
class Crashed:
    """A thread has raised this error, which the loop raises again."""

    error: Exception


Post = Callable[[Posted | Crashed], None]
"""Puts something in the loop's queue. Any thread may call it."""


class Timed(Protocol):
    def deadline(self) -> float | None:
        """Return when it next needs a `Tick`."""


class Part(Timed, Protocol):
    """A part has no thread and no clock, and ignores the messages that are not for it."""

    def step(self, now: float, message: Message, /) -> Sequence[Posted]: ...


def earliest(deadlines: Iterable[float | None]) -> float | None:
    return min((deadline for deadline in deadlines if deadline is not None), default=None)


def is_due(deadline: float | None, now: float) -> bool:
    return deadline is not None and deadline <= now
