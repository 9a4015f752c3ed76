"""Whether viewers delay a call: python -m tests.pi_app.web.benchmark.

Times from a call entering the loop's queue, through the journal, to its first sound reaching the
speaker, and to the last viewer having it. The viewers are another process, on loopback. The two
cases take turns, so that whatever else the machine is doing falls on both.
"""

import multiprocessing
import selectors
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pi_app.messages.observations import DropCalled
from tests.pi_app.web.served import Served, eventually, open_events

VIEWERS = 20
TURNS, CALLS = 4, 25
VIEWS_TO_STALL = 100
"""Several times what the buffers on the way to a viewer can hold."""
QUIET_S = 0.6


def watch(url, token, parent):
    """Tells the parent when the last of those who read has a new picture of a call."""
    viewers = [open_events(url, token, stalled=not index) for index in range(VIEWERS)]
    ready = selectors.DefaultSelector()
    for viewer in viewers[1:]:
        ready.register(viewer, selectors.EVENT_READ)
    ready.register(parent, selectors.EVENT_READ)
    parent.send("watching")
    awaited, waiting = b"", set()
    while True:
        for key, _ in ready.select():
            if key.fileobj is parent:
                if not (awaited := parent.recv()):
                    return
                waiting = set(viewers[1:])
                parent.send("ready")
            elif awaited in key.fileobj.recv(1 << 20) and key.fileobj in waiting:
                waiting.remove(key.fileobj)
                if not waiting:
                    parent.send(time.monotonic())


class Bench:
    def __init__(self, table):
        self.heard = {0: [], VIEWERS: []}
        self.shown = []
        self._table, self._phone = table, table.phone()
        self._sounds, self._calls = [], 0
        table.speaker.play = lambda sound: self._sounds.append(time.monotonic())

    def alone(self):
        for _ in range(CALLS):
            self._call(0)

    def watched(self):
        spawn = multiprocessing.get_context("spawn")
        line, theirs = spawn.Pipe()
        given = (self._table.url, self._phone.token, theirs)
        viewers = spawn.Process(target=watch, args=given)
        viewers.start()
        line.recv()
        for index in range(VIEWS_TO_STALL):
            self._phone.act("offer", game="ficlets", offered=bool(index % 2)).raise_for_status()
        for _ in range(CALLS):
            line.send(b'"picture":%d}' % (self._calls + 1))
            line.recv()
            called_at = self._call(VIEWERS)
            self.shown.append(line.recv() - called_at)
        line.send(b"")
        viewers.join()

    def _call(self, viewers):
        eventually(lambda: not self._sounds or time.monotonic() - self._sounds[-1] > QUIET_S)
        self._sounds.clear()
        self._calls += 1
        called_at = time.monotonic()
        self._table.post(DropCalled(("spill",), sure=True))
        self.heard[viewers].append(eventually(lambda: self._sounds)[0] - called_at)
        return called_at


def report(what, seconds):
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"{what}: median {1000 * median:.1f} ms, p95 {1000 * p95:.1f} ms, {len(seconds)} calls")


def main():
    with TemporaryDirectory() as scratch, Served(Path(scratch)) as table:
        time.sleep(3)  # for the greeting
        bench = Bench(table)
        for _ in range(TURNS):
            bench.alone()
            bench.watched()
    report("to the speaker, nobody watching", bench.heard[0])
    report(f"to the speaker, {VIEWERS} viewers, one stalled", bench.heard[VIEWERS])
    report(f"to the last of the other {VIEWERS - 1}", bench.shown)


if __name__ == "__main__":
    main()
