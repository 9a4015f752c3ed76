"""Nothing but the scoresheet grows with the length of an evening."""

import gc
import sys
from pathlib import Path

import pytest

STATM = Path("/proc/self/statm")
PAGE_BYTES = 4096
BLOCKS_A_DROP = 60
"""A drop's line, its outcomes and the state after it are kept, for undo."""
MOST_ASKED = 0.02


def memory():
    gc.collect()
    return sys.getallocatedblocks(), int(STATM.read_text().split()[1]) * PAGE_BYTES / 1e6


def play_on(evening, players, drops):
    """Game after game, checking each call, and keeping no notes that would themselves grow."""
    asked = 0
    for _ in range(drops):
        assert evening.clock.run_until(lambda: evening.calls, within=300), evening.heard[-12:]
        assert evening.calls in ([truth.call for truth in players.drops], ["unsure"])
        asked += evening.calls == ["unsure"]
        for notes in (evening.calls, evening.heard, evening.sheet, players.drops):
            notes.clear()
    assert asked <= MOST_ASKED * drops


@pytest.mark.skipif(not STATM.exists(), reason="needs Linux's /proc to measure memory")
@pytest.mark.parametrize(
    ("warming_up", "drops", "megabytes"),
    [(5, 6, 8), pytest.param(100, 1900, 15, marks=pytest.mark.long)],
)
def test_memory_stays_flat(plug_in, warming_up, drops, megabytes):
    evening = plug_in()
    players = evening.seat(count=2, rounds=10**6, rematches=10**6)
    play_on(evening, players, warming_up)
    blocks, resident = memory()
    play_on(evening, players, drops)
    more_blocks, more_resident = memory()
    assert more_blocks - blocks < 2000 + BLOCKS_A_DROP * drops
    assert more_resident - resident < megabytes
