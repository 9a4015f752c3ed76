"""Tells when two people have entered one thing, each on their own phone."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from firmware.errors import TimediskError
from pi_app.language.text import _

ECHO_S = 3.0
"""People who see one drop tap within two seconds of each other, and no turn is as quick as this."""


class EchoError(TimediskError):
    """The tap may repeat another phone's. Nothing has changed."""

    question = _("Another phone has just entered the same. Does yours count as well?")

    def __init__(self) -> None:
        super().__init__('another phone has just entered that: if it is new, add "again": true')


class Echoes:
    """The second phone shows the next turn by then, so its tap is not stale."""

    def __init__(self) -> None:
        self._latest = ("", "", -math.inf)

    @contextmanager
    def entering(self, now: float, phone: str, key: str, *, again: bool) -> Iterator[None]:
        """Raise `EchoError`, or else remember the key unless the block raises."""
        other, other_key, at = self._latest
        if key and key == other_key and phone != other and now - at < ECHO_S and not again:
            raise EchoError
        yield
        self._latest = (phone, key, now)
