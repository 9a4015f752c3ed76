"""Times the wizard on the simulator's clock: `python -m tests.pi_app.wizard.benchmark [SEED...]`.

With no seed it takes the demo's board. Fitting takes no time on that clock.
"""

import sys

from pi_app.language.tags import Tag
from pi_app.sim.board import Board
from pi_app.sim.owner import Owner
from tests.support.harness import BOARD, CAMERA_ONLY, TableHarness, scratch_folder

TABLES = {"camera only": CAMERA_ONLY, "with halls and ring": ()}


class Hesitant(Owner):
    """Thinks for a while about each thing that is asked, even if it is said again meanwhile."""

    def __init__(self, table, *, seconds=8.0):
        super().__init__(table)
        self._seconds, self._since = seconds, None

    def _take_due_answer(self, simulation):
        if self._pending_answer is None or (self._since is None and not simulation.silence):
            return None
        now = self._table.now
        self._since = self._since or now
        steering = self._last_heard.tag is Tag.RING_TWELVE and self._acted_at > self._heard_at
        if now - self._since < self._seconds and not steering:
            return None
        answer = super()._take_due_answer(simulation)
        self._since = None if answer else self._since
        return answer

    def hear(self, heard):
        self._heard_at = self._table.now
        super().hear(heard)


def seconds(board, owner, without):
    """Return the times from power on to the offer of a trial, and to the end."""
    folder = scratch_folder()
    with TableHarness.with_owner(folder, board=board, owner=owner, without=without) as harness:
        return harness.runs_until("Now a trial.", within=900), harness.finishes()


if __name__ == "__main__":
    for board in [Board.from_seed(int(seed)) for seed in sys.argv[1:]] or [BOARD]:
        for table, without in TABLES.items():
            for pace, owner in (("quick", Owner), ("hesitant", Hesitant)):
                learned, ended = seconds(board, owner, without)
                print(f"seed {board.seed}, {table}, {pace}: {learned:.0f} s, {ended:.0f} s in all")
