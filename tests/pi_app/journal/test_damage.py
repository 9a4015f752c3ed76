"""Flipped bits, cuts and zeroed pages in the stored files lose nothing in silence."""

import os
import random
import shutil
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from pi_app.journal import writer
from pi_app.journal.journal import Journal
from pi_app.journal.store import Store, beside
from pi_app.messages import records
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned, JournalSetAside
from pi_app.messages.records import GameBegun, Played
from pi_app.runtime import past_games
from pi_app.runtime.history import History
from tests.pi_app.journal.past import copy_of, read_events, write_past
from tests.support.saved_games import read_games

GAMES = 8
PAGE = 4096
LONG_HEADING = "players: Ada, Ben\n" + "# A board's worth of heading.\n" * 300


def flip(content, dice, within=None):
    at = dice.randrange(min(within or len(content), len(content)))
    content[at] ^= 1 << dice.randrange(8)


def cut(content, dice):
    del content[dice.choice([0, dice.randrange(len(content)), max(len(content) - PAGE, 0)]) :]


def zero_a_page(content, dice):
    start = dice.randrange(0, len(content), PAGE)
    content[start : start + PAGE] = bytes(len(content[start : start + PAGE]))


HARMS = (flip, partial(flip, within=100), cut, zero_a_page)


def harm(path, seed, harms=HARMS):
    content = bytearray(path.read_bytes())
    harms[seed % len(harms)](content, random.Random(f"{path.name} {seed}"))
    path.write_bytes(content)


def seeds(quick, long):
    return pytest.mark.parametrize(
        "seeds", [range(quick), pytest.param(range(quick, long), marks=pytest.mark.long)], ids=str
    )


def switch_on(path):
    """Return the news of a start, and of the checks that follow it."""
    with closing(Journal(path)) as journal:
        news = journal.write(0)
        while (due := journal.deadline()) and due < 60:
            news += journal.write(due)
    assert all(isinstance(each, JournalSetAside) for each in news), news
    return news


def both_copies(path):
    return [{f.name: f.read_bytes() for f in each.iterdir()} for each in (path, copy_of(path))]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A journal with every kind of event."""
    write_past(path := tmp_path_factory.mktemp("live") / "journal", GAMES)
    with closing(Journal(path)) as journal:
        journal.write(0, [GameBegun(LONG_HEADING), Played("target 7"), Played("Ada 1")])
        journal.write(0, [GameBegun("players: Cy, Di"), records.GameStruck(2, struck=True)])
        journal.write(0, [records.GameResumed(GAMES + 1, ""), records.PlayerRenamed("Ada", "Al")])
    return path


@pytest.fixture
def fresh(tmp_path):
    def fresh(original):
        shutil.rmtree(tmp_path / "table", ignore_errors=True)
        return shutil.copytree(original.parent, tmp_path / "table") / original.name

    return fresh


def some_file(folder, seed):
    return folder / f"{seed % (GAMES + 3)}.txt"


@seeds(8, 200)
@pytest.mark.parametrize("name", ["journal", "journal-copy"])
def test_damage_to_either_copy_loses_nothing(sound, fresh, name, seeds):
    for seed in seeds:
        path = fresh(sound)
        harm(some_file(path.with_name(name), seed), seed)
        assert read_games(path) == read_games(sound), seed
        assert "Nothing is lost" in Store(path).warnings()[0], seed
        assert [news.whole for news in switch_on(path)] == [True], seed
        assert both_copies(path) == both_copies(sound), seed


@seeds(8, 240)
@pytest.mark.parametrize("copy", ["damaged too", "gone"])
def test_with_no_sound_copy_a_loss_is_said_just_when_there_is_one(sound, fresh, copy, seeds):
    truth = read_events(sound)
    for seed in seeds:
        path = fresh(sound)
        harm(some_file(path, seed), seed)
        if copy == "gone":
            shutil.rmtree(copy_of(path))
        else:
            harm(some_file(copy_of(path), seed), seed // 4 + seed * 4)
        [news] = switch_on(path)
        assert news.whole == (read_events(path) == truth), seed
        assert switch_on(path) == [], seed


def test_a_line_lost_from_each_copy_is_made_up_by_the_other(sound, fresh):
    path = fresh(sound)
    for file, start in ((path / "3.txt", 500), (copy_of(path) / "3.txt", 1500)):
        with file.open("r+b") as stored:
            stored.seek(start)
            stored.write(bytes(200))
    [news] = switch_on(path)
    assert (news.whole, both_copies(path)) == (True, both_copies(sound))
    assert bytes(200) in Path(news.kept_as, "journal-copy", "3.txt").read_bytes()


def test_what_follows_an_event_lost_from_both_is_kept_but_does_not_count(sound, fresh):
    path = fresh(sound)
    for file in (path / "9.txt", copy_of(path) / "9.txt"):
        file.write_bytes(file.read_bytes().replace(b"target 7", b"target 8"))
    assert [news.whole for news in switch_on(path)] == [False]
    assert read_games(path)[-1].scoresheet.endswith("does not count.\n# Ada 1\n")


def test_a_long_gap_is_closed_alike_in_both_copies(sound, fresh):
    path = fresh(sound)
    lines = (path / "3.txt").read_bytes().splitlines(keepends=True)
    (path / "3.txt").unlink()
    (copy_of(path) / "3.txt").write_bytes(b"".join(lines[:5] + lines[-3:]))
    assert [news.whole for news in switch_on(path)] == [False]
    first, second = both_copies(path)
    assert (first == second, first["3.txt"].count(b"\n")) == (True, 5 + 1 + 3)


def test_a_line_that_a_power_cut_stopped_is_no_damage(sound, fresh):
    path = fresh(sound)
    with (path / "9.txt").open("ab") as file:
        file.write(b'01234567 9 3 ["2026-')
    assert Store(path).warnings() == switch_on(path) == []
    assert both_copies(path) == both_copies(sound)


@seeds(4, 40)
def test_damage_to_the_size_and_the_results_changes_nothing(sound, fresh, seeds, monkeypatch):
    monkeypatch.setattr(past_games, "WORTH_SAVING", 1)
    truth = History.read(path := fresh(sound))
    for seed in seeds:
        for name in ("size", "results"):
            harm(beside(path, name), seed)
        past_games.results_of.cache_clear()
        assert History.read(path) == truth, seed
        assert switch_on(path) == [], seed


@pytest.mark.parametrize("fate", ["emptied", "deleted", "an older one"])
def test_a_journal_that_looks_sound_but_has_less_is_said_and_made_up(sound, fresh, fate):
    shutil.rmtree(path := fresh(sound))
    if fate != "deleted":
        path.mkdir()
    if fate == "an older one":
        shutil.copy(sound / "1.txt", path)
    assert "damaged" in Store(path).warnings()[0]
    assert [news.whole for news in switch_on(path)] == [True]
    assert both_copies(path) == both_copies(sound)


def test_another_tables_games_in_one_copy_are_not_mixed_in(sound, fresh, tmp_path):
    with closing(Journal(other := tmp_path / "other" / "journal")) as journal:
        journal.write(0, [GameBegun("players: Una, Vic")])
    shutil.copy(other / "1.txt", path := fresh(sound))
    [news] = switch_on(path)
    assert (news.whole, read_games(path)[0].scoresheet) == (False, "players: Una, Vic\n")
    kept = Path(news.kept_as, "journal-copy", "1.txt")
    assert kept.read_bytes() == (sound / "1.txt").read_bytes()


class TestACopyThatFallsBehind:
    @pytest.fixture
    def path(self, tmp_path):
        write_past(path := tmp_path / "journal", 1)
        return path

    def lock_the_copy(self, patch):
        def write_log(file, *rest, write_log=writer.write_log):
            if file.parent.name == "journal-copy":
                raise PermissionError(13, "Permission denied", str(file))
            write_log(file, *rest)

        patch.setattr(writer, "write_log", write_log)

    def test_it_is_a_failure_to_save_until_it_has_caught_up(self, path, monkeypatch):
        with closing(Journal(path)) as journal:
            with monkeypatch.context() as patch:
                self.lock_the_copy(patch)
                [failure] = journal.write(0, [GameBegun("players: Una, Vic")])
            assert isinstance(failure, DeviceFailed)
            assert "journal-copy/2.txt (Permission denied)" in failure.reason
            assert journal.write(journal.deadline()) == [DeviceReturned(Device.JOURNAL)]
        first, second = both_copies(path)
        assert first == second

    @pytest.mark.parametrize("how", ["unwritable", "stale"])
    @pytest.mark.parametrize("fate", ["cut in a line", "cut after a line", "deleted"])
    def test_it_proves_nothing(self, path, monkeypatch, tmp_path, how, fate):
        stale = shutil.copytree(copy_of(path), tmp_path / "stale")
        with monkeypatch.context() as patch, closing(Journal(path)) as journal:
            if how == "unwritable":
                self.lock_the_copy(patch)
            journal.write(0, [GameBegun("players: Una, Vic"), Played("target 7")] * 2)
            journal.close()
        shutil.rmtree(copy_of(path))
        stale.rename(copy_of(path))
        first_line = (path / "3.txt").read_bytes().index(b"\n") + 1
        os.truncate(path / "3.txt", first_line + 9 * (fate == "cut in a line"))
        if fate == "deleted":
            shutil.rmtree(path)
        assert "Some play may be lost" in Store(path).warnings()[0]
        assert [news.whole for news in switch_on(path)] == [False]


@pytest.mark.parametrize("renames", range(3))
def test_a_repair_that_a_power_cut_stops_is_begun_again(sound, fresh, monkeypatch, renames):
    path, left = fresh(sound), iter(range(renames))
    for name in ("3.txt", "4.txt"):
        (path / name).write_bytes(b"rubbish\n")

    def replace(old, new):
        if next(left, None) is None:
            raise SystemExit
        shutil.move(old, new)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        with pytest.raises(SystemExit):
            switch_on(path)
    assert [news.whole for news in switch_on(path)] == [True]
    assert both_copies(path) == both_copies(sound)


def test_damage_to_an_old_game_is_found_soon_after_the_start(sound, fresh, monkeypatch):
    monkeypatch.setattr(writer, "CHECKED_AT_ONCE", 2)
    path = fresh(sound)
    (path / "1.txt").write_bytes((path / "1.txt").read_bytes().replace(b"# 0", b"# 8"))
    long_work = []
    with closing(Journal(path, before_long_work=lambda: long_work.append(True))) as journal:
        assert journal.write(0, [Played("Ben 2")]) == []
        while not (news := journal.write(journal.deadline())):
            assert not long_work
    assert (news[0].whole, long_work) == (True, [True])
    assert (path / "1.txt").read_bytes() == (sound / "1.txt").read_bytes()
    assert read_games(path)[-1].scoresheet.endswith("Ada 1\nBen 2\n")
