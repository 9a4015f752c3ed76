"""Each rule and ruling, as a scoresheet. Lines are separated by `|`."""

import json
from pathlib import Path

import pytest

from pi_app.games import registry
from pi_app.games.protocol import RuleError
from pi_app.games.sheets import SheetError, load

EXAMPLES = Path(__file__).parents[5] / "shared" / "rules" / "examples"

# Una plays first, then Vic, then Wen.
TWO = "players: Una, Vic|target 8|Una 1|Vic 2"
THREE = "players: Una, Vic, Wen|target 8|Una 1|Vic 2|Wen 3"
SIX = "players: A, B, C, D, E, F|{}|target 1|A 1|B 2|C 3|D 4|E 5|F 6"
# A wins one round, and A and B one each from there: C, D, E and F are broke.
A_WINS = "A 1|B 9|C 9|D 9|E 9|F 9"
FOUR_BROKE = f"{SIX}|{A_WINS}|target 1|A 9|B 1|C 9|D 9|E 9|F 9"
UNA_WINS = "Una 8|Vic 9"
UNA_TAKES_ALL = f"target 8|Una 1|Vic 2|{UNA_WINS}" + f"|target 8|{UNA_WINS}" * 5


def state(sheet):
    return registry.read(sheet.replace("|", "\n")).state()


def assert_state(sheet, **expected):
    found = state(sheet)
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize(("names", "share"), [("a,b", 6), ("a,b,c", 4), ("a,b,c,d", 3)])
def test_beasts_are_shared_equally(names, share):
    assert_state(f"players: {names}", phase="target", herds=dict.fromkeys(names[::2], share))


def test_a_lone_player_faces_time():
    assert_state("players: Una", herds={"Una": 6, "Time": 6})


def test_a_sheet_may_have_time_drop_when_it_would_stand():
    assert_state("players: Una|target 9|Una 2|Time 1|Time 6|Una 1|Time 2", to_play="Una")


@pytest.mark.parametrize(("spool", "steps"), [(1, 11), (6, 6), (11, 1), (12, 12)])
def test_clockwise_spools_count_back_from_twelve(spool, steps):
    start = f"players: Una, Vic|numbering: clockwise|target {spool}|Una 1|Vic 2|Una {steps}"
    assert_state(f"{start}|Vic 5", round_winners=["Una"])
    assert_state(f"{start}|Vic sloppy", to_play="Vic", may_stand=False)


class TestOrder:
    def test_the_lowest_goes_first_and_a_five_does_no_harm(self):
        assert_state("players: Una, Vic|target 8|Una 6|Vic 5", phase="turn", to_play="Vic")

    def test_a_spill_or_sloppy_drop_is_dropped_again(self):
        sheet = "players: Una, Vic|target 8|Una spill|Una sloppy"
        assert_state(sheet, phase="order", to_play="Una", steps={}, may_stand=False)

    def test_tied_players_drop_only_for_their_own_places(self):
        sheet = "players: Una, Vic, Wen|target 8|Una 9|Vic 4|Wen 9|Una 2|Wen 1"
        assert_state(sheet, to_play="Vic")
        assert_state(f"{sheet}|Vic 1", to_play="Wen")

    def test_the_lowest_tie_is_settled_fully_first(self):
        sheet = "players: A, B, C, D, E, F|target 8|A 7|B 3|C 3|D 7|E 3|F 9|B 6|C 2|E 6"
        assert_state(sheet, phase="order", to_play="B")
        assert_state(f"{sheet}|B 2|E 1", phase="order", to_play="A")

    def test_every_round_starts_from_the_first_player(self):
        assert_state(f"{TWO}|Una 1|Vic 2|Una 9|target 3", phase="turn", to_play="Una")

    def test_the_house_rule_draws_it_every_round_among_those_who_play(self):
        redraw = "target 1|A 1|B 2|C 3|D 4|E 5|F 6|A 9|B 1|C 9|D 9|E 9|F 9"
        sheet = f"{SIX.format('order: each-round')}|{A_WINS}|{redraw}|target 4|A 7"
        assert_state(sheet, phase="order", to_play="B")
        assert_state(f"{sheet}|B 3", phase="turn", to_play="B")

    def test_a_player_who_sat_out_has_kept_their_place(self):
        sheet = FOUR_BROKE.format("game: 2") + "|target 1|A 1|B 9|tired|toss lost|target 9"
        assert_state(sheet, to_play="B", steps=dict.fromkeys("BCDEF", 0))
        assert_state(f"{sheet}|B 1", to_play="C")


class TestTurns:
    def test_a_fiver_is_fatal_even_five_from_the_target(self):
        assert_state(f"{THREE}|Una 3|Vic 1|Wen 2|Una 5", steps={"Una": None, "Vic": 1, "Wen": 2})

    def test_the_fifth_spool_is_safe_by_other_numbers(self):
        assert_state(f"{TWO}|Una 2|Vic 1|Una 3", steps={"Una": 5, "Vic": 1})

    def test_an_out_players_marble_is_not_swapped(self):
        sheet = f"{THREE}|Una 3|Vic 1|Wen 2|Una 9|Vic 2"
        assert_state(sheet, steps={"Una": None, "Vic": 3, "Wen": 2})

    def test_a_marble_landed_on_goes_to_where_the_mover_was(self):
        assert_state(f"{TWO}|Una 2|Vic 6|Una 4", steps={"Una": 6, "Vic": 2})

    def test_even_from_the_target_to_the_start_and_it_plays_again(self):
        assert_state(f"{TWO}|Una 8|Vic 8", steps={"Una": 0, "Vic": 8}, to_play="Una")

    def test_whoever_is_out_or_on_the_target_is_passed_over(self):
        assert_state(f"{THREE}|Una 8|Vic 9|Wen 1", to_play="Wen")

    def test_a_spill_loses_the_turn(self):
        assert_state(f"{TWO}|Una spill", steps={"Una": 0, "Vic": 0}, to_play="Vic")


class TestStanding:
    def test_not_before_dropping_a_number(self):
        assert_state(f"{TWO}|Una spill|Vic 1", may_stand=False)

    def test_after_a_spill_while_nobody_is_out(self):
        assert_state(f"{TWO}|Una 1|Vic 2|Una spill|Vic 1", may_stand=True)

    @pytest.mark.parametrize("turns", ["Wen 9|Una spill|Vic 1", "Wen 3|Una sloppy|Vic 5|Wen 1"])
    def test_not_after_a_spill_with_another_out_before_or_after(self, turns):
        assert_state(f"{THREE}|Una 1|Vic 2|{turns}", to_play="Una", may_stand=False)

    def test_sitting_out_is_not_being_out(self):
        assert_state(FOUR_BROKE.format("") + "|target 9|A 1|B 2|A spill|B 1", may_stand=True)

    def test_not_while_somebody_is_on_the_target(self):
        assert_state(f"{TWO}|Una 1|Vic 8", may_stand=False)

    def test_it_binds_for_one_turn_only(self):
        assert_state(f"{TWO}|Una 1|Vic 2|Una stand|Vic 1|Una 3", steps={"Una": 4, "Vic": 3})

    def test_it_pays_off_a_spill(self):
        sheet = f"{TWO}|Una 1|Vic 2|Una spill|Vic 1|Una stand|Vic 9"
        assert_state(sheet, round_winners=["Una"])

    def test_a_spill_is_a_drop_so_everybody_must_stand_anew(self):
        sheet = f"{TWO}|Una 1|Vic 2|Una stand|Vic spill|Una stand"
        assert_state(sheet, phase="turn")
        assert_state(f"{sheet}|Vic stand", round_winners=["Vic"])

    def test_a_marble_swapped_to_the_start_may_stand_there(self):
        assert_state(f"{TWO}|Una 3|Vic 3", to_play="Una", may_stand=True)


class TestTheEndOfARound:
    def test_the_last_one_in_must_first_drop_a_number(self):
        assert_state(f"{TWO}|Una 9|Vic spill", phase="turn", to_play="Vic", may_stand=False)
        assert_state(f"{TWO}|Una 9|Vic spill|Vic 1", round_winners=["Vic"])

    def test_everybody_out_is_a_tie(self):
        herds = {"Una": 4, "Vic": 4, "Wen": 4}
        assert_state(f"{THREE}|Una 5|Vic 9|Wen 5", round_winners=[None], herds=herds)

    def test_all_standing_at_the_start_is_a_tie(self):
        sheet = "players: A, B, C, D|target 8|A 1|B 2|C 3|D 4|A 1|B 2|C 1|D 2"
        assert_state(f"{sheet}|A stand|B stand|C 9|D 9|A stand|B stand", round_winners=[None])

    def test_those_who_went_out_pay_too(self):
        sheet = f"{THREE}|Una 1|Vic 9|Wen 3|Una stand|Wen stand"
        assert_state(sheet, herds={"Una": 3, "Vic": 3, "Wen": 6})

    def test_the_broke_sit_out(self):
        assert_state(FOUR_BROKE.format("") + "|target 3", steps={"A": 0, "B": 0})

    def test_or_play_on_paying_nothing(self):
        sheet = FOUR_BROKE.format("broke: plays-on") + "|target 1|A 9|B 9|C 1|D 9|E 9|F 9"
        assert_state(sheet, herds={"A": 5, "B": 5, "C": 2, "D": 0, "E": 0, "F": 0})


class TestTheEnd:
    def test_all_twelve_beasts_win_game_one(self):
        assert_state(f"players: Una, Vic|{UNA_TAKES_ALL}", phase="over", winner="Una", to_play=None)

    def test_being_tired_voids_the_round(self):
        sheet = f"{TWO}|{UNA_WINS}|target 2|Una spill|Vic 2|tired"
        assert_state(sheet, winner="Una", round_winners=["Una"], steps={})

    def test_with_no_largest_herd_there_is_no_winner_and_no_toss(self):
        assert_state("players: Una, Vic|game: 2|tired", phase="over", winner=None)

    def test_game_two_awaits_the_toss(self):
        sheet = f"players: Una, Vic|game: 2|{UNA_TAKES_ALL}"
        assert_state(sheet, phase="toss", to_play="Una", winner=None, may_stand=False)
        assert_state(f"{sheet}|toss won", phase="over", winner="Una")
        assert_state(f"{sheet}|toss declined", phase="over", winner="Una")

    def test_with_two_players_a_lost_toss_hands_over_the_endgame(self):
        sheet = f"game: 2|{TWO}|{UNA_WINS}|tired|toss lost"
        assert_state(sheet, phase="toss", to_play="Vic", herds={"Una": 0, "Vic": 12})

    def test_a_lost_toss_deals_from_the_next_seat(self):
        sheet = SIX.format("game: 2") + "|A 9|B 9|C 9|D 9|E 1|F 9|tired|toss lost"
        assert_state(sheet, phase="target", herds={"A": 3, "B": 2, "C": 2, "D": 2, "E": 0, "F": 3})

    def test_undo_reaches_back_through_the_end(self):
        assert state(f"{TWO}|{UNA_WINS}|tired|undo|undo") == state(f"{TWO}|Una 8")


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ("players: Una, Vic|Una 3", "no target yet"),
        (f"{TWO}|Vic 3", "not Vic's turn: expected Una's drop"),
        (f"{TWO}|Vic stand", "not Vic's turn"),
        (f"{TWO}|Una stand", "before dropping a number"),
        (f"{TWO}|target 3", "already has its target"),
        (f"{TWO}|toss won", "no toss is due"),
        ("players: Una, Vic|target 3|Una stand", "while the order is drawn"),
        ("players: Una, Vic|target 3|undo|undo", "nothing to take back"),
        (f"game: 2|{TWO}|{UNA_WINS}|tired|tired", "the Endgame comes first"),
        (f"{TWO}|{UNA_WINS}|tired|toss won", "the game is over"),
        (f"{TWO}|tired|target 3", "the game is over"),
        (FOUR_BROKE.format("") + "|target 3|A 1|B 2|C 1", "not C's turn"),
    ],
)
def test_anything_else_is_refused_at_its_line(sheet, why):
    with pytest.raises(SheetError, match=why) as refusal:
        state(sheet)
    assert refusal.value.line == sheet.count("|") + 1


@pytest.mark.skipif(not EXAMPLES.is_dir(), reason="the example sheets are not beside the checkout")
def test_the_example_sheets_give_their_answers():
    answers = json.loads((EXAMPLES / "answers.json").read_text())
    assert answers
    for name, answer in answers.items():
        try:
            found = registry.read(load(EXAMPLES / name)).state()
        except SheetError as error:
            found = {"line": error.line}
        assert found == answer, name


@pytest.mark.parametrize(
    ("sheet", "line", "told"),
    [
        ("players: Una, Vic", "Una 3", "this round has no target yet: choose a target"),
        ("players: Una, Vic", "undo", "there is nothing to take back: choose a target"),
        (TWO, "Vic 3", "it is not Vic's turn: Una is next"),
        (f"{TWO}|tired", "target 3", "the game is over: begin a new game, or undo the last move"),
    ],
)
def test_at_the_table_a_refusal_is_in_a_players_words(sheet, line, told):
    with pytest.raises(RuleError) as refusal:
        registry.read(sheet.replace("|", "\n")).play(line)
    assert str(refusal.value) == told
