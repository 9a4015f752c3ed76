"""A winning call is undone after the table has moved on, and the journal is only added to."""

import random

from pi_app.dialogue.table_setup import Presets
from pi_app.games import registry
from pi_app.journal.log import WITHDRAWN
from pi_app.messages.inputs import Button
from pi_app.messages.requests import Answer, BeginGame, PlayLine, TakeBack
from pi_app.messages.views import View
from pi_app.runtime.history import History
from tests.pi_app.journal.past import read_events
from tests.support.harness import FakeHarness
from tests.support.saved_games import read_games

ADA_WINS = ("target 7", "Ada 1", "Ben 2", *("Ada 7", "Ben 5", "target 7") * 5, "Ada 7", "Ben 5")


def switched_on(path):
    return FakeHarness(path, presets=Presets())


def play(table, *lines):
    for line in lines:
        table.clock.post(PlayLine(line))
        table.wait(20)


def win(table):
    table.clock.post(BeginGame("players: Ada, Ben"))
    play(table, *ADA_WINS)


def undo(table):
    """Hold B and agree, and return what was asked."""
    table.press("B", seconds=2)
    asked = table.loop.of(View)[-1].prompt
    table.press("A")
    table.wait(15)
    return asked


def results(table):
    return [(game["game"], game["winner"]) for game in History.read(table.folder.journal).listed()]


def test_after_the_rematch_has_begun(tmp_path):
    with switched_on(tmp_path) as table:
        win(table)
        table.press("A")
        play(table, "target 3", "Ada 4")
        stored = set(read_events(table.folder.journal))
        assert results(table) == [(1, "Ada"), (2, None)]
        assert "Ada's four" in undo(table)
        assert "target three" in undo(table)
        assert "the rematch" in undo(table)
        assert "Ben's five" in undo(table)
        assert results(table) == [(1, None)]
        assert stored < set(read_events(table.folder.journal))
    with switched_on(tmp_path) as table:
        table.wait(10)
        table.press("A")
        assert table.program.state()["herds"] == {"Ada": 11, "Ben": 1}
        play(table, "Ben 5")
        win(table)
        assert results(table) == [(1, "Ada"), (3, "Ada")]


def test_the_first_undo_after_a_restart_takes_the_winning_drop_back(tmp_path):
    with switched_on(tmp_path) as table:
        win(table)
    with switched_on(tmp_path) as table:
        assert "Ben's five" in undo(table)
        assert results(table) == [(1, None)]
        assert table.program.state()["herds"] == {"Ada": 11, "Ben": 1}
        play(table, "Ben 5")
        assert results(table) == [(1, "Ada")]


def test_after_a_restart_in_the_next_game(tmp_path):
    with switched_on(tmp_path) as table:
        win(table)
        table.clock.post(BeginGame("players: Una, Vic"))
    with switched_on(tmp_path) as table:
        table.wait(10)
        table.press("A")
        assert "the new game" in undo(table)
        assert "Ben's five" in undo(table)
        assert results(table) == [(1, None)]


def test_a_game_that_was_left_unfinished_is_not_gone_back_into(tmp_path):
    with switched_on(tmp_path) as table:
        win(table)
        for players in ("Una, Vic", "Cy, Di"):
            table.clock.post(BeginGame(f"players: {players}"))
        assert table.loop.of(View)[-1].undo == ""


def test_the_journal_follows_any_mix_of_endings_undos_and_restarts(tmp_path):
    chance = random.Random(0)
    requests = [
        *(BeginGame("players: Ada, Ben"), PlayLine("target 7"), PlayLine("tired")),
        *(Answer(Button.A), TakeBack(), TakeBack()),
    ]
    for _ in range(25):
        with switched_on(tmp_path) as table:
            for request in chance.choices(requests, k=12):
                table.clock.post(request)
                if table.program.state() and table.loop.of(View)[-1].game.last_event:
                    saved = read_games(table.folder.journal)[-1].scoresheet
                    assert registry.read(saved).state() == table.program.state()
    assert not History.read(table.folder.journal).unreadable
    assert any(event.text == WITHDRAWN for *_, event in read_events(table.folder.journal))
