"""Whether own sounds delay a call: python -m tests.pi_app.announce.benchmark_own_sounds.

Times from a spill entering the loop's queue to its first sound reaching the speaker. The cases take
turns, so that whatever else the machine is doing falls on all of them.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from firmware.sound import decoder_process
from firmware.sound.recording import sound_from
from pi_app.messages.observations import DropCalled
from pi_app.storage.sound_files import MOST_FILES
from tests.pi_app.web.benchmark import report
from tests.pi_app.web.served import Served, eventually
from tests.support.recordings import recording

TURNS, CALLS = 2, 6
QUIET_S = 0.9
"""Longer than any sound here, so that a call never queues behind the one before."""
STALLED = """import os, sys, time
while os.path.exists(sys.argv[0]):
    time.sleep(0.1)
sys.exit("the benchmark is over")
"""


def delays(count, *, stalled=False):
    with TemporaryDirectory() as scratch:
        (sounds := Path(scratch, "sounds")).mkdir()
        for number in range(count):
            (sounds / f"spill {number}.m4a").write_bytes(recording("m4a", seconds=0.2))
        (stall := Path(scratch, "stall.py")).write_text(STALLED)
        decoder = str(stall) if stalled else decoder_process.__file__
        with patch.object(decoder_process, "__file__", decoder), Served(Path(scratch)) as table:
            table.draw_the_order()
            while not stalled and len([*table.folder.sound_cache.glob("[!.]*")]) < count:
                time.sleep(0.1)
            played = [(time.monotonic(), "")]
            table.speaker.play = lambda sound: played.append((time.monotonic(), sound.caption))
            expected = "[spill" if count and not stalled else "[bad]"
            calls = [delay(table, played) for _ in range(CALLS)]
    # The table asks about a drop that it doubts, and that call has no own sound.
    assert all(caption.startswith((expected, "[question]")) for _, caption in calls), calls
    return [seconds for seconds, caption in calls if caption.startswith(expected)]


def delay(table, played):
    eventually(lambda: time.monotonic() - played[-1][0] > QUIET_S)
    before, called_at = len(played), time.monotonic()
    table.post(DropCalled(("spill",), sure=True))
    heard_at, caption = eventually(lambda: played[before:])[0]
    return heard_at - called_at, caption


def main():
    for form, seconds in (("m4a", 1), ("m4a", 6), ("wav", 33)):
        content, began = recording(form, seconds=seconds), time.monotonic()
        try:
            sound_from(content)
        except ValueError:
            print("refused: ", end="")
        print(f"{seconds} s of {form}, {len(content)} bytes: {time.monotonic() - began:.2f} s")
    none, full, stalled = [], [], []
    for _ in range(TURNS):
        none += delays(0)
        full += delays(MOST_FILES)
        stalled += delays(1, stalled=True)
    report("no sounds", none)
    report(f"{MOST_FILES} sounds", full)
    report("a stalled decoder", stalled)


if __name__ == "__main__":
    main()
