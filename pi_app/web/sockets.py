"""The sockets on which the page listens, and the connections that they accept."""

import socket
import sys
import time
from contextlib import suppress
from typing import Any

from pi_app.web.address import LOOPBACK

SEND_BYTES = 32_768
"""Left to itself, Linux would keep megabytes of old views for a phone that has gone to sleep."""
MOST_IDLE = 100
"""Past this many idle connections, the oldest are closed to leave room for active ones."""
IDLE_S = 5.0
_SHARES_PORT = sys.platform == "linux"
"""Only Linux must be told to let the network's sockets have the same port as loopback's."""

Peer = tuple[str, int]


class Connections:
    """Closes idle connections. uvicorn's own timeout starts only after a first request."""

    def __init__(self) -> None:
        self._open: dict[Peer, socket.socket] = {}
        self._idle_since: dict[Peer, float] = {}

    def add(self, peer: Peer, connection: socket.socket) -> None:
        self._open[peer] = connection
        self.mark_idle(peer)

    def mark_busy(self, peer: Peer) -> None:
        self._idle_since.pop(peer, None)

    def mark_idle(self, peer: Peer) -> None:
        self._idle_since[peer] = time.monotonic()

    def close_idle(self) -> None:
        self._open = {peer: each for peer, each in self._open.items() if each.fileno() >= 0}
        self._idle_since = {peer: at for peer, at in self._idle_since.items() if peer in self._open}
        newest_first = sorted(self._idle_since.items(), key=lambda item: -item[1])
        for place, (peer, since) in enumerate(newest_first):
            if place >= MOST_IDLE or time.monotonic() - since > IDLE_S:
                # The server reads an end of file, and closes once its last answer has gone out.
                with suppress(OSError):
                    self._open[peer].shutdown(socket.SHUT_RD)

    def close_all(self) -> None:
        for connection in self._open.values():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class ListeningSocket(socket.socket):
    """A listening socket that notes each connection that it accepts."""

    connections: Connections

    def accept(self) -> tuple[socket.socket, Any]:
        connection, peer = super().accept()
        self.connections.add(peer[:2], connection)
        return connection, peer


def listen_on_loopback(port: int) -> list[ListeningSocket]:
    """Take the port, or any free one for 0. Raises `OSError` if another program has it."""
    listeners = _listen(LOOPBACK, "::1", port, shared=False)
    if _SHARES_PORT:  # only now, so that a second table still finds the port taken
        for listener in listeners:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    return listeners


def listen_on_network(port: int) -> list[ListeningSocket]:
    """Listen on every other address too, beside `listen_on_loopback`. Raises `OSError`."""
    return _listen("0.0.0.0", "::", port, shared=_SHARES_PORT)


def _listen(ipv4: str, ipv6: str, port: int, *, shared: bool) -> list[ListeningSocket]:
    bound = [socket.create_server((ipv4, port), reuse_port=shared)]
    with suppress(OSError):  # IPv6 may be switched off
        place = ipv6, bound[0].getsockname()[1]
        bound.append(socket.create_server(place, family=socket.AF_INET6, reuse_port=shared))
    for each in bound:
        each.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BYTES)
    return [ListeningSocket(fileno=each.detach()) for each in bound]
