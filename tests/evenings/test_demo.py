import json
import shutil
import subprocess
import sys
from itertools import product
from tempfile import TemporaryDirectory

import pytest
from typer.testing import CliRunner

from pi_app.cli.app import app
from pi_app.cli.demo import PROFILE
from pi_app.games import registry
from pi_app.sim.table import Table
from tests.support.harness import BOARD, profile_of

QUICK_TABLES = [(2, 2), (3, 1)]


def timedisk(*words):
    command = [sys.executable, "-c", "from pi_app.cli.app import main; main()", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def truths(monkeypatch):
    """Every drop that the simulator makes."""
    made, drop = [], Table.drop

    def noted(table, *to, **how):
        made.append(truth := drop(table, *to, **how))
        return truth

    monkeypatch.setattr(Table, "drop", noted)
    return made


def demo(*options):
    """Its board is learned once for all the tests, so the wizard only checks it."""
    with TemporaryDirectory() as folder:
        shutil.copy(profile_of(BOARD), f"{folder}/{PROFILE}")
        words = ["demo", "--fast", "--json", "--data-dir", folder, *map(str, options)]
        run = CliRunner().invoke(app, words)
    assert run.exit_code == 0, run.exception
    return [json.loads(line) for line in run.stdout.splitlines()]


def check_demo(truths, players, game, *options):
    *lines, state = demo("--players", players, "--game", game, *options)
    calls = [line for line in lines if "call" in line]
    assert [line["call"] for line in calls] == [truth.call for truth in truths]
    assert all(call["t"] > truth.released_t for call, truth in zip(calls, truths, strict=True))

    events = [line["event"] for line in lines if "event" in line]
    scored = [e.split()[-1] for e in events if e.split()[0] not in ("target", "tired", "toss")]
    assert [e for e in scored if e != "stand"] == [str(truth.call) for truth in truths]
    *_, heading = [line["heading"] for line in lines if "heading" in line]
    assert f"players: {', '.join(list(state['herds'])[:players])}\ngame: {game}" in heading
    assert registry.read("\n".join([heading, *events])).state() == state
    assert state["phase"] == "over"
    assert len(state["herds"]) == max(players, 2)
    assert not [line for line in lines if "fault" in line]


@pytest.mark.parametrize(
    ("players", "game"),
    [
        pytest.param(*table, marks=() if table in QUICK_TABLES else pytest.mark.long)
        for table in product([1, 2, 3, 4, 6], [1, 2])
    ],
)
def test_each_call_is_what_the_simulator_did(truths, players, game):
    short_evening = 9 if game == 1 and players <= 3 else 1
    check_demo(truths, players, game, "--rounds", 1, "--seed", short_evening)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3, 23))
def test_longer_demos(truths, seed):
    check_demo(truths, (1, 2, 3, 4, 6)[seed % 5], seed % 2 + 1, "--rounds", 4, "--seed", seed)


def words_a_drop(lines):
    """Count all that is said after the call that ends the second round, to the evening's end."""
    match = registry.read([line["heading"] for line in lines if "heading" in line][-1])
    said, drops = [], 0
    for line in lines:
        counts = len(match.state()["round_winners"]) >= 2
        if "event" in line:
            match.play(line["event"])
            drops += counts and match.move(len(match) - 1).drop is not None
        elif counts and "say" in line:
            said.append(line["say"])
    return len(" ".join(said[1:]).split()) / drops


@pytest.mark.long
@pytest.mark.parametrize("seed", [12, 1, 2, 3])
def test_once_people_know_the_game_it_says_ten_words_a_drop_at_most(seed):
    run = timedisk("demo", "--fast", "--json", "--players", 4, "--seed", seed, "--rounds", 6)
    words = words_a_drop([json.loads(line) for line in run.stdout.splitlines()])
    print(f"seed {seed}: {words:.1f} words a drop")
    assert words <= 10


def test_the_demo_keeps_its_game_but_leaves_the_real_profile_alone(tmp_path):
    (tmp_path / "profile.json").write_text("the real board")
    run = timedisk("demo", "--fast", "--players", 1, "--rounds", 0, "--data-dir", tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    assert 0 < run.stdout.index("I have learned it.") < run.stdout.index("Red against Time.")
    assert registry.read(timedisk("export", "--data-dir", tmp_path).stdout).over
    assert (tmp_path / "profile.json").read_text() == "the real board"


@pytest.mark.parametrize(
    ("option", "value", "reason"),
    [("--players", 7, "1 to 6"), ("--players", 0, "1 to 6"), ("--game", 3, "game")],
)
def test_what_cannot_be_played_is_refused_with_the_reason(option, value, reason):
    run = timedisk("demo", "--fast", "--json", option, value)
    assert (run.returncode, run.stdout) == (1, "")
    assert reason in run.stderr
    assert len(run.stderr.splitlines()) == 1


def test_a_folder_that_cannot_keep_the_board_is_named_as_the_cause(tmp_path):
    (tmp_path / "demo-kit.unfinished").write_text("in the way")
    run = timedisk("demo", "--fast", "--data-dir", tmp_path)
    assert run.returncode == 1
    assert "Give a --data-dir that has room" in run.stderr.splitlines()[-1]
