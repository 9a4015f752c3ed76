"""The kept results give what a replay would, and old games are not replayed again."""

from contextlib import closing

import pytest

from pi_app.arbiter.words import STANDINGS_UNREADABLE
from pi_app.journal.journal import Journal
from pi_app.journal.store import Store, beside
from pi_app.messages.records import GameBegun, GameResumed, GameStruck, Played, PlayersMerged
from pi_app.messages.requests import RenamePlayer, SayStandings
from pi_app.runtime import history_keeper, past_games
from pi_app.runtime.history import History
from pi_app.runtime.past_games import results_of
from tests.pi_app.journal.test_journal import full_disk
from tests.pi_app.runtime.test_amendments import GAMES, ask, switched_on, write_games


@pytest.fixture
def path(tmp_path):
    write_games(tmp_path, [*GAMES * 4, "game: chess|e4", *GAMES])
    return tmp_path / "journal"


@pytest.fixture
def games_read(monkeypatch):
    numbers, read = set(), Store.game
    monkeypatch.setattr(Store, "game", lambda self, n: numbers.add(n) or read(self, n))
    return numbers


def test_the_games_and_the_totals_follow_every_change(path):
    changes = (
        [Played("undo")],
        [GameStruck(2, struck=True), GameStruck(17, struck=True)],
        [PlayersMerged("Adda", "ada")],
        [GameResumed(1, ""), Played("Ben 7")],
        [GameBegun("players: ADA, Ben"), Played("target 7"), Played("ADA 1")],
    )
    History.read(path)
    for records in changes:
        with closing(Journal(path)) as journal:
            journal.write(0, records)
        remembered = History.read(path)
        results_of.cache_clear()
        from_the_file = History.read(path)
        results_of.cache_clear()
        beside(path, "results").unlink()
        assert remembered == from_the_file == (whole := History.read(path))
    assert [game.saved.number for game in whole.games[-2:]] == [1, 27]
    assert list(whole.players) == ["ADA", "Cy", "Ben"]


def test_a_start_and_the_page_replay_only_the_latest_games(path, games_read):
    History.read(path)
    results_of.cache_clear()
    games_read.clear()
    with closing(Journal(path)) as journal:
        journal.write(0, [Played("undo")])
    assert len(History.read(path).games) == 20
    assert games_read == {25, 26}


def test_an_upgrade_renews_the_results(path, games_read, monkeypatch):
    History.read(path)
    results_of.cache_clear()
    games_read.clear()
    monkeypatch.setattr(past_games, "__version__", "99")
    History.read(path)
    assert len(games_read) == 26


def test_a_full_disk_gives_the_same_history(path):
    with full_disk():
        uncached = History.read(path)
    results_of.cache_clear()
    assert uncached == History.read(path)


def test_the_table_replays_old_games_by_itself_and_never_waits_for_them(path, monkeypatch):
    monkeypatch.setattr(history_keeper, "WORTH_SAVING", 2)
    with switched_on(path.parent) as table:
        table.clock.post(SayStandings())
        assert STANDINGS_UNREADABLE in table.said
        assert "still being read" in ask(table, RenamePlayer("Ada", "Al"))
        table.wait(history_keeper.START_S + 7 * history_keeper.REST_S)
        table.clock.post(SayStandings())
        assert "have each won five games" in table.said
    assert beside(path, "results").exists()
