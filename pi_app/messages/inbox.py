"""Waits on the real clock for a part's next messages."""

import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import TypeVar

from pi_app.messages.inputs import Tick
from pi_app.messages.part import Timed, is_due

WAKE_S = 0.2
"""The longest that the loop sleeps, and so the longest that a request to stop goes unseen."""

Clock = Callable[[], float]
_Item = TypeVar("_Item")


def stopwatch() -> Clock:
    start = time.monotonic()
    return lambda: time.monotonic() - start


def next_messages(inbox: SimpleQueue[_Item], part: Timed, clock: Clock) -> Iterator[_Item | Tick]:
    """Wait for the deadline or a message. Yield all that is queued, then a tick if it is due."""
    deadline = part.deadline()
    wait = WAKE_S if deadline is None else min(max(deadline - clock(), 0), WAKE_S)
    try:
        waiting = [inbox.get(timeout=wait)]
    except Empty:
        waiting = []
    yield from waiting + [inbox.get() for _ in range(inbox.qsize())]
    if is_due(part.deadline(), clock()):
        yield Tick()
