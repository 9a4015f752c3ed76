"""A WLED strip on the network, in place of the wired ring. Its pixels go by DDP."""

import errno
import json
import socket
import struct
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import chain, cycle
from urllib.parse import urlsplit

from firmware.errors import DeviceError
from firmware.ring import Colour

DDP_PORT, HTTP_PORT = 4048, 80
SHOW_NOW, RGB_BYTES, DISPLAY = 0x41, 0x0B, 1
"""The flags (version 1, push), the data type and the destination in a DDP header."""
ASK_EVERY_S = 3.0
ANSWER_S = 2.0
MOST_ANSWER_BYTES = 100_000
MISSES = 3
"""The failed requests in a row after which a strip has gone. Its Wi-Fi misses one at times."""
MISSES_WITH_NO_NETWORK = 15
"""More are allowed at first, since the table starts before its Wi-Fi does."""


class Wled:
    """A `Ring` that never waits or raises. DDP has no replies, so a thread checks it by HTTP."""

    def __init__(self, address: str) -> None:
        """Use HOST or HOST:PORT. A port other than WLED's usual two serves both DDP and HTTP."""
        parts = urlsplit(f"//{address}")
        port = None if parts.port in (DDP_PORT, HTTP_PORT) else parts.port
        self.address = address
        self.fault: str | None = None
        """Why the strip seems to have gone. Pixels are sent all the same."""
        self._host = parts.hostname or ""
        self._ddp_port, self._http_port = port or DDP_PORT, port or HTTP_PORT
        self._ip: str | None = None
        self._socket: socket.socket | None = None
        self._sequence = cycle(range(1, 16))
        self._in_use = False
        self._closed = threading.Event()

    def show(self, pixels: Sequence[Colour]) -> None:
        self._in_use = True
        if not self._socket:
            self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
            self._socket.setblocking(False)
            threading.Thread(target=self._watch, name="wled", daemon=True).start()
        data = bytes(chain.from_iterable(pixels))
        header = (SHOW_NOW, next(self._sequence), RGB_BYTES, DISPLAY, 0, len(data))
        if self._ip:
            with suppress(OSError):  # the next frame makes up for it
                self._socket.sendto(
                    struct.pack(">4BIH", *header) + data, (self._ip, self._ddp_port)
                )

    def close(self) -> None:
        """Stop sending. WLED then returns to its own light by itself."""
        self._closed.set()
        if self._socket:
            self._socket.close()

    def check(self, pixels: int = 0) -> int:
        """Return how many pixels the strip has. Raise `DeviceError` if that is under `pixels`."""
        from http.client import HTTPConnection, HTTPException  # slow to load on a small Pi

        try:
            self._ip = socket.gethostbyname(self._host)
            with closing(HTTPConnection(self._ip, self._http_port, timeout=ANSWER_S)) as http:
                http.request("GET", "/json/info")
                count = int(json.loads(http.getresponse().read(MOST_ANSWER_BYTES))["leds"]["count"])
        except OSError as error:
            raise DeviceError(
                f"WLED at {self.address} does not answer ({error.strerror or 'timed out'}). "
                "Check the address, and that it is switched on and on the table's network."
            ) from error
        except (HTTPException, ValueError, LookupError, TypeError) as error:
            raise DeviceError(
                f"What answers at {self.address} is not WLED. Give the address in WLED's app."
            ) from error
        if count < pixels:
            raise DeviceError(
                f"WLED at {self.address} has {count} pixels, but the ring is to have {pixels}. "
                "Lower the ring's number, or raise the length in WLED's LED preferences."
            )
        return count

    def _watch(self) -> None:
        """Check the strip, but only while pixels are sent, so that it may be off for the night."""
        misses, has_answered = 0, False
        while True:
            if self._in_use:
                self._in_use = False
                try:
                    self.check()
                    self.fault, misses, has_answered = None, 0, True
                except DeviceError as error:
                    misses += 1
                    is_offline = getattr(error.__cause__, "errno", 0) == errno.ENETUNREACH
                    is_early = not has_answered and (is_offline or not self._ip)
                    if misses >= (MISSES_WITH_NO_NETWORK if is_early else MISSES):
                        self.fault = str(error)
            if self._closed.wait(ASK_EVERY_S):
                return
