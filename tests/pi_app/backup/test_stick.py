import shutil

import pytest

from firmware import sticks
from pi_app.backup import last_backup, stick
from pi_app.backup.contents import Backup
from pi_app.backup.last_backup import Place
from pi_app.backup.restoring import restore
from pi_app.messages.inputs import Tick
from pi_app.messages.requests import PlayLine
from pi_app.runtime import stick_keeper
from pi_app.runtime.stick_keeper import BACKED_UP, FAILED, StickKeeper
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.backup.tables import files, games_in, play_a_game, rename_ada, worth_keeping
from tests.pi_app.backup.test_restoring import is_killed
from tests.pi_app.journal.test_journal import full_disk
from tests.support.harness import FakeHarness


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "sda1" / "timedisk").mkdir(parents=True)
    return folder


def play_and_back_up(table, folder, games):
    for _ in range(games):
        play_a_game(table)
        assert stick.add(Backup.of(table), folder)


def games_on(folder):
    return [games_in(path) for path in sorted(folder.glob("timedisk-*.zip"))]


def test_the_last_five_are_kept_and_other_files_are_left_alone(table, folder):
    (folder / "mine.zip").write_text("not the table's")
    play_and_back_up(table, folder, 3)
    table.settings.write_text("language = 'de'")
    play_and_back_up(table, folder, 5)
    assert not stick.add(Backup.of(table), folder)
    assert games_on(folder) == [6, 7, 8, 9, 10]
    assert max(folder.iterdir()).name == f"timedisk-0008-{Backup.of(table).made.date()}.zip"
    assert (folder / "mine.zip").exists()


@pytest.mark.parametrize("mishap", ["a new card", "the calibration is lost"])
def test_a_backup_that_holds_what_the_table_has_lost_stays_for_good(table, other, folder, mishap):
    play_and_back_up(table, folder, 1)
    good = files(folder)
    table.profile.unlink()
    play_and_back_up(other if mishap == "a new card" else table, folder, 7)
    assert good.items() < files(folder).items()
    assert len(files(folder)) == 1 + stick.KEPT


def test_a_new_name_is_worth_a_backup(table, folder):
    play_and_back_up(table, folder, 1)
    rename_ada(table)
    assert stick.add(Backup.of(table), folder)


def test_a_stick_that_is_pulled_at_any_point_has_whole_backups(table, folder, monkeypatch):
    play_and_back_up(table, folder, 5)
    play_a_game(table)
    backup, changes = Backup.of(table), 0
    while is_killed(monkeypatch, changes, lambda: stick.add(backup, folder)):
        assert games_on(folder)[:5] in ([3, 4, 5, 6, 7], [4, 5, 6, 7, 8])
        changes += 1
    assert (changes > 2, games_on(folder)[-1], list(folder.glob(".*"))) == (True, 8, [])
    shutil.rmtree(folder.parent)
    with pytest.raises(FileNotFoundError):
        stick.add(backup, folder)
    assert not folder.parent.exists()


def test_a_game_is_on_the_stick_a_second_after_its_end(tmp_path, folder):
    keeper = StickKeeper(DataFolder(tmp_path / "table"), lambda: [folder.parent])
    with FakeHarness(tmp_path / "table", listeners=[keeper]) as evening:
        evening.wait(stick_keeper.START_S)
        evening.draw_the_order()
        before = files(folder)
        evening.wait(30)
        assert files(folder) == before
        evening.clock.post(PlayLine("tired"))
        evening.wait(1)
        assert evening.program.state()["phase"] == "over"
        restore(new_card := DataFolder(tmp_path / "new"), max(folder.iterdir()))
        assert worth_keeping(new_card)[0] == worth_keeping(evening.folder)[0]
    assert last_backup.read(evening.folder).off_card.place is Place.STICK


def test_whoever_puts_a_stick_in_hears_how_it_went(table, folder, tmp_path):
    (foreign := tmp_path / "sdb1").mkdir()
    disks = []
    keeper = StickKeeper(table, lambda: disks)

    def said_with(*mounted):
        disks[:] = mounted
        return [notice.text for notice in keeper.step(keeper.deadline(), Tick())]

    assert said_with(foreign) == []
    with full_disk():
        assert said_with(foreign, folder.parent) == [FAILED]
    assert last_backup.read(table).off_card is None
    assert said_with() == []
    assert said_with(folder.parent) == [BACKED_UP]
    assert said_with(folder.parent) == []
    assert (games_on(folder), list(foreign.iterdir())) == ([2], [])


def test_disks_are_found_where_systems_mount_them(tmp_path, monkeypatch):
    disks = [tmp_path / each for each in ("media/timedisk/sda1", "run/media/ada/STICK", "mnt")]
    for path in (*disks, tmp_path / "media/timedisk/sdb1", disks[-1] / "deeper"):
        path.mkdir(parents=True)
    monkeypatch.setenv("TIMEDISK_TEST_ROOT", str(tmp_path))
    monkeypatch.setattr("os.path.ismount", disks.__contains__)
    assert sticks.mounted() == disks
