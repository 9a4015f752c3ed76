"""The bridge between the loop's thread and the server's. The loop never waits on it."""

import asyncio
import json
import math
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from itertools import count

from firmware.errors import TimediskError
from pi_app.language.text import _
from pi_app.messages.camera_orders import Snapshot, SnapshotKind, TakePicture
from pi_app.messages.inputs import PhonesChanged
from pi_app.messages.outcomes import STALE, Refused, TapGranted
from pi_app.messages.part import Message, Post
from pi_app.messages.requests import Request, Tap
from pi_app.messages.views import View
from pi_app.web.page_state import Json, PageState

GATHER_S = 0.03
"""A call sends a burst of messages. Waiting this long sends one view, after speech starts."""
BEAT = b"event: beat\ndata:\n\n"
BEAT_S = 5.0
"""A heartbeat this often lets a phone tell a quiet table from a dead connection."""
PICTURE_S = 0.08
"""The least time between two pictures of a kind, however many watch."""
PICTURE_TIMEOUT_S = 4.0


class RefusedError(TimediskError):
    """The action was refused, and nothing has changed."""


class LoopBridge:
    """Links the two threads. The loop calls `hear`, and the server calls the async methods."""

    def __init__(self, page_state: PageState, extras: Callable[[], Json] = dict) -> None:
        self.page_state = page_state
        self.viewers = 0
        self.left_at = -math.inf
        self.post: Post
        self._extras = extras
        self._phones = 0
        self._lock = threading.Lock()
        self._server: asyncio.AbstractEventLoop | None = None
        self._waking = self._disconnected = False
        self._latest = b""
        self._changed = asyncio.Event()
        self._expiry: asyncio.TimerHandle | None = None
        self._tickets = count(1)
        self._taps: dict[int, asyncio.Future[str]] = {}
        self._fetches: dict[SnapshotKind, asyncio.Task[bytes]] = {}
        self._pictures: dict[SnapshotKind, asyncio.Future[bytes]] = {}
        self._snapshot_at: dict[SnapshotKind, float] = {}

    def hear(self, message: Message) -> None:
        with self._lock:
            is_news = self.page_state.take(time.monotonic(), message)
        match message:
            case Refused(why, int(ticket)):
                self._call_in_server(partial(self._answer_tap, ticket, why))
            case TapGranted(tap):
                self._call_in_server(partial(self._answer_tap, tap.ticket, ""))
            case Snapshot():
                self._call_in_server(partial(self._deliver_snapshot, message))
        if is_news:
            self.wake()

    def wake(self) -> None:
        """Have the viewers sent a new view. Any thread may call it."""
        if self.viewers and not self._waking:
            self._waking = True
            self._call_in_server(self._gather)

    def connect(self, server: asyncio.AbstractEventLoop | None) -> None:
        with self._lock:
            self._server = server

    def disconnect(self) -> None:
        """Answer all who are waiting for the loop, since it has ended."""
        for ticket in self._taps:
            self._answer_tap(ticket, _("the table has been switched off"))
        for kind in SnapshotKind:
            self._deliver_snapshot(Snapshot(b"", kind))
        self._disconnected = True

    async def events(self, is_paired: Callable[[], bool], *, answers: bool) -> AsyncIterator[bytes]:
        """Yield whole views as server-sent events. A slow viewer skips to the latest.

        `answers` is False for a display that cannot answer, so questions do not wait for it.
        """
        self.viewers += 1
        self._count_phones(answers)
        try:
            self._publish()
            sent = b""
            while is_paired():
                changed = self._changed
                yield BEAT if sent == self._latest else (sent := self._latest)
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), BEAT_S)
        finally:
            self.left_at = time.monotonic()
            self.viewers -= 1
            self._count_phones(-answers)

    def current_view(self, view_id: str) -> View:
        """Return the view with this id. Raises `RefusedError` unless it is the latest."""
        with self._lock:
            if view_id != self.page_state.view_id:
                raise RefusedError(STALE)
            return self.page_state.view

    async def tap(self, seen: View, asks: Request) -> None:
        """Post a tap, and return once it is done and in the journal. Raises `RefusedError`."""
        ticket = next(self._tickets)
        self._taps[ticket] = settled = asyncio.get_running_loop().create_future()
        self.post(Tap(ticket, seen, asks))
        try:
            if refusal := await settled:
                raise RefusedError(refusal)
        finally:
            del self._taps[ticket]

    async def picture(self, kind: SnapshotKind) -> bytes:
        """Return a JPEG, which is empty if there is none. Those who ask together share one."""
        if not self.page_state.has_camera:
            return b""
        if kind not in self._fetches or self._fetches[kind].done():
            self._fetches[kind] = asyncio.create_task(self._fetch_picture(kind))
        return await asyncio.shield(self._fetches[kind])

    async def _fetch_picture(self, kind: SnapshotKind) -> bytes:
        await asyncio.sleep(self._snapshot_at.get(kind, 0) + PICTURE_S - time.monotonic())
        if self._disconnected:
            return b""
        self._snapshot_at[kind] = time.monotonic()
        self._pictures[kind] = asyncio.get_running_loop().create_future()
        self.post(TakePicture(kind))
        with suppress(TimeoutError):  # a camera that has hung is reported by the loop
            return await asyncio.wait_for(self._pictures[kind], PICTURE_TIMEOUT_S)
        return b""

    def _count_phones(self, change: int) -> None:
        before, self._phones = self._phones, self._phones + change
        if bool(before) != bool(self._phones):
            self.post(PhonesChanged(connected=bool(self._phones)))

    def _call_in_server(self, callback: Callable[[], None]) -> None:
        with self._lock:
            if self._server:
                self._server.call_soon_threadsafe(callback)

    def _answer_tap(self, ticket: int, refusal: str) -> None:
        if (settled := self._taps.get(ticket)) and not settled.done():
            self._publish()  # ahead of the reply, so that the next tap is not stale
            settled.set_result(refusal)

    def _deliver_snapshot(self, picture: Snapshot) -> None:
        if (awaited := self._pictures.pop(picture.kind, None)) and not awaited.done():
            awaited.set_result(picture.jpeg)

    def _gather(self) -> None:
        asyncio.get_running_loop().call_later(GATHER_S, self._publish)

    def _publish(self) -> None:
        self._waking, now = False, time.monotonic()
        with self._lock:
            page_state = self.page_state.copy()
        snapshot = page_state.snapshot(now) | self._extras()
        self._latest = b"data: %s\n\n" % json.dumps(snapshot, separators=(",", ":")).encode()
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()
        if self._expiry:
            self._expiry.cancel()
        if (then := page_state.lights.changes_at(now)) < math.inf:
            self._expiry = asyncio.get_running_loop().call_later(then - now, self.wake)
