"""Journals in SQLite are read as they stand, damaged or not, and converted by the first start."""

import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from firmware.errors import TimediskError
from pi_app.journal import old_formats
from pi_app.journal.journal import Journal
from pi_app.journal.store import Store
from pi_app.messages.inputs import Device, DeviceReturned
from pi_app.messages.records import GameBegun, Played, PlayerRenamed
from pi_app.runtime.history import History
from tests.pi_app.journal import past
from tests.pi_app.journal.test_damage import (
    LONG_HEADING,
    PAGE,
    flip,
    harm,
    seeds,
    switch_on,
    zero_a_page,
)
from tests.pi_app.journal.test_journal import full_disk, sheets
from tests.support.saved_games import read_games

CUT = Path(__file__).parents[4] / "shared" / "cases" / "journal-cut.sqlite"
GAMES = [*map(past.game, range(1, 7)), (LONG_HEADING.strip(), ["target 7"])]
SHEETS = ["\n".join([heading, *lines, ""]) for heading, lines in GAMES]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "table").mkdir()
    return tmp_path / "table" / "journal"


@pytest.fixture(scope="module")
def unplugged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    past.write_as_the_first_release(folder / "journal", 2, plug_pulled=True)
    assert (folder / "journal.sqlite").stat().st_size == PAGE
    return folder


def refill(path, source):
    shutil.rmtree(path.parent)
    shutil.copytree(source, path.parent)


def test_a_full_log_opens_whole_and_the_old_files_are_kept(unplugged, path):
    refill(path, unplugged)
    assert sheets(path) == SHEETS[:2]
    assert switch_on(path) == []
    assert sheets(path) == SHEETS[:2]
    assert not list(path.parent.glob("*.sqlite*"))
    for old in unplugged.iterdir():
        assert (path.with_name("journal-old-1") / old.name).read_bytes() == old.read_bytes()


def test_on_a_full_disk_it_is_read_played_on_and_converted_later(unplugged, path):
    refill(path, unplugged)
    with full_disk():
        assert len(History.read(path).games) == 2
        journal = Journal(path)
        journal.write(0, [Played("undo")])
        assert sheets(path) == [SHEETS[0], SHEETS[1] + "undo\n"]
    assert journal.write(10) == [DeviceReturned(Device.JOURNAL)]
    journal.close()
    assert sheets(path) == [SHEETS[0], SHEETS[1] + "undo\n"]


def test_a_conversion_that_a_power_cut_stops_is_finished(path):
    past.write_as_the_second_release(path, GAMES)
    switch_on(path)
    shutil.copytree(path.with_name("journal-old-1"), path.parent, dirs_exist_ok=True)
    shutil.rmtree(past.copy_of(path))
    for name in ("journal/5.txt", "journal/6.txt", "journal/7.txt", "journal-size"):
        (path.parent / name).unlink()
    assert (switch_on(path), sheets(path)) == ([], SHEETS)


@pytest.mark.parametrize("moved", [1, 2])
def test_a_power_cut_while_the_old_files_are_put_away_is_no_damage(unplugged, path, moved):
    refill(path, unplugged)
    left_behind = old_formats.files(path)[moved:]
    switch_on(path)
    for file in left_behind:
        shutil.copy(unplugged / file.name, file)
    assert (switch_on(path), sheets(path)) == ([], SHEETS[:2])


def test_games_that_an_older_release_has_played_meanwhile_are_added(path):
    past.write_past(path, 2)
    before = sheets(path)
    past.write_as_the_second_release(path, GAMES)
    assert sheets(path) == before + SHEETS
    assert (switch_on(path), sheets(path)) == ([], before + SHEETS)


def test_going_back_and_upgrading_again_doubles_no_game_and_loses_none(path):
    past.write_as_the_second_release(path, GAMES[:2])
    with closing(Journal(path)) as journal:
        journal.write(0, [GameBegun("players: Una, Vic")])
    for games in (4, 4, 5):  # each time, the older release goes on from its last backup
        past.write_as_the_second_release(path, GAMES[:games])
        expected = [*SHEETS[:2], "players: Una, Vic\n", *SHEETS[2:games]]
        assert (sheets(path), switch_on(path), sheets(path)) == (expected, [], expected)


def test_an_old_name_with_a_number_sign_stays_another_persons(path):
    def write_old_journal():
        past.write_as_the_second_release(path, [("players: Ann, Bo", ["target 7", "Ann 1"])] * 2)
        for file in path.parent.glob("*.sqlite"):
            with closing(sqlite3.connect(file)) as database, database:
                row = (2, 3, past.AT, "renamed", "Ann\nAnn #2")
                database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)

    write_old_journal()
    with closing(Journal(path)) as journal:
        assert list(History.read(path).players) == ["Ann", "Bo", "Ann #2"]
        journal.write(0, [PlayerRenamed(journal.notes.people.identity_of("Ann #2"), "Cy")])
    write_old_journal()
    assert list(History.read(path).players) == ["Ann", "Bo", "Cy"]


def test_the_file_without_its_log_is_not_taken_for_a_new_table(unplugged, path):
    shutil.copy(unplugged / "journal.sqlite", path.parent)
    assert "journal.sqlite is damaged" in Store(path).warnings()[0]
    assert [news.whole for news in switch_on(path)] == [False]


@seeds(3, 30)
def test_damage_within_the_log_loses_no_game(unplugged, path, seeds):
    for seed in seeds:
        refill(path, unplugged)
        harm(path.with_suffix(".sqlite-wal"), seed, [flip, partial(flip, within=100), zero_a_page])
        news = switch_on(path)
        assert sheets(path) == SHEETS[:2] or (news and not news[0].whole), seed
        assert len(read_games(path)) == 2, seed


@seeds(4, 100)
@pytest.mark.parametrize("name", ["journal.sqlite", "journal-copy.sqlite", "alone"])
def test_damage_to_one_of_two_copies_loses_nothing_and_any_loss_is_said(path, name, seeds):
    for seed in seeds:
        shutil.rmtree(path.parent)
        path.parent.mkdir()
        past.write_as_the_second_release(path, GAMES)
        if name == "alone":
            path.with_name("journal-copy.sqlite").unlink()
        harm(path.with_name(name.replace("alone", "journal.sqlite")), seed)
        news = switch_on(path)
        assert sheets(path) == SHEETS or (name == "alone" and news), seed
        assert not any(each.whole for each in news), seed


def test_a_file_with_no_header_and_no_schema_keeps_every_game(path):
    past.write_as_the_second_release(path, GAMES)
    path.with_name("journal-copy.sqlite").unlink()
    file = path.with_suffix(".sqlite")
    file.write_bytes(bytes(PAGE) + file.read_bytes()[PAGE:])
    [news] = switch_on(path)
    assert sheets(path) == SHEETS
    assert Path(news.kept_as, file.name).exists()


def test_a_file_that_lacks_its_last_page_keeps_all_the_others(path):
    past.write_as_the_first_release(path, 6, plug_pulled=False)
    file = path.with_suffix(".sqlite")
    file.write_bytes(file.read_bytes()[:-PAGE])
    assert [news.whole for news in switch_on(path)] == [False]
    assert sheets(path)[:4] == SHEETS[:4]


@pytest.mark.skipif(not CUT.exists(), reason="the shared cases are not here")
def test_a_hundred_games_that_were_cut_short(path):
    shutil.copyfile(CUT, path.with_suffix(".sqlite"))
    assert [news.whole for news in switch_on(path)] == [False]
    games = History.read(path).games
    assert (len(games), sum(summary.over for _, summary in games)) == (100, 99)


def test_a_database_of_an_unknown_version_is_refused_and_left_as_it_was(path):
    with closing(sqlite3.connect(file := path.with_suffix(".sqlite"))) as database:
        database.execute("PRAGMA user_version = 4")
    with pytest.raises(TimediskError, match=r"newer timedisk.*upgrade"):
        Journal(path)
    assert list(path.parent.iterdir()) == [file]
