import pytest

from pi_app.messages.inputs import Device
from pi_app.messages.observations import HandsMoved
from tests.pi_app.arbiter.table import A, B, Table, without


def test_a_marble_moved_rightly_is_met_with_silence():
    assert not Table.in_a_round().drop(3).put("red", 3).wait(25).lately


def test_one_not_moved_gets_one_prompt_after_ten_seconds():
    host = Table.in_a_round().drop(3)
    assert not host.wait(9).lately
    assert host.wait(25).lately == "Red to spool three."


def test_one_set_down_wrongly_gets_it_after_three():
    host = Table.in_a_round().drop(3).put("red", 4)
    assert not host.wait(2).lately
    assert host.wait(1).lately == "Red to spool three."


def test_each_further_wrong_spool_is_pointed_out_again():
    host = Table.in_a_round().drop(3)
    for spool in (4, 2, 6):
        assert host.put("red", spool).wait(8).lately == "Red to spool three."
    assert not host.put("red", 3).wait(20).lately


def test_a_lost_marbles_replacement_is_adopted_on_asking():
    host = Table.in_a_round().drop(3).put("green", 3)
    assert host.wait(8).heard("Is Red playing with the green marble now?")
    assert host.tap(A).heard("Red has the green marble.")
    assert not host.wait(20).lately
    for table in (host, Table(last_sheet=host.sheet).tap(A)):
        assert table.arbiter.view.game.seats[0].colour == "green"


def test_a_replacement_that_is_refused_is_asked_about_once_and_joins_nobody():
    host = Table.in_a_round().drop(3).put("green", 3).wait(8).tap(B)
    assert not host.wait(25).heard("green")
    assert list(host.drop(9).state["herds"]) == ["Red", "Blue"]


def test_nothing_is_said_while_hands_move():
    host = Table.in_a_round().drop(3).put("red", 4).tell(HandsMoved(over_board=True))
    assert not host.wait(20).lately
    assert host.tell(HandsMoved(over_board=False)).wait(3).heard("Red to spool three.")


def test_a_swap_names_both():
    host = Table.in_a_round().drop(2).put("red", 2).drop(6).put("blue", 6).drop(4)
    assert host.wait(11).lately == "Red to spool six. Blue to spool two."


def test_an_out_player_takes_theirs_off():
    host = Table.in_a_round(players=3).drop(2, 3, 4).arrange({2: "red", 3: "blue", 4: "green"})
    assert host.drop(9).wait(11).lately == "Red, take your marble off."


def test_marbles_with_no_colour_are_followed_by_where_they_were():
    host = Table.in_a_round(players=3, marbles=()).drop(2, 3, 4)
    host.arrange({2: None, 3: None, 4: None})
    assert not host.wait(15).lately
    assert host.drop(9).wait(11).lately == "Player 1, take your marble off."


def test_spools_are_named_as_the_board_numbers_them():
    host = Table.in_a_round(target=3, numbering="clockwise").drop(2)
    assert host.wait(11).heard("Red to spool ten.")


def test_a_spare_marble_in_a_lone_game_is_nobodys_business():
    host = Table.in_a_round(players=1).put("green", 7)
    assert not host.drop(3).put("red", 3).wait(25).lately


def test_it_never_blocks_the_next_drop():
    host = Table.in_a_round().drop(3).put("red", 4).wait(5)
    assert host.drop(2).lines[-1] == "Blue 2"


def test_a_marble_that_nothing_can_sense_is_soon_given_up_on():
    host = Table.in_a_round(target=12)
    for _ in range(6):
        host.drop(1).wait(12).drop("spill").wait(12)
    assert sum("Red to spool" in text for text in host.said) == 2


def test_a_marble_set_where_the_runner_up_would_put_it_reopens_the_call():
    host = Table.in_a_round(target=9).call(7, 8).put("red", 8)
    assert host.wait(6).heard("Was it an eight?")
    assert host.tap(A).state["steps"]["Red"] == 8


def test_and_if_the_call_was_right_the_marble_is_sent_back():
    host = Table.in_a_round(target=9).call(7, 8).put("red", 8).wait(6).tap(B)
    assert host.wait(11).lately == "Red to spool seven."


@pytest.mark.parametrize("seconds", [0, 9])
def test_the_winning_marble_set_down_late_proposes_no_target(seconds):
    host = Table.in_a_round().drop(9).drop(3, listen=seconds > 0).wait(seconds).put("blue", 3)
    assert not host.heard("as the target?")
    assert host.put("blue", None).put("blue", 3).heard("Spool three as the target?")


class TestWithNoCamera:
    def host(self):
        return Table.in_a_round(devices=without(Device.CAMERA))

    def test_a_drop_is_counted_aloud(self):
        host = self.host()
        assert host.heard("Count it with B, then tap A.")
        assert host.tap(B, B, B).lately == "One. Two. Three."
        assert host.tap(A).heard("Red, three.")

    def test_holding_b_cancels_the_count(self):
        assert self.host().tap(B, B).hold(B).count(1).lines[-1] == "Red 1"

    def test_or_the_marble_is_moved_and_confirmed(self):
        host = self.host().arrange({3: None})
        assert host.heard("Did Red drop a three?")
        assert host.tap(A).arrange({3: None, 4: None}).tap(A).lines[-2:] == ["Red 3", "Blue 4"]

    def test_the_last_players_marble_arriving_is_no_drop(self):
        assert not self.host().count(3).arrange({3: None}).lately

    def test_a_marble_put_in_anothers_place_is_a_swap(self):
        host = self.host().count(3).arrange({3: None}).arrange({}).arrange({3: None})
        assert host.heard("Did Blue drop a three?")

    def test_spill_fiver_and_overshoot_have_short_ways(self):
        host = self.host()
        assert host.hold(A).choose("spill").lines[-1] == "Red spill"
        assert host.hold(A).choose("fiver").lines[-1] == "Blue 5"
        assert host.hold(A).choose("too far").heard("Red, too far. Sudden Death.")
        assert host.lines[-1] == "Red 8 # too far; number not noted"

    def test_a_whole_game_needs_only_the_buttons(self):
        host = Table(devices=frozenset({Device.BUTTONS})).count(2).tap(B, A)
        host.count(1).count(1).count(2)
        for _ in range(5):
            host.count(1).count(2).count(1)
        assert host.count(1).count(2).state["winner"] == "Player 1"
