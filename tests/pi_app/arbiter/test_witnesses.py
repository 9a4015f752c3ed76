"""Nobody touches a button: the marbles and the next drop settle what is in doubt."""

import pytest

from pi_app.messages.inputs import Device
from pi_app.messages.observations import ClipEnded
from tests.pi_app.arbiter.table import A, B, Table, without

RED, BLUE, GREEN = 350, 100, 220


def after_a_lap(*drops, **setup):
    """Red, Blue and Green have each dropped once and moved. The target is 12."""
    host = Table.in_a_round(target=12, players=3, **setup)
    players = zip(("red", "blue", "green"), (RED, BLUE, GREEN), drops or (9, 2, 1), strict=True)
    for colour, side, drop in players:
        host.drop_from(side, drop).put(colour, drop)
    return host


def later(host):
    """The lines after the first lap."""
    return host.lines[7:]


def clear(host):
    for colour in list(host.spools.values()):
        host.put(colour, None)
    return host


class TestMending:
    def test_another_players_marble_going_on_by_the_number_mends_the_sheet(self):
        host = after_a_lap(games_played=9).drop_from(RED, 1)
        assert later(host) == ["Red 1"]
        assert host.put("blue", 3).lately == "Corrected. Red stands. Blue, one. Green needs eleven."
        assert later(host) == ["Red stand", "Blue 1"]

    def test_it_gives_back_a_drop_that_was_passed_on(self):
        host = after_a_lap().drop_from(BLUE, 1).put("red", 10).drop_from(BLUE, 2)
        assert later(host) == ["Red 1", "Blue 2"]

    def test_one_marble_does_not_rewrite_a_sure_call(self):
        host = after_a_lap(2, 9, 1).drop_from(RED, 1).put("blue", 10)
        assert later(host) == ["Red 1"]
        assert host.wait(5).heard("Blue to spool nine.")

    def test_nor_does_a_miscount_that_is_left_and_played_on_from(self):
        host = after_a_lap(2, 6, 8).drop_from(RED, 1).put("red", 4)
        host.drop_from(BLUE, 1).put("blue", 7).drop_from(GREEN, 1).put("green", 9)
        assert later(host.drop_from(RED, 2).put("red", 6)) == [
            *("Red 1", "Blue 1", "Green 1", "Red 2")
        ]

    def test_a_round_that_was_ended_wrongly_is_opened_again(self):
        host = (
            after_a_lap().drop_from(BLUE, 5).put("blue", None).drop_from(GREEN, 1).put("green", 2)
        )
        assert host.drop_from(RED, 4).state["round_winners"] == ["Green"]
        host.put("green", 6).drop_from(GREEN, 1)
        assert later(host)[-4:] == ["Red stand", "Green 4", "Red stand", "Green 1"]

    def test_a_drop_that_the_camera_missed_is_put_in_once_two_witnesses_agree(self):
        host = after_a_lap(2, 9, 1).put("red", 6)
        assert later(host) == []
        assert later(host.drop_from(BLUE, 1).put("blue", 10)) == ["Red 4", "Blue 1"]

    def test_what_the_players_have_entered_is_not_mended(self):
        host = after_a_lap().play("Red 1").put("blue", 3).drop_from(GREEN, 3).put("green", 4)
        assert later(host)[0] == "Red 1"


class TestQuestions:
    def test_with_no_side_it_waits_for_the_marble_if_nobody_would_go_out(self):
        host = after_a_lap().drop(1)
        assert not host.heard("?")
        assert later(host.put("red", 10)) == ["Red 1"]

    @pytest.mark.parametrize(
        ("colour", "spool", "lines"),
        [("blue", 6, ["Red stand", "Blue 4"]), ("red", None, ["Red 4"])],
    )
    def test_it_asks_before_it_puts_a_leader_out_and_the_marble_answers(self, colour, spool, lines):
        host = after_a_lap().drop(4)
        assert host.heard("Had Red stood?")
        assert later(host) == []
        assert later(host.put(colour, spool).drop_from(GREEN if spool else BLUE, 3))[:-1] == lines

    def test_the_next_drop_answers_too(self):
        host = after_a_lap().drop("spill").drop_from(BLUE, 1)
        assert later(host) == ["Red spill", "Blue 1"]

    @pytest.mark.parametrize("guesses", [(4, 6), (6, 4), (7,), ()])
    def test_an_unsure_number_is_read_from_the_marble(self, guesses):
        host = after_a_lap().drop_from(BLUE, *guesses, sure=False).put("blue", 6)
        assert later(host.drop_from(GREEN, 2)) == ["Red stand", "Blue 4", "Green 2"]

    @pytest.mark.parametrize(("side", "lines"), [(RED, ["Red 1"]), (BLUE, ["Red spill", "Blue 1"])])
    def test_an_unsure_spill_was_a_turn_if_the_next_player_drops(self, side, lines):
        host = after_a_lap(2, 4, 6).call("spill", sure=False)
        assert later(host.drop_from(side, 1)) == lines

    def test_no_number_is_made_up_for_an_unseen_drop_that_put_its_player_out(self):
        host = after_a_lap(4, 2, 1).drop_from(RED, sure=False).put("red", None).drop_from(BLUE, 1)
        assert later(host) == ["Red 9 # too far; number not noted", "Blue 1"]

    def test_a_drop_after_a_long_break_is_settled_by_its_marble(self):
        host = after_a_lap(2, 9, 1).wait(200)
        assert host.drop_from(RED, 4).heard("Does that four count?")
        assert later(host.put("red", 6)) == ["Red 4"]

    def test_a_film_does_not_give_up_on_it_for_want_of_buttons(self):
        host = Table(players=2, target=9, unattended=True, devices=without(Device.BUTTONS))
        host.drop_from(RED, 3, sure=False).wait(30).drop_from(BLUE, 4)
        assert host.lines[1:] == ["Red 3", "Blue 4"]

    def test_the_end_of_a_film_settles_it(self):
        host = after_a_lap(unattended=True).drop(4)
        assert later(host.tell(ClipEnded())) == ["Red stand", "Blue 4"]


class TestTheEndOfARound:
    def test_marbles_going_back_mean_that_the_rest_have_stood(self):
        host = clear(after_a_lap(10, 9, 8))
        assert later(host) == ["Red stand", "Blue stand", "Green stand"]
        assert host.state["round_winners"] == ["Red"]

    def test_they_do_not_if_a_marble_never_moved_and_an_overshoot_would_explain_that(self):
        host = Table.in_a_round(target=11).drop_from(0, 1).put("red", 1)
        host.drop_from(30, 8).put("blue", 8).drop_from(0, 1).put("red", 2).drop_from(8, 8)
        assert host.lines[-2:] == ["Blue stand", "Red 8"]
        assert host.put("red", None).put("blue", None).lines[-2:] == ["Red 1", "Blue 8"]

    def test_one_undo_takes_all_those_stands_back(self):
        assert later(clear(after_a_lap(10, 9, 8)).hold(B).tap(A)) == []

    def test_one_marble_that_is_picked_up_ends_nothing(self):
        assert later(after_a_lap(10, 9, 8).put("red", None).wait(20)) == []

    def test_nor_do_two_that_are_lifted_for_a_swap(self):
        host = after_a_lap().drop_from(BLUE, 7).put("red", None).put("blue", None)
        assert later(host.put("blue", 9).put("red", 2)) == ["Red stand", "Blue 7"]

    def test_marbles_that_were_knocked_off_and_are_put_back_open_it_again(self):
        host = clear(after_a_lap(10, 9, 8)).put("red", 10).put("blue", 9).put("green", 8)
        assert later(host.drop_from(BLUE, 2).put("blue", 11)) == ["Red stand", "Blue 2"]

    def test_nor_do_marbles_that_are_tidied_in_a_break(self):
        assert later(clear(after_a_lap(10, 9, 8).hold(A).choose("Take a break.")).tap(A)) == []

    def test_a_marble_that_is_set_down_for_the_next_target_proposes_it(self):
        host = after_a_lap(10, 9, 8).put("red", None).put("blue", 11).put("green", None)
        assert host.put("blue", None).drop_from(RED, 3).lines[-2:] == ["target 11", "Red 3"]

    def test_so_does_one_on_the_spool_that_it_was_cleared_from(self):
        host = Table.in_a_round(target=12).drop_from(RED, 10).put("red", 10)
        host.drop_from(BLUE, 2).put("blue", 2)
        assert clear(host).put("red", 10).heard("Spool ten as the target?")

    def test_so_does_one_where_the_last_overshoot_would_have_landed(self):
        host = Table.in_a_round().drop(3).put("red", 3).drop(2).put("blue", 2).drop(6)
        assert clear(host).put("red", 9).heard("Spool nine as the target?")

    def test_a_target_that_was_taken_for_an_overshoot_counted_out_is_put_in_by_play(self):
        host = Table.in_a_round(target=10).drop_from(RED, 3).put("red", 3).drop_from(BLUE, 12)
        host.put("blue", 12).put("blue", None).put("red", None)
        host.drop_from(RED, 4).put("red", 4).drop_from(BLUE, 6).put("blue", 6)
        assert host.lines[-3:] == ["target 12", "Red 4", "Blue 6"]


class TestNobodysTurn:
    def test_a_drop_out_of_turn_is_asked_about_and_one_tap_strikes_it(self):
        host = after_a_lap(2, 9, 1)
        assert host.drop_from(GREEN, 5).lately.startswith("Does that five count?")
        assert later(host.tap(B)) == []
        assert later(host.drop_from(RED, 1)) == ["Red 1"]

    def test_unanswered_it_is_struck_when_the_right_player_drops(self):
        host = after_a_lap(2, 9, 1).drop_from(GREEN, 11).drop_from(RED, 4)
        assert host.heard("The eleven does not count.")
        assert later(host) == ["Red 4"]

    def test_but_it_counts_if_the_right_players_marble_moves(self):
        assert later(after_a_lap(2, 9, 1).drop_from(GREEN, 4).put("red", 6)) == ["Red 4"]

    def test_a_second_try_after_a_spill_is_noticed(self):
        host = after_a_lap(2, 4, 6).drop_from(RED, "spill").drop_from(RED, 11)
        assert host.heard("Does that eleven count?")
        assert later(host.drop_from(BLUE, 3)) == ["Red spill", "Blue 3"]

    def test_a_players_own_drop_for_fun_is_struck_when_they_drop_again_and_move(self):
        host = after_a_lap(2, 4, 6).drop_from(RED, 11).drop_from(RED, 1).put("red", 3)
        assert later(host) == ["Red 1"]

    def test_b_offers_it_first_for_a_throw_that_the_camera_followed(self):
        host = after_a_lap(2, 4, 6).drop_from(RED, 11, 10)
        assert host.tap(B).heard("About Red's eleven. Shall I strike it out?")
        assert later(host.tap(A)) == []


class TestOneArmForAll:
    def throw(self, host, *drops):
        for drop in drops:
            host.drop_from(RED, drop, sleeve=(1, 2, 3, 4, 5, 6))
        return host

    def test_a_lone_player_drops_for_time_unasked(self):
        host = self.throw(Table(players=1, target=12), 1, 2, 3, 4)
        assert host.lines[1:] == ["Red 1", "Time 2", "Red 3", "Time 4"]
        assert not [text for text in host.said if "?" in text]

    def test_somebody_who_drops_for_everybody_is_soon_understood(self):
        host = self.throw(Table(players=3, target=12), 1, 2, 3, 1, 2, 3)
        assert host.lines[1:] == ["Red 1", "Blue 2", "Green 3", "Red 1", "Blue 2", "Green 3"]
        assert len([text for text in host.said if "?" in text]) <= 2


def test_a_marble_that_the_camera_has_yet_to_name_is_not_taken_for_that_of_time():
    host = Table.in_a_round(target=11, players=1)
    written = host.drop_from(RED, "sloppy").drop_from(RED, "sloppy").drop_from(RED, 4).lines
    assert written[-1] == "Red 4"
    assert host.arrange({4: None}).lines == written
    assert host.arrange({4: "red"}).lines == written
