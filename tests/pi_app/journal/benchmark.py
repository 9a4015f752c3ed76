"""Prints the CPU seconds that a table's work takes at each age, the least of three runs.

Usage: python -m tests.pi_app.journal.benchmark [GAMES ...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from pi_app.journal.journal import Journal
from pi_app.journal.writer import CHECKED_AT_ONCE
from pi_app.language.text import wording_in
from pi_app.messages.records import Played
from pi_app.messages.requests import RenamePlayer
from pi_app.runtime import amendments
from pi_app.runtime.history import History
from pi_app.web import archive
from tests.pi_app.journal.past import game, write_as_the_second_release, write_past

COMMAND = "from pi_app.cli.app import main; main()"
BOOT = """
import pathlib, sys
from tests.support.harness import FakeHarness, Presets
with FakeHarness(pathlib.Path(sys.argv[-1]), presets=Presets()) as table:
    assert table.said
"""
"""The whole program on fake devices, through its first five seconds."""


def in_a_process(code, *words):
    child = subprocess.Popen([sys.executable, "-c", code, *words], stdout=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    return usage.ru_utime + usage.ru_stime


def here(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def rename(journal, path):
    journal.write(0, [amendments.decide(RenamePlayer("Ada", "Al"), path)])
    amendments.latest_games(journal)


def switch_on(path):
    with closing(Journal(path)) as journal:
        journal.write(0)


def measure(folder, games):
    path, chosen = folder / "journal", ("--data-dir", folder)
    write_past(path, games)
    yield "replaying every game, once", here(lambda: History.read(path))
    yield "boot", min(in_a_process(BOOT, folder) for _ in range(3))
    for command in ("export", "history"):
        yield command, min(in_a_process(COMMAND, command, *chosen) for _ in range(3))
    with closing(Journal(path)) as journal:
        journal.write(0)
        events, pages = [], []
        for _ in range(3):
            events.append(here(lambda: journal.write(0, [Played("undo")])))
            pages.append(here(lambda: archive.history(path, 5, wording_in("en"))))
        yield "saving an event", min(events)
        yield "the page's history, after an event", min(pages)
        yield "renaming a player", here(lambda: rename(journal, path))
        start = time.process_time()
        for _ in range(games // CHECKED_AT_ONCE):
            journal.write(journal.deadline() or 0)
        yield "checking old games, after each boot", time.process_time() - start
    shutil.rmtree(path)
    yield "mending a journal that has lost one copy", here(lambda: switch_on(path))
    (old := folder / "old").mkdir()
    write_as_the_second_release(old / "journal", (game(number % 10) for number in range(games)))
    yield "converting format 2, once", here(lambda: switch_on(old / "journal"))


if __name__ == "__main__":
    for games in map(int, sys.argv[1:] or (100, 1000, 10_000)):
        with tempfile.TemporaryDirectory() as scratch:
            for what, seconds in measure(Path(scratch), games):
                print(f"{games:6} games {seconds:8.3f} s  {what}", flush=True)
            size = sum(file.stat().st_size for file in Path(scratch, "journal").iterdir())
            print(f"{games:6} games {size / 1e6:8.1f} MB in each copy")
