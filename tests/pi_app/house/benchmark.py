"""Whether a WLED strip or an MQTT broker delays a call: python -m tests.pi_app.house.benchmark.

Times from a call entering the loop's queue, through the journal, to its first sound reaching the
speaker. The cases run side by side, each in its own process, so that whatever else the machine is
doing falls on them all.
"""

import multiprocessing
import signal
import socket
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from firmware.wled import Wled
from pi_app.messages.inputs import DeviceFailed
from pi_app.messages.outcomes import SettingsFault
from tests.pi_app.house.peers import HOST, Mosquitto, Strip, dead_peer, port_of, stalled_peer
from tests.pi_app.web.benchmark import TURNS, Bench, report
from tests.pi_app.web.served import Served
from tests.support import fakes

CASES = ("none", "working", "dead", "stalled")
SETTLE_S = 18
"""Time for the table to notice a strip that is not there, and to say so."""


def measure(case):
    time.sleep(0.27 * CASES.index(case))  # or the calls would all come at once
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        broker = stack.enter_context(closing(Mosquitto(folder)))
        watcher = broker.start().watch() if case in ("working", "stalled") else None
        if case == "working":
            address = stack.enter_context(closing(Strip())).address
        else:
            port = port_of(stack.enter_context(dead_peer() if case == "dead" else stalled_peer()))
            stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind((HOST, port))
            address = f"{HOST}:{port}"
        house = {} if case == "none" else {"ring": {"wled": address}, "mqtt": broker.settings}
        strip = Wled(address) if house else fakes.FakeRing()
        table = stack.enter_context(Served(folder / "table", strip=strip, **house))
        time.sleep(SETTLE_S)
        if case == "stalled":
            assert watcher.status == "online"
            broker.process.send_signal(signal.SIGSTOP)
        bench = Bench(table)
        for _ in range(TURNS):
            bench.alone()
        faults = len(table.loop.of(DeviceFailed) + table.loop.of(SettingsFault))
        return f"{len(watcher.events) if watcher else 0} events, {faults} faults", bench.heard[0]


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(len(CASES)) as pool:
        for case, (seen, seconds) in zip(CASES, pool.map(measure, CASES), strict=True):
            report(f"strip and broker {case} ({seen})", seconds)
