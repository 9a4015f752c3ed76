import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pi_app.cli.app import main
from pi_app.journal.journal import Journal
from pi_app.messages.records import GameBegun, Played
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.lock import claim
from tests.pi_app.runtime.test_amendments import write_games

ADA_WINS = "players: Ada, Zoë|target 7|Ada 1|Zoë 2|Ada 3|undo|Ada 7|Zoë 5|tired"
UNFINISHED = "players: ADA, [b]Cy|target 4|ADA 3|[b]Cy 9|ADA spill"


@pytest.fixture
def timedisk(tmp_path, monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["timedisk", *words, "--data-dir", str(tmp_path)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def play(tmp_path):
    """The table stays in use, as it is while the service runs."""
    with claim(tmp_path), closing(Journal(DataFolder(tmp_path).journal)) as journal:

        def play(*games):
            for heading, *lines in (game.split("|") for game in games):
                journal.write(0, [GameBegun(heading), *map(Played, lines)])

        yield play


def test_history_adds_up_games_players_and_the_disk(timedisk, play):
    play(ADA_WINS, UNFINISHED)
    status, out, _ = timedisk("history", "--json")
    first, second, ada, zoe, cy, disk = map(json.loads, out.splitlines())
    assert status == 0
    assert (first["game"], first["winner"], second["over"]) == (1, "Ada", False)
    assert (ada["name"], ada["games"], ada["games_won"], ada["spills"]) == ("ADA", 2, 1, 1)
    assert (zoe["fivers"], cy["name"]) == (1, "[b]Cy")
    assert [n for n, count in disk["counts"].items() if count] == ["1", "2", "3", "5", "7", "9"]
    assert (disk["drops"], disk["verdict"], disk["p"]) == (6, "too few drops", None)


def test_history_for_people(timedisk, play):
    assert timedisk("history") == (0, "No game has been played yet.\n", "")
    play(ADA_WINS, UNFINISHED)
    _, out, _ = timedisk("history")
    for words in ("Ada won", "Ada: 7 beasts", "unfinished", "[b]Cy", "rounds won", "Too few drops"):
        assert words in out


def test_a_game_that_cannot_be_read_is_named_and_hides_no_other(timedisk, play):
    play("game: chess|e4", ADA_WINS)
    status, out, err = timedisk("history")
    assert (status, "Ada won" in out, "Game 1 is left out" in err) == (1, True, True)
    assert timedisk("export", "1")[1] == "game: chess\ne4\n"


def test_export_gives_the_latest_game_or_the_one_asked_for(timedisk, play):
    play(ADA_WINS, UNFINISHED)
    assert timedisk("export") == (0, UNFINISHED.replace("|", "\n") + "\n", "")
    assert timedisk("export", "1") == (0, ADA_WINS.replace("|", "\n") + "\n", "")


def test_export_says_when_there_is_no_such_game(timedisk, play):
    assert "No game has been played" in timedisk("export")[2]
    play(ADA_WINS)
    for game in ("0", "2", "9" * 30):
        status, out, err = timedisk("export", game)
        assert (status, out) == (1, "")
        assert "the latest is 1" in err


def test_since_limits_it_to_a_season(timedisk, tmp_path):
    stored = Path(__file__).parents[1] / "format-1" / "journal.sqlite"
    shutil.copy(stored, tmp_path)
    with closing(sqlite3.connect(tmp_path / stored.name)) as database, database:
        rows = [("heading", "players: Una, Vic"), ("line", "target 7"), ("line", "Una 1")]
        for position, row in enumerate(rows):
            event = (position, "2040-03-01T00:10:00+09:00", *row)
            database.execute("INSERT INTO events VALUES (3, ?, ?, ?, ?)", event)
    lines = map(json.loads, timedisk("history", "--json", "--since", "2040-03-01")[1].splitlines())
    assert [line.get("game") or line.get("name") for line in lines] == [3, "Una", "Vic", None]
    assert "played since 2040-03-02" in timedisk("history", "--since", "2040-03-02")[1]


@pytest.mark.parametrize("day", ["autumn", "", "1/9/2026", "2026-02-30"])
def test_since_wants_a_date(timedisk, day):
    status, _, error = timedisk("history", "--since", day)
    assert (status, "as 2026-09-01" in error) == (1, True)


def test_a_damaged_journal_is_said_and_its_games_are_still_given(timedisk, tmp_path):
    write_games(tmp_path, [ADA_WINS])
    (DataFolder(tmp_path).journal / "1.txt").write_bytes(b"rubbish\n")
    for command, words in (("history", "Ada won"), ("export", "Zoë 5")):
        status, out, err = timedisk(command)
        assert (status, words in out, "1.txt is damaged" in err) == (1, True, True)
    write_games(tmp_path, [UNFINISHED])
    status, out, err = timedisk("history")
    assert (status, "Ada won" in out, "journal-damaged-1" in err) == (0, True, True)


def test_backup_and_restore(timedisk, tmp_path):
    file = str(tmp_path / "table.zip")
    write_games(tmp_path, [ADA_WINS])
    assert timedisk("backup", file) == (0, f"{file} has the games.\n", "")
    write_games(tmp_path, [UNFINISHED])
    status, out, _ = timedisk("restore", file)
    assert (status, str(tmp_path / "replaced-1") in out) == (0, True)
    assert timedisk("export")[1] == ADA_WINS.replace("|", "\n") + "\n"
