"""Backups and footage in Chromium, on `timedisk play` as people run it."""

import socket
import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from pi_app.backup import last_backup
from pi_app.backup.last_backup import Place
from pi_app.backup.saving import save
from pi_app.storage.data_folder import DataFolder
from pi_app.web.pairing import Pairings
from tests.pi_app.journal.past import write_past
from tests.pi_app.web.browsing import expect, link, open_tab, tap
from tests.pi_app.web.test_footage_routes import keep_clips

pytestmark = pytest.mark.long
SMALL_PHONE = (360, 640)
PLAY = [sys.executable, "-c", "from pi_app.cli.app import main; main()", "play", "--camera", "none"]


@pytest.fixture
def playing(tmp_path):
    """Gives a table with one game, its backup from when it had three, and a link that pairs."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = f'language = "en"\nsound.device = "none"\n[web]\nlisten = "loopback"\nport = {port}'
    for name, games in (("old card", 3), ("new card", 1)):
        folder = DataFolder(tmp_path / name)
        write_past(folder.journal, games)
        folder.settings.write_text(settings)
        if games == 3:
            backup = save(folder, tmp_path / "table.zip").path
    command = [*PLAY, "--players", "Ada,Ben", "--game", "1", "--data-dir", folder.path]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as play:
        assert b"The phone page is at" in play.stdout.readline()
        yield folder, backup, f"http://127.0.0.1:{port}/#code={Pairings(folder.pairing).invite()}"
        play.terminate()
        play.communicate()
    assert play.returncode == 0


def test_the_page_tells_the_last_backups_age_and_restores_one(playing, browse):
    folder, backup, address = playing
    page = browse(address, size=SMALL_PHONE)
    open_tab(page, "history")
    expect(page.get_by_text("No backup has been made yet.")).to_be_visible()
    last_backup.note(folder, Place.STICK, datetime.now().astimezone() - timedelta(days=40))
    expect(page.get_by_text("Last backup: 40 days ago")).to_be_visible()

    for file, words in ((folder.settings, "is no timedisk backup"), (backup, "It holds 3 games")):
        tap(page, "Restore a backup")
        with page.expect_file_chooser() as chooser:
            tap(page, "Choose a ZIP file")
        chooser.value.set_files(file)
        expect(page.get_by_text(words)).to_be_visible()
    expect(page.locator(".past summary")).to_have_count(1)
    tap(page, "Restore it")
    expect(page.locator(".past summary")).to_have_count(3)
    expect(page.get_by_text("which this table was restored from")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == SMALL_PHONE[0]


def test_footage_is_watched_and_deleted(table, browse):
    keep_clips(table.folder, 8, "unknown")
    page = browse(link(table), size=SMALL_PHONE)
    open_tab(page, "set-up")
    page.get_by_role("listitem").filter(has_text="Seen: 7. Settled: 8.").get_by_role(
        "button"
    ).click()
    expect(page.get_by_label("Moment in the clip")).to_have_value("7")
    expect(page.get_by_alt_text("The footage of the call")).to_have_js_property("naturalWidth", 64)
    tap(page, "Delete")
    tap(page, "Delete it")
    expect(page.get_by_text("1 clip is kept")).to_be_visible()
    tap(page, "Delete all")
    tap(page, "Delete it")
    expect(page.get_by_text("No footage is kept.")).to_be_visible()
    assert not table.folder.doubts.exists()
