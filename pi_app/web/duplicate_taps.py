"""Detects when two people may have entered the same move, each on their own phone."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from firmware.errors import TimediskError
from pi_app.language.text import _
from pi_app.messages import requests
from pi_app.messages.views import View

DUPLICATE_S = 3.0
"""People who see one drop tap within two seconds of each other, and no turn is as quick as this."""

SAME_KEY = _("Another phone has just entered the same. Does yours count as well?")
OTHER_KEYS = _("Another phone has just moved the game on. Does yours still count?")


class DuplicateTapError(TimediskError):
    """The tap may repeat another phone's. Nothing has changed."""

    def __init__(self, question: str) -> None:
        super().__init__('another phone has just made an entry: if yours is new, add "again": true')
        self.question = question


@dataclass(frozen=True, slots=True)
class PhoneEntry:
    phone: str
    asks: requests.Request
    seen: View


class DuplicateTaps:
    """Catches a tap that repeats another phone's. The view check misses it, as views update."""

    def __init__(self) -> None:
        self._latest: PhoneEntry | None = None
        self._latest_at = -math.inf

    @contextmanager
    def checking(self, now: float, entry: PhoneEntry, *, again: bool) -> Iterator[None]:
        """Raise `DuplicateTapError`, or else remember the entry unless the block raises."""
        other = self._latest if now - self._latest_at < DUPLICATE_S else None
        if other and other.phone != entry.phone and _key(entry.asks) and not again:
            if _button_layout(other.seen) != _button_layout(entry.seen):
                raise DuplicateTapError(OTHER_KEYS)
            if _key(other.asks) == _key(entry.asks):
                raise DuplicateTapError(SAME_KEY)
        yield
        self._latest, self._latest_at = entry, now


def _key(asks: requests.Request) -> str:
    """Return what was pressed, whoever's turn it was, or nothing if a second press does no harm."""
    match asks:
        case requests.PlayLine(line):
            return line.strip().rpartition(" ")[2].casefold()
        case requests.CorrectCall(drop):
            return str(drop)
        case requests.MendDrop():
            return "mend"
        case requests.TakeBack():
            return "undo"
        case requests.Answer(button):
            return button.value
        case requests.Choose(label):
            return label
    return ""


def _button_layout(view: View) -> object:
    """Return a key for the buttons' places and meanings, regardless of whose turn it is."""
    keypad = [offer.label for offer in view.game.offers if offer.group]
    is_in_doubt = view.call is not None and view.call.drop is None
    return view.game.state.get("phase"), keypad, view.question.choices, is_in_doubt
