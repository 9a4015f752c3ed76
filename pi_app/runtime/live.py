"""Drives the loop on the real clock, with each slow part in a thread of its own."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from queue import SimpleQueue

from pi_app.messages.inbox import Clock, next_messages
from pi_app.messages.part import Crashed, Message, Part, Post, Posted
from pi_app.runtime.core import Core, TakeCharge
from pi_app.runtime.parts import BackgroundPart
from pi_app.runtime.service import Systemd

STOP_S = 1.5
"""How long each thread has to finish. Together they fit in the 10 s that the service is given."""


class Worker:
    """A thread that steps one part."""

    def __init__(self, name: str, part: Part, clock: Clock) -> None:
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._part = part
        self._clock = clock
        self._inbox: SimpleQueue[Message | None] = SimpleQueue()
        """None stops the thread."""

    def start(self, post: Post) -> None:
        self._post = post
        self._thread.start()

    def send(self, message: Message) -> None:
        self._inbox.put(message)

    def stop(self) -> None:
        self._inbox.put(None)
        if self._thread.is_alive():
            self._thread.join(STOP_S)

    def _work(self) -> None:
        try:
            while True:
                for message in next_messages(self._inbox, self._part, self._clock):
                    if message is None:
                        return
                    for output in self._part.step(self._clock(), message):
                        self._post(output)
        except Exception as error:  # noqa: BLE001 (the loop raises it again)
            self._post(Crashed(error))


def run_live(
    core: Core,
    background_parts: Sequence[BackgroundPart],
    clock: Clock,
    *,
    first: Sequence[Message | TakeCharge],
    done: Callable[[], bool],
) -> None:
    """Step the core with `first` and then with all that is posted, until `done`."""
    inbox: SimpleQueue[Posted | TakeCharge | Crashed] = SimpleQueue()
    for opening in first:
        inbox.put(opening)
    with ExitStack() as stack:
        for background_part in background_parts:
            stack.callback(background_part.stop)
            background_part.start(inbox.put)
        systemd = stack.enter_context(Systemd())
        while not done():
            for message in next_messages(inbox, core, clock):
                if isinstance(message, Crashed):
                    raise message.error
                for output in core.step(clock(), message):
                    for background_part in background_parts:
                        background_part.send(output)
            systemd.still_alive(clock())
