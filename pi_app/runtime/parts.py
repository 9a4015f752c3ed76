"""The two special kinds of part that the loop drives."""

from collections.abc import Sequence
from typing import Protocol

from pi_app.messages.part import Message, Output, Post, Timed
from pi_app.messages.requests import ModeRequest


class Mode(Timed, Protocol):
    """The part in charge of the conversation with the players, and of their requests."""

    def begin(self, now: float, facts: Sequence[Message]) -> Sequence[Output]:
        """Take charge. `facts` are the earlier messages that still hold, such as failures."""

    def step(self, now: float, message: Message | ModeRequest, /) -> Sequence[Output]:
        """Return the messages that result from a request, or one `Refused`."""


class BackgroundPart(Protocol):
    """A part that runs in its own thread or process, beside the loop."""

    def start(self, post: Post) -> None: ...

    def send(self, message: Message) -> None:
        """Take a message that the loop has put out. It is given all of them, and must not block."""

    def stop(self) -> None:
        """Let go of the devices. Must give up within a second or two."""
