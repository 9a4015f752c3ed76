"""Backups from the page, and back."""

import pytest

from pi_app.backup import last_backup, reading
from pi_app.backup.restoring import restore
from pi_app.backup.saving import save
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.past import write_past
from tests.pi_app.journal.test_journal import full_disk
from tests.pi_app.web.served import Served, eventually
from tests.support.saved_games import read_games


@pytest.fixture
def elsewhere(tmp_path_factory):
    """Another table, whose backup is on a stick."""
    folder = DataFolder(tmp_path_factory.mktemp("elsewhere"))
    write_past(folder.journal, 3)
    folder.settings.write_text("# from elsewhere")
    (folder.path / "timedisk").mkdir()
    folder.zip = save(folder, folder.path / "timedisk" / "table.zip").path
    return folder


def test_a_backup_is_downloaded_in_mid_game_and_its_time_is_noted(table, tmp_path_factory):
    table.draw_the_order()
    phone = table.phone()
    assert phone.get("/api/backup/last").json()["off_card"] is None
    download = phone.get("/api/backup").raise_for_status()
    assert "damaged" not in download.headers["content-disposition"]
    assert phone.get("/api/backup/last").json()["off_card"]["place"] == "download"
    new = DataFolder(tmp_path_factory.mktemp("new"))
    (new.path / "download.zip").write_bytes(download.content)
    restore(new, new.path / "download.zip")
    assert read_games(new.journal)[0].scoresheet.endswith("Ada 1\nBen 2\n")
    table.folder.profile.write_text("{")
    assert "damaged" in phone.get("/api/backup").headers["content-disposition"]


def test_on_a_full_disk_a_phone_pairs_and_gets_the_unsaved_game(tmp_path):
    write_past(DataFolder(tmp_path / "full").journal, 2)
    with full_disk(), Served(tmp_path / "full") as table:
        table.draw_the_order()
        download = table.phone().get("/api/backup").raise_for_status()
    (tmp_path / "download.zip").write_bytes(download.content)
    restore(new := DataFolder(tmp_path / "new"), tmp_path / "download.zip")
    *saved, unsaved = read_games(new.journal)
    assert (len(saved), unsaved.scoresheet.endswith("Ada 1\nBen 2\n")) == (2, True)


def test_a_backup_is_restored_as_the_table_stops(table, elsewhere):
    table.draw_the_order()
    phone, backup = table.phone(), elsewhere.zip.read_bytes()
    played = read_games(table.folder.journal)
    told = phone.post("/api/restore?check", content=backup).json()
    assert (told["games"], told["set_aside"], table.restores) == (3, 1, False)
    assert phone.post("/api/restore", content=backup).json() == told
    eventually(lambda: table.restores)
    table.stop()
    assert read_games(table.folder.journal) == read_games(elsewhere.journal)
    assert table.folder.settings.read_text() == "# from elsewhere"
    assert read_games(DataFolder(table.folder.path / "replaced-1").journal) == played
    assert last_backup.read(table.folder).off_card.place == "restored"
    assert table.pairings.knows(phone.token)


def test_what_cannot_be_restored_is_named_and_play_goes_on(table, elsewhere, monkeypatch):
    phone, backup = table.phone(), elsewhere.zip.read_bytes()

    def refusal(query, content=None):
        answer = phone.post(f"/api/restore?{query}", content=content)
        assert answer.status_code == 409
        return answer.json()["error"]

    for content in (b"", b"a letter", backup[:-30]):
        assert refusal("name=a.zip", content).startswith("a.zip is damaged")
    assert "is gone" in refusal(f"stick={elsewhere.zip}")
    monkeypatch.setattr("firmware.sticks.mounted", lambda: [elsewhere.path])
    [listed] = phone.get("/api/backup/sticks").json()
    assert phone.post(f"/api/restore?check&stick={listed['path']}").json()["games"] == 3
    monkeypatch.setattr(reading, "MOST_MEGABYTES", 0)
    assert "over 0 MB" in refusal("", backup)
    table.draw_the_order()
    assert not table.restores
