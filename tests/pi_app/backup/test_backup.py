"""Making a backup."""

import shutil
import zipfile
from contextlib import closing

import pytest

from firmware.errors import TimediskError
from pi_app.backup import last_backup
from pi_app.backup.contents import may_be_in_backup
from pi_app.backup.last_backup import Place
from pi_app.backup.restoring import restore
from pi_app.backup.saving import save
from pi_app.journal import snapshot
from pi_app.journal.journal import Journal
from pi_app.messages.records import GameStruck
from pi_app.settings import settings_in_force
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.backup.tables import files, games_in, play_a_game, rename_ada
from tests.pi_app.journal.past import stored_files
from tests.pi_app.journal.test_journal import full_disk
from tests.pi_app.test_format_1 import STORED
from tests.support.saved_games import read_games

NOT_BACKED_UP = {
    "phrases": "the voice makes them again",
    "voices": "they are downloaded",
    "pairing": "whoever finds a backup must not get into the page",
    "doubts": "footage leaves the table only when it is asked for",
    "last-backup.json": "a restore writes it",
}


def test_all_that_a_table_stores_is_backed_up_or_left_out_for_a_reason(tmp_path):
    folder = DataFolder(tmp_path)
    names = {path.name for path in vars(folder).values() if path.parent == tmp_path}
    names.remove(folder.journal.name)
    left_out = {
        name
        for name in names
        if not (may_be_in_backup(name) or may_be_in_backup(f"{name}/empty.jpg"))
    }
    assert left_out == set(NOT_BACKED_UP)


def test_its_files_are_dated_when_it_was_made(table, file):
    made = save(table, file).backup.made.timetuple()[:5]
    with zipfile.ZipFile(file) as archive:
        assert {entry.date_time[:5] for entry in archive.infolist()} == {made}


def test_a_backup_takes_the_place_of_one_that_it_holds(table, file):
    before = games_in(file)
    play_a_game(table)
    with closing(Journal(table.journal)) as journal:
        journal.write(0, [GameStruck(1, struck=True)])
    (table.kit / "marble-red.jpg").write_bytes(b"a new marble")
    table.seats.unlink()
    assert save(table, file).only_in_older == []
    assert (list(file.parent.iterdir()), games_in(file)) == ([file], before + 1)


def play_other_games_on_a_new_card(table):
    for path in snapshot.files(table.journal):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for _ in range(30):
        play_a_game(table)


@pytest.mark.parametrize(
    ("mishap", "lost"),
    [
        (lambda table: table.profile.unlink(), "the calibration"),
        (lambda table: table.profile.write_text("{"), "the calibration"),
        (lambda table: shutil.copy(STORED / "demo.json", table.profile), "the calibration"),
        (lambda table: (table.kit / "bead-12.jpg").write_bytes(b""), "the calibration's pictures"),
        (lambda table: table.settings.write_text(""), "the settings"),
        (lambda table: (table.path / "ficlets.toml").unlink(), "the Ficlets board"),
        (play_other_games_on_a_new_card, "2 games"),
    ],
)
def test_a_backup_that_lacks_anything_is_written_beside_the_old_one(table, file, mishap, lost):
    good = file.read_bytes()
    mishap(table)
    for _ in ("once", "and again, which needs no third file"):
        saved = save(table, file)
        assert (saved.path.name, saved.only_in_older) == ("table-2.zip", [lost])
        play_a_game(table)
    assert file.read_bytes() == good
    assert games_in(saved.path) == len(read_games(table.journal)) - 1


def test_a_backup_with_a_name_that_the_table_has_lost_is_kept(table, file):
    before = save(table, file.with_stem("before")).path
    rename_ada(table)
    assert save(table, file).path == file
    restore(table, before)
    assert save(table, file).only_in_older == ["the players' names or the games' dates"]


def test_the_file_beside_it_is_not_replaced_with_less_either(table, file):
    table.profile.unlink()
    save(table, file)
    file.with_stem("table-3").write_text("somebody's notes")
    before = files(file.parent)
    table.settings.unlink()
    assert save(table, file).path.name == "table-4.zip"
    assert before.items() < files(file.parent).items()


def test_a_backup_that_cannot_be_made_changes_nothing(table, file, tmp_path):
    before = files(tmp_path)
    with pytest.raises(TimediskError, match="nothing to back up"):
        save(DataFolder(tmp_path / "new"), tmp_path / "new.zip")
    with pytest.raises(TimediskError, match="is there already"):
        save(table, table.profile)
    with pytest.raises(TimediskError, match="is a folder"):
        save(table, file.parent)
    with pytest.raises(TimediskError, match="mount the disk"):
        save(table, tmp_path / "stick" / "table.zip")
    with full_disk(), pytest.raises(TimediskError, match="room"):
        save(table, file)
    assert files(tmp_path) == before
    assert not (tmp_path / "stick").exists()


def test_damage_at_the_table_is_said_and_the_rest_is_saved(table, other, tmp_path):
    play_a_game(table)
    games = read_games(table.journal)
    harmed = stored_files(table.journal)[-1]
    harmed.write_bytes(bytes(100) + harmed.read_bytes()[100:])
    table.profile.write_text("{")
    journal, profile = save(table, tmp_path / "table.zip").backup.warnings
    assert ("damaged" in journal, "left out" in profile) == (True, True)
    restore(other, tmp_path / "table.zip")
    assert read_games(other.journal) == games


@pytest.mark.parametrize(("added", "is_kept"), [("brightnes = 1", True), ("[ring", False)])
def test_the_settings_that_the_table_runs_on_are_saved(table, other, file, added, is_kept):
    sound = table.settings.read_text()
    settings_in_force(table.settings)
    table.settings.write_text(f"{sound}\n{added}")
    saved = save(table, file)
    restore(other, saved.path)
    assert other.settings.read_text() == (table.settings.read_text() if is_kept else sound)
    assert bool(saved.backup.warnings) is not is_kept


def test_a_backup_on_the_tables_own_card_does_not_pass_for_one_off_it(table, file):
    made = last_backup.read(table).on_card.at
    assert last_backup.read(table).off_card is None
    last_backup.note(table, Place.STICK, made)
    assert last_backup.read(table).on_card is None
    save(table, file)
    last = last_backup.read(table)
    assert (last.on_card.place, last.off_card.place) == (Place.CARD, Place.STICK)
