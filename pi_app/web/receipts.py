"""Keeps what came of each action, for a phone that never got the reply and sends it again."""

import asyncio
from collections.abc import Awaitable, Callable

from firmware.errors import TimediskError
from pi_app.language.text import _

KEPT = 256
"""This many actions are a whole game, which a phone may spend out of reach."""
REPLY_TIMEOUT_S = 4.0


class NoAnswerError(TimediskError):
    """The action is still in hand, and may yet be done."""


class Receipts:
    def __init__(self) -> None:
        self._outcomes: dict[object, asyncio.Future[None]] = {}

    async def once(self, phone: str, action_id: str, do: Callable[[], Awaitable[None]]) -> None:
        """Do an action unless it has come before, and return or raise as it did."""
        key = (phone, action_id) if action_id else object()
        if key not in self._outcomes:
            self._outcomes[key] = asyncio.ensure_future(do())
        outcome = self._outcomes[key]
        if len(self._outcomes) > KEPT:
            del self._outcomes[next(iter(self._outcomes))]
        await asyncio.wait([outcome], timeout=REPLY_TIMEOUT_S)
        if not outcome.done():
            raise NoAnswerError(_("the table is slow to answer: see whether it was done"))
        outcome.result()
