"""Pings systemd's watchdog, stops cleanly on a signal, and powers the Pi off."""

import logging
import os
import signal
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from firmware.errors import TimediskError

PINGS_PER_WATCHDOG_PERIOD = 4
LONG_WORK_S = 900

log = logging.getLogger(__name__)


class Systemd:
    """Speaks sd_notify(3). Outside a service it does nothing."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        period = int(os.environ.get("WATCHDOG_USEC", "0")) / 1e6
        self._ping_s = period / PINGS_PER_WATCHDOG_PERIOD
        self._ping_at = 0.0

    def __enter__(self) -> Self:
        self._notify("READY=1")
        return self

    def __exit__(self, *_: object) -> None:
        self._notify("STOPPING=1")

    def still_alive(self, now: float) -> None:
        if self._ping_s and now >= self._ping_at:
            self._ping_at = now + self._ping_s
            self._notify("WATCHDOG=1")

    def ask_for_time(self) -> None:
        """Put off the start's timeout, or the watchdog's until the next ping."""
        self._notify(f"EXTEND_TIMEOUT_USEC={LONG_WORK_S * 1_000_000}")

    def _notify(self, state: str) -> None:
        if not self._address:
            return
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
                link.setblocking(False)
                link.sendto(state.encode(), self._address)
        except OSError as error:
            log.warning("Cannot tell systemd %s: %s", state, error)


@contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` on SIGTERM or SIGINT. By default SIGTERM would leave the ring lit."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    signals = (signal.SIGTERM, signal.SIGINT)
    before = [signal.signal(number, lambda *_: stop()) for number in signals]
    try:
        yield
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


def is_a_service() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def power_off() -> None:
    try:
        subprocess.run(["systemctl", "poweroff"], check=True, timeout=20)
    except (OSError, subprocess.SubprocessError) as error:
        raise TimediskError(
            f"Cannot shut the Pi down ({error}): install timedisk again. Pulling the plug is safe."
        ) from error
