"""The background part that runs the page's server beside the loop."""

import logging
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pi_app.health import RETRY_S
from pi_app.language.text import joined
from pi_app.messages.inputs import Device, Notice
from pi_app.messages.outcomes import PhoneInvited
from pi_app.messages.part import Message, Post
from pi_app.runtime.live import STOP_S
from pi_app.settings import Settings
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.storage.data_folder import DataFolder
from pi_app.web import words
from pi_app.web.address import Address
from pi_app.web.loop_bridge import LoopBridge
from pi_app.web.page_state import Json, PageState
from pi_app.web.pairing import Pairings
from pi_app.web.route_context import RouteContext, VisitorControls
from pi_app.web.sockets import ListeningSocket, listen_on_loopback

AWAY_S = 300.0
"""A hidden tab closes its stream, so a viewer still counts for this long afterwards."""

log = logging.getLogger(__name__)


class Page:
    """Runs the page's server. With a `visitor` it is the demo's: loopback, any port, no pairing."""

    def __init__(
        self,
        folder: DataFolder,
        settings: Settings,
        devices: Iterable[Device],
        *,
        profile: Path | None = None,
        visitor: VisitorControls | None = None,
        may_speak: bool = False,
    ) -> None:
        """Bind the port. With `may_speak`, a local browser speaks whenever no speaker works."""
        loopback = visitor is not None or settings.web.listen == "loopback"
        self._sockets = listen(settings.web.port, any_port=visitor is not None)
        port = self._sockets[0].getsockname()[1] if self._sockets else settings.web.port
        self._bridge = LoopBridge(PageState(devices, settings, may_speak=may_speak), self._extras)
        self._context = RouteContext(
            Address(port, loopback),
            self._bridge,
            folder,
            CalibrationStore.of(folder, profile),
            None if visitor else Pairings(folder.pairing, serving=True),
            visitor,
        )
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="web", daemon=True)

    @property
    def address(self) -> Address | None:
        """None until it has its port."""
        return self._context.address if self._sockets else None

    def local_link(self) -> str:
        """Return a link that pairs a browser on this computer, and leaves the network shut."""
        address, pairings = Address(self._context.address.port, True), self._context.pairings
        return address.link(pairings.invite_this_computer()) if pairings else address.url

    @property
    def watched(self) -> bool:
        bridge = self._bridge
        return bridge.viewers > 0 or time.monotonic() - bridge.left_at < AWAY_S

    def start(self, post: Post) -> None:
        self._bridge.post = post
        self._thread.start()

    def send(self, message: Message) -> None:
        if self._context.visitor:
            self._context.visitor.look(message)
        self._bridge.hear(message)
        if isinstance(message, PhoneInvited):  # in a thread, since the code goes to the disk
            threading.Thread(target=self._say_address, name="web code", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(STOP_S)

    def _extras(self) -> Json:
        visitor, pairings = self._context.visitor, self._context.pairings
        return {"demo": visitor and visitor.requests(), "phones": pairings and pairings.revision()}

    def _serve(self) -> None:
        """Wait for the port, and then serve. An error is printed, and ends only this thread."""
        address = self._context.address
        while not self._sockets:
            if self._stopping.wait(RETRY_S):
                return
            with suppress(OSError):  # it has been reported once
                self._sockets = listen_on_loopback(address.port)
                log.warning("timedisk: the phone page is now at %s", address.url)
        # Imported here, so that a small Pi's greeting does not wait for the web libraries.
        from pi_app.web.server import serve

        serve(self._context, self._sockets, self._stopping)

    def _say_address(self) -> None:
        address, pairings = self._context.address, self._context.pairings
        text = words.where(address.host, address.port) if self._sockets else words.NO_PORT
        if pairings and self._sockets:
            text = joined(text, words.code(pairings.invite()))
        self._bridge.post(Notice(text))


def listen(port: int, *, any_port: bool) -> list[ListeningSocket]:
    try:
        return listen_on_loopback(port)
    except OSError as error:
        if any_port:
            return listen(0, any_port=False)
        log.warning(
            "timedisk: the phone page cannot have port %d (%s), so play goes on without it. "
            "Stop what has the port, or choose another web.port in the settings.",
            port,
            (error.strerror or "").partition(" (")[0],
        )
        return []
