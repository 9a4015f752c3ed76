import resource
import shutil
from contextlib import closing, contextmanager

import pytest

from firmware import computer
from firmware.errors import TimediskError
from pi_app.journal import log
from pi_app.journal.journal import LOST_AT_POWER_OFF, Journal
from pi_app.journal.store import IN_MEMORY, Store
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned, Notice
from pi_app.messages.records import GameBegun, GameWithdrawn, HeadingChanged, Played
from pi_app.storage.lock import claim
from tests.pi_app.journal.past import copy_of
from tests.support.saved_games import read_games

BEGUN = GameBegun("players: Ada, Zoë\ngame: 1\n")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a table's #1?" / "journal"


@pytest.fixture
def journal(path):
    with closing(Journal(path)) as journal:
        assert journal.write(0, [BEGUN, Played("target 7")]) == []
        yield journal


def sheets(path):
    return [game.scoresheet for game in read_games(path)]


def sheet(*lines):
    return BEGUN.heading + "".join(f"{line}\n" for line in lines)


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def make_newer(path):
    for file in (path / "0.txt", copy_of(path) / "0.txt"):
        file.write_bytes(log.extended(0, file.read_bytes(), log.StoredEvent("", "format", "4")))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_game_can_be_read_while_it_is_being_played(path, journal):
    journal.write(1, [Played("Ada 3"), Played("undo")])
    assert sheets(path) == [sheet("target 7", "Ada 3", "undo")]


def test_the_latest_game_is_carried_on_after_a_restart(path, journal):
    journal.write(1, [BEGUN, Played("target 2")])
    journal.close()
    with closing(Journal(path)) as again:
        assert again.game().scoresheet == sheet("target 2")
        again.write(0, [Played("Ada 1")])
    assert sheets(path) == [sheet("target 7"), sheet("target 2", "Ada 1")]


def test_a_house_rule_adopted_in_play_replaces_the_heading(path, journal):
    journal.write(1, [HeadingChanged("players: Ada, Zoë\nbroke: plays-on"), Played("Ada 3")])
    assert sheets(path) == ["players: Ada, Zoë\nbroke: plays-on\ntarget 7\nAda 3\n"]


def test_reading_changes_no_files(path, journal):
    journal.close()
    before = contents(path.parent)
    assert sheets(path) == [sheet("target 7")]
    assert sheets(path.with_name("absent")) == []
    assert contents(path.parent) == before


@pytest.mark.parametrize("name", ["journal", "journal-copy"])
def test_either_copy_alone_holds_every_event_in_mid_play(path, journal, tmp_path, name):
    alone = shutil.copytree(path.with_name(name), tmp_path / "journal")
    assert (sheets(alone), Store(alone).warnings()) == ([sheet("target 7")], [])


def test_a_file_is_only_added_to(path, journal):
    before = (path / "1.txt").read_bytes(), (path / "1.txt").stat().st_ino
    journal.write(1, [Played("undo"), HeadingChanged("players: Ada, Ben")])
    assert (path / "1.txt").read_bytes().startswith(before[0])
    assert (path / "1.txt").stat().st_ino == before[1]


@pytest.mark.parametrize("text", ["# \u2028\x85\r\x0b", '# ", "line", "\\', "# \ud800", "# مهدی"])
def test_any_text_comes_back(path, journal, text):
    journal.write(1, [Played(text)])
    journal.close()
    assert sheets(path) == [sheet("target 7", text)]


def test_a_full_disk_is_reported_once_and_the_backlog_written_later(path, journal):
    with full_disk():
        first = journal.write(1, [Played("Ada 3")])
        later = journal.write(2, [Played("tired"), BEGUN, Played("target 4")])
    assert [(type(news), news.device) for news in first] == [(DeviceFailed, Device.JOURNAL)]
    assert later == []
    assert journal.game().scoresheet == sheet("target 4")

    assert journal.write(journal.deadline()) == [DeviceReturned(Device.JOURNAL)]
    assert journal.deadline() is None
    assert sheets(path) == [sheet("target 7", "Ada 3", "tired"), sheet("target 4")]


def test_closing_tries_once_more(path, journal):
    with full_disk():
        journal.write(1, [Played("Ada 3")])
    journal.close()
    assert (journal.unsaved, Store(path).warnings()) == ([], [])
    assert sheets(path) == [sheet("target 7", "Ada 3")]


def test_play_that_is_never_saved_is_told_to_readers_at_the_end_and_at_the_next_start(
    path, journal
):
    with full_disk():
        journal.write(1, [Played("Ada 3")])
        assert (sheets(path), Store(path).warnings()) == ([sheet("target 7", "Ada 3")], [])
        with pytest.MonkeyPatch.context() as another_process:
            another_process.delitem(IN_MEMORY, path)
            assert sheets(path) == [sheet("target 7")]
            assert "could not save" in Store(path).warnings()[0]
        journal.close()
    assert [game.scoresheet for game in journal.unsaved] == [sheet("target 7", "Ada 3")]
    for news in ([Notice(LOST_AT_POWER_OFF)], []):
        with closing(Journal(path)) as again:
            assert again.write(0) == news


def test_an_overlay_is_a_failure_to_save(path, monkeypatch):
    monkeypatch.setattr(computer, "forgets_at_power_off", lambda _: True)
    with closing(Journal(path)) as journal:
        [failure] = journal.write(0)
        assert (failure.device, "overlay" in failure.reason) == (Device.JOURNAL, True)
        assert journal.write(60, [BEGUN]) == []
    assert sheets(path) == [sheet()]


def test_games_played_while_the_journal_cannot_be_read_go_after_its_own(path, journal):
    journal.close()
    sound = contents(path.parent)
    make_newer(path)
    with closing(Journal(path, must_play=True)) as again:
        [failure] = again.write(0, [BEGUN, Played("target 2")])
        assert "newer timedisk" in failure.reason
        for file, content in sound.items():
            file.write_bytes(content)
        assert again.write(10, [Played("Ada 1")]) == [DeviceReturned(Device.JOURNAL)]
    assert sheets(path) == [sheet("target 7"), sheet("target 2", "Ada 1")]


def test_a_game_is_withdrawn_even_while_the_disk_is_full(path, journal):
    with full_disk():
        journal.write(1, [Played("tired"), BEGUN, GameWithdrawn(), Played("undo")])
    journal.write(journal.deadline())
    assert sheets(path) == [journal.game().scoresheet] == [sheet("target 7", "tired", "undo")]


def test_a_game_resumes_from_a_disk_that_takes_no_writes(path, journal):
    journal.close()
    with full_disk():
        again = Journal(path)
        [failure] = again.write(0, [Played("Ada 3")])
    assert again.game().scoresheet == sheet("target 7", "Ada 3")
    assert "Cannot save" in failure.reason
    again.write(10)
    again.close()
    assert sheets(path) == [sheet("target 7", "Ada 3")]


def test_play_begins_even_where_no_folder_can_be_made(path):
    path.parent.write_text("in the way")
    with claim(path.parent), closing(Journal(path)) as journal:
        [failure] = journal.write(0, [BEGUN])
        assert isinstance(failure, DeviceFailed)
        path.parent.unlink()
        assert journal.write(10) == [DeviceReturned(Device.JOURNAL)]
    assert sheets(path) == [sheet()]


def test_a_journal_removed_in_mid_game_is_said_and_written_again(path, journal):
    shutil.rmtree(path.parent)
    assert [news.whole for news in journal.write(1, [Played("Ada 3")])] == [False]
    journal.close()
    assert sheets(path) == [sheet("target 7", "Ada 3")]


def test_one_copy_removed_in_mid_game_gets_all_its_games_back(path, journal):
    journal.write(1, [BEGUN] * 3)
    shutil.rmtree(path)
    assert [news.whole for news in journal.write(2, [Played("target 1")])] == [True]
    assert len(contents(path)) == 5
    assert sorted(contents(path).values()) == sorted(contents(copy_of(path)).values())


def test_each_file_that_is_no_log_is_set_aside_and_kept(path, journal):
    journal.close()
    for rubbish in (b"first" * 999, b"second" * 999):
        (path / "1.txt").write_bytes(rubbish)
        with closing(Journal(path)) as again:
            assert [news.whole for news in again.write(0)] == [True]
    kept = sorted(path.parent.glob("journal-damaged-*/journal/1.txt"))
    assert [file.read_bytes() for file in kept] == [b"first" * 999, b"second" * 999]


def test_a_newer_journal_is_refused_and_left_as_it_was(path, journal):
    journal.close()
    make_newer(path)
    before = contents(path.parent)
    for use in (Journal, read_games):
        with pytest.raises(TimediskError, match=r"newer timedisk.*upgrade"):
            use(path)
    assert contents(path.parent) == before


def test_a_second_copy_is_refused_until_the_first_has_gone(tmp_path):
    with (
        claim(tmp_path),
        pytest.raises(TimediskError, match="Another timedisk"),
        claim(tmp_path),
    ):
        pass
    with claim(tmp_path):
        pass
