import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from pi_app.games import registry
from tests.pi_app.journal.past import copy_of
from tests.support.saved_games import read_games


def all_events(games):
    """As `killable` prints them. A heading's lines are comments or have a colon."""
    return [
        event
        for game in games
        for event in ["new game", *game.scoresheet.splitlines()]
        if ":" not in event and not event.startswith("#")
    ]


@pytest.fixture
def tables(tmp_path, pytestconfig):
    command = [sys.executable, "-m", "tests.pi_app.runtime.killable", tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, **pipes) as tables:
        yield tables


def play_and_kill(tables, seed):
    """Return what a table printed. One in ten is killed as it starts."""
    dice = random.Random(seed)
    print(seed, file=tables.stdin, flush=True)
    table = int(tables.stdout.readline())
    try:
        wanted = dice.randint(2, 8) if seed % 10 else 0
        lines = []
        while len(lines) < wanted and "exit 1" not in lines:
            lines.append(tables.stdout.readline().strip())
        time.sleep(dice.uniform(0, 0.03))
    finally:
        os.kill(table, signal.SIGKILL)
    while not (line := tables.stdout.readline().strip()).startswith("exit"):
        lines.append(line)
    assert line == "exit -9"
    return lines


def alone(copy, folder):
    """Return the events of one copy that is taken off the card without the other."""
    shutil.rmtree(folder / "alone", ignore_errors=True)
    return all_events(read_games(shutil.copytree(copy, folder / "alone"))) if copy.exists() else []


@pytest.mark.parametrize("kills", [12, pytest.param(1000, marks=pytest.mark.long)])
def test_a_kill_at_any_moment_loses_nothing_announced(tables, tmp_path, tmp_path_factory, kills):
    journal, elsewhere = tmp_path / "journal", tmp_path_factory.mktemp("elsewhere")
    games, expected, resumed = [], [], 0
    for kill in range(kills):
        state, *announced = play_and_kill(tables, kill) or [None]
        if state and games and not (match := registry.read(games[-1].scoresheet)).over:
            assert json.loads(state) == match.state()
            resumed += 1
        expected = all_events(games) + announced if announced else expected
        games = read_games(journal)
        assert all_events(games)[: len(expected)] == expected
        copies = (alone(file, elsewhere) for file in (journal, copy_of(journal)))
        assert all(events[: len(expected)] == expected for events in copies)
    assert resumed > kills / 2
    assert not list(tmp_path.glob("*damaged*"))
