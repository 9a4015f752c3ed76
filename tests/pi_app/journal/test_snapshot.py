import io
from contextlib import closing

import pytest

from firmware.errors import TimediskError
from pi_app.journal import snapshot
from pi_app.journal.journal import Journal
from pi_app.journal.snapshot import JournalSnapshot
from pi_app.messages.records import GameBegun, GameStruck, Played
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.past import write_past
from tests.pi_app.journal.test_journal import full_disk
from tests.support.saved_games import read_games


@pytest.fixture
def path(tmp_path):
    write_past(path := DataFolder(tmp_path / "table").journal, 2)
    return path


def test_a_snapshot_is_installed_as_the_same_journal(path, tmp_path):
    other = DataFolder(tmp_path / "other").journal
    JournalSnapshot.read(io.BytesIO(b"".join(JournalSnapshot.take(path).pieces()))).install(other)
    assert read_games(other) == read_games(path)
    assert set(snapshot.files(other)) == set(other.parent.iterdir())


def test_a_later_snapshot_holds_an_earlier_one(path):
    earlier = JournalSnapshot.take(path)
    with closing(Journal(path)) as journal:
        journal.write(0, [Played("undo"), GameStruck(1, struck=True)])
    later = JournalSnapshot.take(path)
    assert (earlier.games_missing_from(later), later.games_missing_from(earlier)) == ([], [1, 2])
    assert (later.games, later.events) == (2, earlier.events + 2)


def test_a_snapshot_on_a_full_disk_has_the_game_that_could_not_be_saved(path, tmp_path):
    with full_disk(), closing(Journal(path)) as journal:
        journal.write(0, [GameBegun("players: Una, Vic")])
        taken = JournalSnapshot.take(path)
    assert (taken.games, taken.warnings) == (3, [])
    taken.install(other := DataFolder(tmp_path / "other").journal)
    assert read_games(other)[-1].scoresheet == "players: Una, Vic\n"


def test_a_snapshot_that_lacks_any_line_is_refused(path):
    lines = b"".join(JournalSnapshot.take(path).pieces()).splitlines(keepends=True)
    for lost in (0, 1, 5, len(lines) - 2, len(lines) - 1):
        with pytest.raises(TimediskError, match="damaged"):
            JournalSnapshot.read(io.BytesIO(b"".join(lines[:lost] + lines[lost + 1 :])))
