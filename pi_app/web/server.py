"""Runs uvicorn on loopback, and on the network for as long as a phone may come."""

import asyncio
import logging
import mimetypes
import threading
from collections.abc import Sequence

import uvicorn
from starlette.types import Receive, Scope, Send

from pi_app.web.route_context import RouteContext
from pi_app.web.routes import application
from pi_app.web.sockets import Connections, ListeningSocket, listen_on_network

MOST_CONNECTIONS = 200
"""A browser opens up to six, and a small Pi's memory should go to the game."""
POLL_S = 0.1
WEB_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

log = logging.getLogger(__name__)


def serve(
    context: RouteContext, loopback: Sequence[ListeningSocket], stopping: threading.Event
) -> None:
    """Serve until `stopping` is set. It is meant for a thread that is not the main one."""
    # A port scanner's nonsense is answered with a 400, and is no news for the log.
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    # Windows takes types from its registry, where a script may be text/plain. No browser runs that.
    for ending, kind in WEB_TYPES.items():
        mimetypes.add_type(kind, ending)
    # Windows' default loop would not call `Listener.accept`.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_Servers(context).run(loopback, stopping))


class _Servers:
    def __init__(self, context: RouteContext) -> None:
        self._context = context
        self._application = application(context)
        self._connections = Connections()
        self._tasks: list[asyncio.Task[None]] = []
        self._on_network: uvicorn.Server | None = None
        self._has_complained = False

    async def run(self, loopback: Sequence[ListeningSocket], stopping: threading.Event) -> None:
        bridge = self._context.bridge
        bridge.connect(asyncio.get_running_loop())
        try:
            on_loopback = self._start(loopback)
            while not stopping.is_set():
                self._set_network(wanted=self._context.expects_phones)
                await asyncio.sleep(POLL_S)
                self._connections.close_idle()
            self._set_network(wanted=False)
            on_loopback.should_exit = True
            bridge.disconnect()
            # A stream of events never ends by itself, and a stalled one never even drains.
            while not all(task.done() for task in self._tasks):
                self._connections.close_all()
                await asyncio.wait(self._tasks, timeout=POLL_S)
        finally:
            bridge.connect(None)

    def _set_network(self, *, wanted: bool) -> None:
        if self._on_network and not wanted:
            self._on_network.should_exit = True  # it still answers the requests in hand
            self._on_network = None
        elif wanted and not self._on_network:
            try:
                self._on_network = self._start(listen_on_network(self._context.address.port))
            except OSError as error:
                if not self._has_complained:
                    log.warning("timedisk: the phone page cannot listen on the network: %s", error)
                self._has_complained = True

    def _start(self, listeners: Sequence[ListeningSocket]) -> uvicorn.Server:
        for listener in listeners:
            listener.connections = self._connections
        config = uvicorn.Config(
            self._answer,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS,
        )
        server = uvicorn.Server(config)
        self._tasks = [task for task in self._tasks if not task.done()]
        self._tasks.append(asyncio.create_task(server.serve([*listeners])))
        return server

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._connections.mark_busy(scope["client"])
        try:
            await self._application(scope, receive, send)
        finally:
            self._connections.mark_idle(scope["client"])
