from contextlib import closing

import pytest

from firmware.errors import TimediskError
from pi_app.journal import snapshot
from pi_app.journal.journal import Journal
from pi_app.journal.snapshot import Snapshot
from pi_app.journal.store import read_games
from pi_app.messages.records import GameStruck, Played
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.past import write_past


@pytest.fixture
def path(tmp_path):
    write_past(path := DataFolder(tmp_path / "table").journal, 2)
    return path


def test_a_snapshot_is_installed_as_the_same_journal(path, tmp_path):
    other = DataFolder(tmp_path / "other").journal
    Snapshot.read(Snapshot.take(path).content).install(other)
    assert read_games(other) == read_games(path)
    assert set(snapshot.files(other)) == set(other.parent.iterdir())


def test_a_later_snapshot_holds_an_earlier_one(path):
    earlier = Snapshot.take(path)
    with closing(Journal(path)) as journal:
        journal.write(0, [Played("undo"), GameStruck(1, struck=True)])
    later = Snapshot.take(path)
    assert (earlier.games_missing_from(later), later.games_missing_from(earlier)) == ([], [1, 2])
    assert (later.games, later.events) == (2, earlier.events + 2)


def test_a_snapshot_that_is_cut_short_is_refused(path):
    with pytest.raises(TimediskError, match="damaged"):
        Snapshot.read(Snapshot.take(path).content[:-4096])
