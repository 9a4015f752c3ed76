"""Forks a table for each seed that it reads, so that a start costs no imports.

The table prints its process id and its state. It then plays for ever, as fast as it can, and prints
each event as it is announced. Once it is gone, its exit status is printed.
"""

import gc
import json
import os
import random
import sys
import tempfile
from pathlib import Path

from pi_app.dialogue.table_setup import Presets
from pi_app.messages.records import GameBegun, Played
from pi_app.messages.requests import BeginGame, PlayLine
from tests.support.fakes import Listener
from tests.support.harness import FakeHarness


def tell(line):
    os.write(1, f"{line}\n".encode())  # in one piece, whenever the kill comes


class Crier(Listener):
    def step(self, now, message):
        if isinstance(message, GameBegun | Played):
            tell(getattr(message, "line", "new game"))
        return ()


def play(folder, seed):
    tell(os.getpid())
    dice = random.Random(seed)
    with FakeHarness(folder, presets=Presets(), listeners=[Crier()], without=["ring"]) as evening:
        if "unfinished game" in evening.said:
            evening.press("A")
        tell(json.dumps(evening.program.state()))
        while True:
            state = evening.program.state()
            if state.get("phase", "over") == "over":
                evening.clock.post(BeginGame("players: Ada, Ben, Cy"))
            elif state["phase"] == "target":
                evening.clock.post(PlayLine(f"target {dice.randint(1, 12)}"))
            elif dice.random() < 0.1:
                evening.clock.post(PlayLine("undo"))
            elif dice.random() < 0.8:  # these come with no pause, so most kills meet a write
                evening.clock.post(PlayLine(f"{state['to_play']} {dice.randint(1, 12)}"))
            else:
                evening.drop(dice.choice([*range(1, 13), "spill", "sloppy"]))
            evening.loop.messages.clear()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, FakeHarness(Path(scratch)) as warm_up:
        warm_up.draw_the_order()
    gc.freeze()
    for seed in sys.stdin:
        if not os.fork():
            play(Path(sys.argv[1]), int(seed))
        tell(f"exit {os.waitstatus_to_exitcode(os.wait()[1])}")
