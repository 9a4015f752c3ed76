"""The family's own sounds in a backup."""

import os
import zipfile

import pytest

from pi_app.backup import stick
from pi_app.backup.contents import Backup
from pi_app.backup.restoring import restore
from pi_app.backup.saving import save
from tests.pi_app.backup.tables import files, play_a_game


@pytest.fixture
def table(table):
    table.sounds.mkdir()
    (table.sounds / "fiver Zoë.m4a").write_bytes(b"a groan")
    (table.sounds / "spill.mp3").write_bytes(b"a laugh")
    return table


@pytest.mark.parametrize("unpacked", [False, True])
def test_they_come_back_and_those_that_they_replace_are_set_aside(table, file, other, unpacked):
    other.sounds.mkdir()
    (other.sounds / "game won.wav").write_bytes(b"a cheer")
    if unpacked:
        with zipfile.ZipFile(file) as archive:
            archive.extractall(file := file.with_suffix(""))
    _, aside = restore(other, file)
    assert files(other.sounds) == files(table.sounds)
    assert files(aside / "sounds") == {"game won.wav": b"a cheer"}


def test_a_backup_with_a_sound_that_the_table_has_lost_is_not_replaced(table, file):
    (table.sounds / "round won.ogg").write_bytes(b"a whistle")
    assert save(table, file).path == file
    before = file.read_bytes()
    (table.sounds / "spill.mp3").unlink()
    assert save(table, file).only_in_older == ["the sounds"]
    assert file.read_bytes() == before


def test_nor_is_it_deleted_from_a_stick(table, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    stick.add(Backup.of(table), folder)
    [first] = folder.iterdir()
    (table.sounds / "spill.mp3").unlink()
    for _ in range(stick.KEPT + 1):
        play_a_game(table)
        stick.add(Backup.of(table), folder)
    assert first.exists()
    assert len([*folder.iterdir()]) == stick.KEPT + 1


def test_odd_names_are_kept_and_a_film_is_left_out(table, other, tmp_path):
    for name in ("spill 12:30.mp3", "spill 12_30.mp3", os.fsdecode(b"fiver J\xfcrgen.mp3")):
        (table.sounds / name).write_bytes(os.fsencode(name))
    kept = sorted(files(table.sounds).values())
    with (table.sounds / "fiver.mov").open("wb") as film:
        film.truncate(2_000_000_000)
    saved = save(table, tmp_path / "table.zip")
    [warning] = saved.backup.warnings
    assert "fiver.mov was left out" in warning
    restore(other, saved.path)
    assert sorted(files(other.sounds).values()) == kept
