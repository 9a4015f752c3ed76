"""Past games are taken up, struck out and renamed, and the journal is only added to."""

from contextlib import closing

import pytest

from pi_app.dialogue.table_setup import Presets
from pi_app.journal.journal import Journal
from pi_app.messages.inputs import Device, DeviceFailed
from pi_app.messages.outcomes import Refused
from pi_app.messages.records import GameBegun, Played
from pi_app.messages.requests import (
    BeginGame,
    Calibrate,
    PlayLine,
    RenamePlayer,
    ResumeGame,
    SayStandings,
    StrikeGame,
)
from pi_app.messages.views import View
from pi_app.runtime.history import History
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.past import read_events
from tests.support.harness import FakeHarness
from tests.support.saved_games import read_games

GAMES = (
    "players: Ada, Ben|target 7|Ada 1|Ben 2|Ada 3",
    "players: Ada, Ben|target 7|Ada 1|Ben 2|Ada 7|Ben 5|tired",
    "players: Adda, Cy|target 7|Adda 1|Cy 2|Adda 7|Cy 5|tired",
    "players: Una, Vic|target 4",
    "players: Ben, Cy|target 7|Ben 1|Cy 2|Ben 7|Cy 5|tired",
)


def write_games(path, games=GAMES):
    with closing(Journal(DataFolder(path).journal)) as journal:
        for heading, *lines in (game.split("|") for game in games):
            journal.write(0, [GameBegun(heading), *map(Played, lines)])


def switched_on(path):
    return FakeHarness(path, presets=Presets())


@pytest.fixture
def table(tmp_path):
    write_games(tmp_path)
    stored = set(read_events(DataFolder(tmp_path).journal))
    with switched_on(tmp_path) as table:
        yield table
    assert stored <= set(read_events(table.folder.journal))


def ask(table, *requests):
    """Return why any of them was refused."""
    before = len(table.loop.of(Refused))
    for request in requests:
        table.clock.post(request)
    return " ".join(refusal.why for refusal in table.loop.of(Refused)[before:])


def past(table):
    return History.read(table.folder.journal)


def numbers(table):
    return [game["game"] for game in past(table).listed()]


def test_a_game_with_no_drop_is_not_listed(table):
    assert numbers(table) == [1, 2, 3, 5]
    assert "Una" not in past(table).players


def test_an_old_game_is_taken_up_under_its_number_and_offered_back_after_a_restart(tmp_path):
    write_games(tmp_path)
    with switched_on(tmp_path) as table:
        assert not ask(table, ResumeGame(1), PlayLine("Ben 4"), StrikeGame(5, struck=True))
    with switched_on(tmp_path) as table:
        assert not ask(table, PlayLine("Ada 3"))
        assert table.program.state()["steps"] == {"Ada": 6, "Ben": 4}
        assert numbers(table) == [2, 3, 1]
        assert not ask(table, BeginGame("players: Di, Ed"), PlayLine("target 2"), PlayLine("Di 1"))
        assert numbers(table) == [2, 3, 1, 6]
        assert not ask(table, ResumeGame(1), ResumeGame(6), ResumeGame(1), PlayLine("Ben 1"))
        assert numbers(table) == [2, 3, 6, 1]
        assert read_games(table.folder.journal)[-1].scoresheet.endswith("Ben 4\nAda 3\nBen 1\n")


def test_a_game_that_is_struck_out_counts_for_nothing_until_it_is_put_back(table):
    before = past(table)
    assert not ask(table, StrikeGame(2, struck=True), SayStandings())
    assert "Ben and Adda have each won one game." in table.said
    assert (numbers(table), past(table).fairness.drops) == ([1, 3, 5], before.fairness.drops - 4)
    assert not ask(table, StrikeGame(2, struck=False))
    assert past(table) == before


@pytest.mark.parametrize("restarted", [False, True])
def test_striking_out_the_game_in_hand_takes_it_off_the_table(tmp_path, restarted):
    write_games(tmp_path, GAMES[1::-1])
    with switched_on(tmp_path) as table:
        assert not ask(table, *[PlayLine("Ben 1")] * (not restarted), StrikeGame(2, struck=True))
        table.wait(10)
        assert "This game has been struck out." in table.said
        view = table.loop.of(View)[-1]
        assert (table.program.state(), view.unfinished, view.undo) == ({}, False, "")
    with switched_on(tmp_path) as table:
        table.wait(10)
        assert "unfinished game" not in table.said
        assert not ask(table, StrikeGame(2, struck=False), ResumeGame(2))
        assert table.program.state()["steps"]["Ada"] == 3


def test_an_undo_does_not_go_back_into_a_game_that_is_struck_out(table):
    ask(table, BeginGame("players: Di, Ed"))
    assert table.loop.of(View)[-1].undo == "the new game"
    ask(table, StrikeGame(5, struck=True))
    assert table.loop.of(View)[-1].undo == ""


def test_amending_an_old_game_leaves_play_where_it_was(table):
    ask(table, BeginGame("players: Di, Ed"), StrikeGame(1, struck=True), PlayLine("target 2"))
    *_, latest = read_games(table.folder.journal)
    assert (latest.number, latest.scoresheet.splitlines()[-1]) == (6, "target 2")


def test_two_names_are_merged_and_renamed_again_but_no_scoresheet_changes(table):
    sheets = [game.scoresheet for game in read_games(table.folder.journal)]
    assert not ask(table, RenamePlayer("adda", "Ada"), RenamePlayer("Ada", " Ada\nL "))
    assert past(table).games_won == {"Ada L": 2, "Ben": 1, "Cy": 0}
    ask(table, SayStandings())
    assert "Ada L has won two games." in table.said
    assert [game.scoresheet for game in read_games(table.folder.journal)] == sheets


def test_a_new_name_is_the_marbles_and_the_forms_until_somebody_takes_the_old_one(tmp_path):
    def names(table):
        form = table.loop.of(View)[-1].forms[0]
        return form.names["red"], form.seats[0].name

    adda = BeginGame("players: Adda, Cy\n# marbles: red, blue")
    with switched_on(tmp_path) as table:
        ask(table, adda, PlayLine("target 7"), PlayLine("Adda 1"), RenamePlayer("Adda", "Ada"))
        assert names(table) == ("Ada", "Ada")
    with switched_on(tmp_path) as table:
        assert names(table) == ("Ada", "Ada")
        ask(table, adda)
        assert names(table) == ("Adda", "Adda")


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        (ResumeGame(2), "game 2 is over"),
        (ResumeGame(99), "there is no game 99"),
        (StrikeGame(-1, struck=True), "there is no game -1"),
        (RenamePlayer("Ada", "ben"), "both played in game 1"),
        (RenamePlayer("Zed", "Ada"), "nobody called"),
        (RenamePlayer("Ada", " "), "cannot be written as a name"),
        (RenamePlayer("Ada", "x" * 121), "too long"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(table, asked, why):
    before = list(read_events(table.folder.journal))
    assert why in ask(table, asked)
    assert list(read_events(table.folder.journal)) == before


def test_no_game_is_taken_up_in_the_wizard_or_while_saving_fails(table):
    assert ask(table, Calibrate(), ResumeGame(1))
    assert "cannot be saved" in ask(table, DeviceFailed(Device.JOURNAL, ""), StrikeGame(1, True))
    assert numbers(table) == [1, 2, 3, 5]
