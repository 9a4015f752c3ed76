import json
import os
import shutil
import unicodedata
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from firmware.errors import TimediskError
from pi_app.backup import last_backup, reading
from pi_app.backup.contents import MANIFEST
from pi_app.backup.restoring import restore
from pi_app.backup.saving import save
from pi_app.journal import snapshot
from pi_app.journal.journal import Journal
from pi_app.messages.records import Played
from pi_app.runtime.learned import load_seats
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.lock import claim
from tests.pi_app.backup.tables import files, worth_keeping
from tests.pi_app.journal.test_damage import HARMS, harm, seeds
from tests.pi_app.journal.test_journal import full_disk
from tests.pi_app.test_format_1 import STORED
from tests.support.saved_games import read_games


def members(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(file, contents):
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file


def repack(file, changes):
    pack(file, members(file) | changes)


def manifest(file, **changes):
    return json.dumps(json.loads(members(file)[MANIFEST]) | changes)


def refusal(folder, file):
    before = files(folder.path)
    with pytest.raises(TimediskError) as refused:
        restore(folder, file)
    assert files(folder.path) == before
    return str(refused.value)


def test_a_table_in_play_comes_back_whole_on_another(table, other, tmp_path):
    with claim(table.path), closing(Journal(table.journal)) as journal:
        journal.write(0, [Played("Ada 1")])
        made = save(table, tmp_path / "table.zip").backup
    before = files(other.path)
    _, aside = restore(other, tmp_path / "table.zip")
    assert (made.warnings, files(aside)) == ([], before)
    assert worth_keeping(other) == worth_keeping(table)
    assert last_backup.read(other).off_card.at == made.made
    assert not other.pairing.exists()
    with closing(Journal(other.journal)) as journal:
        assert journal.write(0, [Played("Zoë 2")]) == []


def test_the_first_format_of_backup_is_restored(tmp_path):
    folder = DataFolder(tmp_path / "new card")
    assert restore(folder, STORED.with_name("format-2") / "backup.zip")[1] is None
    assert read_games(folder.journal) == read_games(STORED / DataFolder(STORED).journal.name)
    assert folder.profile.read_bytes() == (STORED / "profile.json").read_bytes()


def test_the_second_format_of_backup_is_restored(tmp_path):
    stored, folder = DataFolder(STORED.with_name("format-3")), DataFolder(tmp_path / "new card")
    restore(folder, stored.path / "backup.zip")
    assert read_games(folder.journal) == read_games(stored.journal) != []
    assert (
        folder.profile.read_bytes() == (STORED.with_name("format-2") / "profile.json").read_bytes()
    )
    assert load_seats(folder.seats) == {"Ada": 1.5}
    assert (folder.kit / "empty.jpg").read_bytes() == b"a picture"


def unpacked(file):
    shutil.unpack_archive(file, folder := file.parent / "Downloads" / "table")
    (folder / ".DS_Store").write_bytes(b"\0")
    return folder


def zipped_by_a_mac(file):
    contents = {"März/": b"", "März/.DS_Store": b"\0"}
    for name, content in members(file).items():
        path = Path("März", unicodedata.normalize("NFD", name).encode().decode("cp437"))
        contents |= {str(path): content, f"__MACOSX/{path.parent}/._{path.name}": b"\0\5\26\7"}
    return pack(file, contents)


def zipped_by_powershell(file):
    contents = members(file).items()
    return pack(file, {f"a/table/{name}".replace("/", "\\"): each for name, each in contents})


@pytest.mark.parametrize(
    "handle",
    [
        unpacked,
        lambda file: unpacked(file).parent,
        zipped_by_a_mac,
        lambda file: unpacked(zipped_by_a_mac(file)),
        zipped_by_powershell,
    ],
)
def test_a_backup_is_restored_as_browsers_and_people_leave_it(table, other, file, handle):
    restore(other, handle(file))
    assert worth_keeping(other) == worth_keeping(table)


def test_an_unpacked_backup_that_is_not_whole_is_refused(other, file):
    folder = unpacked(file)
    journal = folder / snapshot.NAME
    journal.write_bytes(journal.read_bytes()[:-200])
    assert "is damaged" in refusal(other, folder)
    (folder / "profile.json").unlink()
    assert "lacks its profile.json" in refusal(other, folder)
    shutil.copytree(folder, folder.with_name("table 2"))
    assert "several backups" in refusal(other, folder.parent)


class Killed(BaseException):
    pass


class Killer:
    """Lets so many changes to the disk happen, and then none at all, as after a power cut."""

    CHANGES = ("rename", "replace", "mkdir", "rmdir", "unlink", "fsync")

    def __init__(self, patch, changes):
        self.left = changes
        for name in self.CHANGES:
            real = (lambda _handle: None) if name == "fsync" else getattr(os, name)
            patch.setattr(os, name, self._counted(real))

    def _counted(self, change):
        def counted(*arguments, **options):
            self.left -= 1
            if self.left < 0:
                raise Killed
            return change(*arguments, **options)

        return counted


def is_killed(monkeypatch, changes, deed):
    with monkeypatch.context() as patch:
        Killer(patch, changes)
        try:
            deed()
        except Killed:
            return True
    return False


def test_a_restore_that_is_killed_at_any_point_leaves_one_whole_table(
    table, other, file, monkeypatch
):
    old, new, old_files = worth_keeping(other), worth_keeping(table), files(other.path)
    outcomes = []
    for changes in count():
        folder = DataFolder(shutil.copytree(other.path, other.path.with_name(str(changes))))
        if not is_killed(monkeypatch, changes, lambda: restore(folder, file)):  # noqa: B023
            break
        is_killed(monkeypatch, changes % 5, lambda: DataFolder.find(folder.path))  # noqa: B023
        outcomes.append(worth_keeping(DataFolder.find(folder.path)))
        assert outcomes[-1] in (old, new), changes
        assert not list(folder.path.glob(".*")), changes
        if outcomes[-1] == new:
            assert files(folder.path / "replaced-1") == old_files, changes
    assert min(outcomes.count(old), outcomes.count(new)) > 10


def test_restore_waits_for_the_table_to_stop(other, file):
    with claim(other.path):
        assert "Another timedisk" in refusal(other, file)


def test_restore_on_a_full_disk_changes_nothing(other, file):
    with full_disk():
        assert "has room" in refusal(other, file)


def test_a_foreign_file_is_refused(other, file, tmp_path, monkeypatch):
    assert "No such file" in refusal(other, tmp_path / "absent.zip")
    assert f"no {MANIFEST}" in refusal(other, tmp_path)
    for foreign in (STORED / "demo.jpg", shutil.make_archive(tmp_path / "a", "zip", other.path)):
        assert "no timedisk backup" in refusal(other, Path(foreign))
    with monkeypatch.context() as patch:
        patch.setattr(reading, "MOST_MEGABYTES", 0)
        assert "is over 0 MB" in refusal(other, file)
    for name in ("notes.txt", "kit/../settings.toml", "kit/..", "pairing/code.json"):
        repack(file, {name: "", MANIFEST: manifest(file, files=[snapshot.NAME, name])})
        assert "no timedisk backup" in refusal(other, file)


@pytest.mark.parametrize("name", [MANIFEST, "journal.sqlite", "settings.toml", "profile.json"])
def test_a_backup_with_anything_newer_is_refused(other, tmp_path, name):
    file = Path(shutil.copy(STORED.with_name("format-2") / "backup.zip", tmp_path))
    journal = members(file)["journal.sqlite"]
    newer = {
        MANIFEST: manifest(file, version=9, files="of another shape"),
        "journal.sqlite": journal[:60] + (9).to_bytes(4) + journal[64:],  # its user_version
        "settings.toml": "version = 9",
        "profile.json": '{"format": "timedisk profile", "version": 9}',
    }
    repack(file, {name: newer[name]})
    assert "newer timedisk" in refusal(other, file)


@seeds(12, 1000)
def test_a_damaged_backup_is_refused_unless_all_in_it_is_right(table, file, tmp_path, seeds):
    sound = file.read_bytes()
    for seed in seeds:
        file.write_bytes(sound)
        harm(file, seed, [HARMS[0], *HARMS])
        folder = DataFolder(tmp_path / str(seed))
        try:
            restore(folder, file)
        except TimediskError:
            assert any(why in refusal(folder, file) for why in ("is damaged", "lacks its")), seed
            assert not files(folder.path), seed
        else:
            assert worth_keeping(folder) == worth_keeping(table), seed
