"""`timedisk bench`: measure what vision costs on this computer."""

from __future__ import annotations

import platform
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from pi_app.cli.common import JsonOption, print_json
from pi_app.cli.progress import progress

STILL_S = 20
REPORT = """\
On this {machine} machine{slowed}, with a simulated board at {size} and 30 frames a second:
  fitting a kit       {fit_s:.1f} s
  a frame in play     {frame_ms:.2f} ms, or {core_share:.0%} of one core
  a still table       {still_frame_ms:.2f} ms a frame
  frames dropped      {dropped_share:.0%}
  drops called right  {right} of {drops}
  delay of a call     {delay}"""


def bench(
    drops: Annotated[int, typer.Option(metavar="N", min=1, help="How many to play.")] = 12,
    slowdown: Annotated[
        float, typer.Option(metavar="N", min=1, help="Count CPU time this many times over.")
    ] = 1,
    as_json: JsonOption = False,
) -> None:
    """Measure what vision costs on this machine, and how soon it calls. No camera is needed."""
    with progress() as show:
        figures = _measure(drops, slowdown, show)
    if as_json:
        print_json(figures)
        return
    delay = "median {median_delay_s:.2f} s, worst {worst_delay_s:.2f} s"
    delay = delay.format(**figures) if figures["right"] else "none was right"
    slowed = f", slowed {slowdown:g} times" if slowdown > 1 else ""
    print(REPORT.format(**figures, machine=platform.machine(), slowed=slowed, delay=delay))


def _measure(drops: int, slowdown: float, show: Callable[..., None]) -> dict[str, Any]:
    from calibration.fit import fit_kit
    from calibration.kit import Kit
    from pi_app.messages.observations import DropCalled
    from pi_app.sim.board import Board
    from pi_app.sim.kit import write_kit
    from pi_app.sim.table import Table
    from pi_app.vision.pace import PacedWatcher
    from pi_app.vision.watcher import Watcher

    board = Board(size=(768, 576), pockets="bays", exposure_s=0.008, readout_s=0.02, noise=2)
    show("Drawing a kit")
    with TemporaryDirectory(prefix="timedisk-bench-") as scratch:
        write_kit(board, Path(scratch))
        began = time.process_time()
        profile = fit_kit(Kit.open(Path(scratch)), show)
        fit_s = (time.process_time() - began) * slowdown

    table, watcher = Table(board), Watcher(profile)
    still, playing, delays = PacedWatcher(watcher, slowdown), PacedWatcher(watcher, slowdown), []
    show("Watching a still table")
    list(still.watch(table.film(linger=STILL_S)))
    for done in range(drops):
        show("Calling drops", done, drops)
        truth = table.drop(done * 5 % 12 + 1)
        observed = list(playing.watch(table.film(linger=2)))
        calls = [(t, call) for t, call in observed if isinstance(call, DropCalled)]
        if [(call.sure, call.candidates[:1]) for _, call in calls] == [(True, (truth.call,))]:
            delays.append(max(0, calls[0][0] - truth.rest_t))
    return {
        "size": "{}x{}".format(*board.size),
        "fit_s": round(fit_s, 2),
        "frame_ms": round(1000 * playing.spent_s / playing.offered, 3),
        "core_share": round(playing.spent_s / playing.offered * board.fps, 3),
        "still_frame_ms": round(1000 * still.spent_s / still.offered, 3),
        "dropped_share": round(1 - playing.seen / playing.offered, 3),
        "drops": drops,
        "right": len(delays),
        "median_delay_s": round(statistics.median(delays), 2) if delays else None,
        "worst_delay_s": round(max(delays), 2) if delays else None,
    }
