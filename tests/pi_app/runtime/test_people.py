"""A person is the same whatever they are called, at the table and in the history."""

import random

import pytest

from firmware.errors import TimediskError
from pi_app.games import registry
from pi_app.messages.cues import Say
from pi_app.messages.inputs import Button
from pi_app.messages.requests import (
    Answer,
    BeginGame,
    PlayLine,
    RenamePlayer,
    ResumeGame,
    SetLanguage,
    SpellName,
    StrikeGame,
    TakeBack,
    UndoMerge,
)
from pi_app.messages.views import SeatChoice, View
from pi_app.runtime.history import History
from pi_app.web import spreadsheet
from tests.pi_app.runtime.test_amendments import GAMES, ask, past, switched_on, write_games
from tests.support.harness import FakeHarness
from tests.support.saved_games import read_games

FIRST_ROUND = ("target 7", "Ann 1", "Ben 2", "Ann 7", "Ben 5")
FICLETS = "game: ficlets\nowner: Ann\ndice: table"


def play(table, *lines):
    return ask(table, *map(PlayLine, lines))


def games_played(table):
    return {name: counts["games"] for name, counts in past(table).players.items()}


def seated(table):
    return [seat.name for seat in table.loop.of(View)[-1].game.seats]


@pytest.fixture
def table(tmp_path):
    with switched_on(tmp_path) as table:
        assert not ask(table, BeginGame("players: Ann, Ben")) + play(table, *FIRST_ROUND)
        yield table


def spoken(table):
    return " ".join(say.spoken or say.text for say in table.loop.of(Say))


def test_a_spelling_is_spoken_but_not_shown_and_outlasts_a_restart(tmp_path):
    with switched_on(tmp_path) as table:
        assert not ask(table, BeginGame("players: Ann, Ben")) + play(table, *FIRST_ROUND)
        assert not ask(table, SpellName("ann", "Ahn"))
        assert "I will say Ahn." in spoken(table)
        assert seated(table) == ["Ann", "Ben"]
    with switched_on(tmp_path) as table:
        table.wait(10)
        assert "of Ahn and Ben." in spoken(table)


@pytest.mark.parametrize(
    ("request_", "said"), [(SpellName("Ann", ""), "Ann"), (RenamePlayer("Ann", "Cy"), "Cy")]
)
def test_an_empty_spelling_or_a_new_name_takes_the_spelling_away(table, request_, said):
    assert not ask(table, SpellName("Ann", "Ahn"), request_) + play(table, "tired")
    table.wait(30)
    assert f"{said} wins the game." in spoken(table)


@pytest.mark.parametrize("spelling", ["❤️", "李", "a" * 41])
def test_a_spelling_that_no_voice_can_say_is_refused(table, spelling):
    assert "ordinary letters" in ask(table, SpellName("Ann", spelling))


def test_a_rename_reaches_the_game_under_way(table):
    assert not ask(table, RenamePlayer("Ann", "Cy"))
    assert table.program.state()["herds"] == {"Cy": 7, "Ben": 5}
    assert seated(table) == ["Cy", "Ben"]
    assert "Cy" in play(table, "Cy joins")
    assert not play(table, "tired")
    table.wait(30)
    assert "Cy wins" in table.said
    assert (games_played(table), past(table).games_won["Cy"]) == ({"Cy": 1, "Ben": 1}, 1)
    assert "Ann" not in read_games(table.folder.journal)[-1].scoresheet


def test_a_newcomer_with_the_old_name_is_another_person(table):
    assert not ask(table, RenamePlayer("Ann", "Cy")) + play(table, "Ann joins")
    assert not ask(table, RenamePlayer("Ann", "Di"), RenamePlayer("Cy", "Ann"))
    assert seated(table) == ["Ann", "Ben", "Di"]
    assert {name: own["drops"] for name, own in past(table).players.items()} == {
        "Ann": 2,
        "Ben": 2,
        "Di": 0,
    }


@pytest.mark.parametrize("when", range(3))
def test_a_rematch_is_of_the_same_people(table, when):
    steps = [PlayLine("tired"), Answer(Button.A)]
    steps.insert(when, RenamePlayer("Ann", "Cy"))
    assert not ask(table, *steps) + play(table, "target 3", "Cy 4")
    assert games_played(table) == {"Cy": 2, "Ben": 2}
    assert b"Ann" not in spreadsheet.games(past(table)) + spreadsheet.players(past(table))
    assert not ask(table, *[TakeBack()] * 4) + play(table, "target 2", "Cy 1")
    assert games_played(table) == {"Cy": 1, "Ben": 1}
    assert not past(table).unreadable


def test_a_rematch_keeps_a_new_name_when_the_game_before_is_struck_out(table):
    ask(table, PlayLine("tired"), Answer(Button.A), RenamePlayer("Ann", "Cy"))
    assert not ask(table, StrikeGame(1, struck=True))
    assert seated(table) == ["Cy", "Ben"]


def test_two_people_swap_names(tmp_path):
    write_games(tmp_path, [GAMES[1]])
    with switched_on(tmp_path) as table:
        swap = (("Ben", "X"), ("Ada", "Ben"), ("X", "Ada"))
        assert not ask(table, *(RenamePlayer(*names) for names in swap), TakeBack())
        assert table.program.state()["herds"] == {"Ben": 7, "Ada": 5}
        assert past(table).players["Ben"]["rounds won"] == 1


def test_a_game_that_is_offered_back_or_taken_up_has_the_new_name(tmp_path):
    write_games(tmp_path, [GAMES[0], GAMES[0]])
    with switched_on(tmp_path) as table:
        assert not ask(table, RenamePlayer("Ben", "Bo"))
        assert seated(table) == ["Ada", "Bo"]
    with switched_on(tmp_path) as table:
        assert "unfinished game, of Ada and Bo" in table.said
        assert not ask(table, PlayLine("Bo 1"), ResumeGame(1), PlayLine("Bo 2"))
        assert past(table).players["Bo"]["drops"] == 4


def test_a_merge_is_undone_even_after_more_games_and_a_restart(tmp_path):
    write_games(tmp_path)
    with switched_on(tmp_path) as table:
        before = past(table).players
        assert not ask(table, RenamePlayer("Adda", "Ada"), RenamePlayer("Ada", "Al"))
        assert not ask(table, BeginGame("players: Al, Di")) + play(table, "target 2", "Al 1")
        assert games_played(table)["Al"] == 4
    with switched_on(tmp_path) as table:
        [(identity, *names)] = past(table).merged
        assert names == ["Adda", "Al"]
        assert not ask(table, UndoMerge(identity))
        assert (past(table).players["Adda"], games_played(table)["Al"]) == (before["Adda"], 3)
        assert "no such merge" in ask(table, UndoMerge(identity))


def test_the_game_under_way_follows_a_merge_and_its_undoing(tmp_path):
    write_games(tmp_path, [GAMES[1], "players: Adda, Cy|target 7|Adda 1"])
    with switched_on(tmp_path) as table:
        assert not ask(table, PlayLine("Cy 2"), RenamePlayer("Adda", "ada"), PlayLine("Ada 3"))
        assert not ask(table, UndoMerge("Adda"))
        assert seated(table) == ["Adda", "Cy"]
        assert past(table).players["Adda"]["drops"] == 2


def test_a_merge_is_not_undone_onto_somebody_elses_name(tmp_path):
    write_games(tmp_path)
    with switched_on(tmp_path) as table:
        ask(table, RenamePlayer("Adda", "Ada"), RenamePlayer("Cy", "Adda"))
        assert "somebody else is called" in ask(table, UndoMerge("Adda"))


def test_no_name_changes_while_a_drop_is_in_question(tmp_path):
    with FakeHarness(tmp_path) as table:
        table.draw_the_order()
        table.drop(7, 8)
        assert "answer that first" in ask(table, RenamePlayer("Ada", "Al"))


@pytest.mark.parametrize(
    "name",
    ["Ann #2", "A;B", "target", "Undo", "x" * 121, "علی\u200cمحمد", "👩\u200d🦰", "O'Neil, Jo"],
)
def test_a_rename_and_both_games_take_the_same_names(table, name):
    def refusal(game):
        try:
            game.heading([SeatChoice(name, "red"), SeatChoice("Ben", "blue")], {})
        except TimediskError as error:
            return str(error)
        return ""

    assert set(map(refusal, registry.GAMES)) == {ask(table, RenamePlayer("Ann", name))}


def test_a_player_who_left_has_a_row(tmp_path):
    write_games(tmp_path, ["|".join(["players: Ann, Ben", *FIRST_ROUND, "Cy joins", "Ben leaves"])])
    rows = spreadsheet.games(History.read(tmp_path / "journal")).decode().splitlines()
    assert [row.split(",")[-3] for row in rows[1:]] == ['"Ann"', '"Cy"', '"Ben"']
    assert rows[-1].endswith(",0,0")


def test_the_companion_and_time_are_nobody(tmp_path):
    write_games(tmp_path, [f"{FICLETS}|owner rolls 1", "players: Ann|target 7|Ann 1"])
    with switched_on(tmp_path) as table:
        assert games_played(table) == {"Ann": 2}
        assert [game["players"] for game in past(table).listed()] == [("Ann",), ("Ann",)]
        assert "nobody called" in ask(table, RenamePlayer("Companion", "Bo"))
        assert "game 1" in ask(table, RenamePlayer("Ann", "companion"))
        assert not ask(table, ResumeGame(1), RenamePlayer("Ann", "Cy"))
        assert "owner: Cy\n" in read_games(table.folder.journal)[-1].scoresheet


def test_red_is_not_called_rot_beside_somebody_who_is(tmp_path):
    with switched_on(tmp_path) as table:
        ask(table, SetLanguage("de"), BeginGame("players: Red, Rot"))
        for line in ("target 7", "Red 1", "Rot 2"):
            play(table, line)
            table.wait(15)
        assert ("Red, eins" in table.said, "Rot, zwei" in table.said) == (True, True)
        assert "Red" in table.loop.of(View)[-1].prompt + table.loop.of(View)[-1].game.last_event


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 40))]
)
def test_any_mix_of_renames_merges_games_and_restarts_keeps_each_drop_with_one_person(
    tmp_path, seed
):
    chance, names = random.Random(seed), ["Ann", "Ben", "Cy", "Di", "Ed"]
    for _ in range(6):
        with switched_on(tmp_path) as table:
            for _ in range(25):
                one, other = chance.sample(names, 2)
                before, state = past(table), table.program.state()
                moves = (f"{state.get('to_play')} {chance.choice([1, 2, 5])}", "target 7")
                request = chance.choice(
                    [
                        *map(PlayLine, (*moves, *moves, "tired", f"{one} joins", f"{one} leaves")),
                        *(BeginGame(f"players: {one}, {other}"), Answer(Button.A), TakeBack()),
                        *(ResumeGame(chance.randint(1, 9)), *[RenamePlayer(one, other)] * 3),
                        StrikeGame(chance.randint(1, 9), struck=chance.random() < 0.5),
                        *(UndoMerge(identity) for identity, *_ in before.merged),
                    ]
                )
                refused, after = ask(table, request), past(table)
                if isinstance(request, RenamePlayer) and not refused:
                    expected = {name: own["drops"] for name, own in before.players.items()}
                    if one in expected:
                        expected[other] = expected.get(other, 0) + expected.pop(one)
                    assert {name: own["drops"] for name, own in after.players.items()} == expected
                assert not after.unreadable
                assert all(len({*s.players}) == len(s.players) for _, s in after.games)
                if table.program.state() and table.loop.of(View)[-1].game.last_event:
                    saved = read_games(table.folder.journal)[-1]
                    assert registry.read(saved.scoresheet).state() == table.program.state()
                    if after.games and after.games[-1].saved.number == saved.number:
                        assert set(seated(table)) <= set(after.games[-1].summary.players)
