import pytest

from pi_app.messages.cues import Hush
from pi_app.messages.outcomes import Refused
from pi_app.messages.records import CallReviewed, Played
from pi_app.messages.requests import BeginGame, CorrectCall
from tests.pi_app.arbiter.table import A, B, Table


def turns(host):
    """The lines after the target and the order."""
    return host.lines[1 + len(host.state["herds"]) :]


class TestDoubt:
    def test_nothing_counts_until_it_is_answered(self):
        host = Table.in_a_round(target=9)
        asked_at = host.now
        assert host.call(7, 8, sure=False).heard("Was that a seven?")
        assert turns(host) == []
        assert host.tap(B).heard("Was that an eight?")
        assert turns(host.tap(A)) == ["Red 8"]
        assert host.sent(CallReviewed) == [CallReviewed(asked_at, (7, 8), 8)]

    def test_b_goes_through_every_remedy_once(self):
        host = Table.in_a_round().drop(1, 2).call(3, "sloppy", sure=False)
        assert host.tap(B, B, B, B, B).lately == (
            "Was that a sloppy-drop? Was it another number? Had Red stood? Shall I strike it out? "
            "That drop is still open. Tap B to hear the choices again."
        )
        assert host.tap(B).heard("Was that a three?")

    def test_a_player_who_had_stood_passes_the_drop_on(self):
        host = Table.in_a_round().drop(1, 2).call(4, sure=False).choose("Had Red stood?")
        assert turns(host.tap(A))[2:] == ["Red stand", "Blue 4"]

    def test_a_hidden_bead_is_counted_out(self):
        host = Table.in_a_round().call(sure=False)
        assert host.heard("I could not see the bead.")
        assert turns(host.tap(A).count(4)) == ["Red 4"]

    def test_not_a_turn_leaves_the_same_player_to_drop(self):
        host = Table.in_a_round().call(3, sure=False).choose("strike it out")
        assert host.heard("Red, seven to go.")
        assert host.sent(CallReviewed)[-1].verdict == "no drop"

    def test_the_next_drop_settles_it(self):
        host = Table.in_a_round().call(3, sure=False)
        assert host.drop(2).lately.startswith("Red, three. Four to go. Blue, two.")
        assert host.sent(CallReviewed)[-1].verdict == "unknown"

    def test_a_drop_is_held_while_somebody_counts(self):
        host = Table.in_a_round().call(sure=False).tap(A, B)
        assert host.drop(2).heard("I will hold that drop. Answer me first.")
        assert turns(host.tap(A)) == ["Red 1", "Blue 2"]

    def test_further_held_drops_are_asked_about(self):
        host = Table.in_a_round().call(sure=False).tap(A, B).drop(2, 9)
        assert host.tap(A).heard("Does that nine count?")

    def test_a_drop_that_cannot_be_held_is_said_not_to_count(self):
        host = Table.in_a_round().call(sure=False).tap(A, B).drop(2, 9, 4)
        assert host.drop(6).heard("that one does not count")

    def test_so_is_a_held_drop_for_which_the_answer_leaves_no_turn(self):
        host = Table.in_a_round().hold(A).choose("We are tired").drop(2)
        assert host.tap(A).heard("The two does not count")

    def test_a_double_tap_passes_over_only_one_guess(self):
        host = Table.in_a_round().call(3, 4, 6, sure=False)
        host.tap(B, listen=False).pass_time(0.2).tap(B)
        assert turns(host.tap(A)) == ["Red 4"]

    def test_holding_b_does_not_throw_the_drop_away_unasked(self):
        host = Table.in_a_round().call(3, sure=False)
        assert host.choose("another number").tap(B).hold(B).heard("Was that a three?")
        assert host.hold(B).lately == "Shall I strike it out?"

    def test_a_number_can_be_counted_straight_after_choosing_to(self):
        host = Table.in_a_round().call(sure=False).tap(A, listen=False)
        assert turns(host.count(2)) == ["Red 2"]

    def test_the_menu_gives_the_question_back(self):
        host = Table.in_a_round().call(3, sure=False).hold(A)
        assert host.wait(15).heard("Was that a three?")


class TestABeadThatMoves:
    def test_it_reopens_the_call_aloud(self):
        host = Table.in_a_round().drop(3)
        assert host.call(4, revises=True).heard("The bead has moved. Was it a four?")
        assert turns(host.tap(A)) == ["Red 4"]

    def test_b_keeps_the_call(self):
        assert turns(Table.in_a_round().drop(3).call(4, revises=True).tap(B)) == ["Red 3"]

    def test_it_replaces_a_doubt_or_a_held_drop(self):
        host = Table.in_a_round().call(3, sure=False).call(4, revises=True)
        assert turns(host.tap(A)) == ["Red 4"]
        host = Table.in_a_round().call(sure=False).tap(A, B)
        assert turns(host.drop(1).call(2, revises=True).tap(A)) == ["Red 1", "Blue 2"]

    @pytest.mark.parametrize("spool", [3, 4])
    def test_unanswered_it_is_settled_by_the_marble(self, spool):
        host = Table.in_a_round().drop(3).call(4, revises=True).put("red", spool)
        assert turns(host.drop(1)) == [f"Red {spool}", "Blue 1"]

    def test_it_does_not_end_a_pause(self):
        assert (
            not Table.in_a_round()
            .drop(3)
            .hold(A)
            .choose("Take a break.")
            .call(4, revises=True)
            .lately
        )

    def test_it_is_nothing_once_the_call_is_taken_back(self):
        host = Table.in_a_round().drop(1, 3).hold(B).tap(A)
        assert not host.call(4, revises=True).lately


class TestThatWasWrong:
    def test_the_runner_up_takes_two_presses_and_stale_speech_is_cut_off(self):
        host = Table.in_a_round().call(3, 4, listen=False).pass_time(0.5)
        assert host.tap(B).heard("About Red's three. Was it a four?")
        assert host.sent(Hush)
        assert host.tap(A).heard("Corrected. Red, four. Three to go. Red to spool four.")
        assert host.sent(Played)[-2:] == [Played("undo"), Played("Red 4")]
        assert host.sent(CallReviewed)[-1].verdict == 4

    def test_b_is_about_the_call_that_had_been_heard(self):
        host = Table.in_a_round().drop(3, 2, listen=False).pass_time(0.5)
        assert host.tap(B).heard("About Red's three.")

    def test_any_number_can_be_counted(self):
        host = Table.in_a_round().drop(3).tap(B).choose("another number")
        assert turns(host.count(13)) == ["Red spill"]

    def test_a_player_who_stood_without_pressing(self):
        host = Table.in_a_round().drop(6, 2, 4)
        assert host.heard("Blue wins the round.")
        assert host.tap(B).choose("Had Red stood?").heard("Blue gives Red a beast.")
        assert turns(host) == ["Red 6", "Blue 2", "Red stand", "Blue 4"]

    def test_an_earlier_call_is_corrected_and_the_later_drops_are_replayed(self):
        host = Table.in_a_round().call(1, 2).drop(3, 2).tap(B)
        host.choose("earlier call").choose("earlier call").choose("a two")
        assert turns(host) == ["Red 2", "Blue 3", "Red 2"]
        assert host.heard("Red to spool four.")

    def test_drops_that_would_be_lost_are_said_first(self):
        host = Table.in_a_round(players=3).call(1, 5).drop(2, 3, 3, 4).tap(B)
        for _ in range(4):
            host.choose("earlier call")
        assert host.choose("a five").heard("That loses one later turn.")
        assert len(turns(host)) == 5
        assert turns(host.tap(A)) == ["Red 5", "Blue 2", "Green 3", "Blue 4"]

    def test_only_what_differs_from_what_was_heard_is_told(self):
        host = Table.in_a_round(players=3).call(1, 2).drop(3, 4).tap(B)
        host.choose("earlier call").choose("earlier call").choose("a two")
        assert host.heard("Corrected. Red, two.")
        assert not host.heard("Blue")
        assert not host.heard("Green")

    def test_a_later_drop_that_now_comes_out_otherwise_is_told_again(self):
        host = Table.in_a_round(players=3).call(1, 3).drop(3).tap(B)
        assert host.choose("earlier call").choose("a three").heard("Blue, three.")

    def test_so_is_one_whose_call_was_cut_off(self):
        host = Table.in_a_round().call(1, 2, listen=False).drop(3, listen=False).pass_time(0.5)
        assert host.tap(B).tap(A).heard("Blue, three.")

    def test_a_missed_drop_is_put_in_after_the_next_player_has_dropped(self):
        host = Table.in_a_round(players=3).drop(4).tap(B).choose("miss a drop").count(2)
        assert turns(host) == ["Red 2", "Blue 4"]
        assert host.heard("Red to spool two. Blue to spool four.")

    def test_or_after_several_have(self):
        host = Table.in_a_round(players=3).drop(4, 1).tap(B).choose("earlier call")
        assert turns(host.choose("miss a drop").count(13)) == ["Red spill", "Blue 4", "Green 1"]

    def test_a_toyed_drop_is_struck_out_and_the_next_goes_to_its_owner(self):
        host = Table.in_a_round().drop(1, 3).tap(B).choose("earlier call").choose("strike it out")
        assert turns(host) == ["Red 3"]

    def test_a_correction_does_not_leak_into_the_next_round(self):
        host = Table.in_a_round().drop(3).call(9, 1).play("target 4").drop(2).tap(B)
        host.choose("earlier call").choose("a one").tap(A)
        assert turns(host) == ["Red 3", "Blue 1"]

    def test_a_stand_can_be_taken_back_later_too(self):
        host = Table.in_a_round().drop(1, 2).tap(A).wait(21).listen()
        assert host.tap(B).heard("Take back Red's stand?")
        assert host.tap(A).state["to_play"] == "Red"

    def test_a_slip_of_the_finger_lapses_and_lets_the_next_drop_through(self):
        host = Table.in_a_round().drop(3).tap(B).drop(2)
        assert turns(host.wait(25)) == ["Red 3", "Blue 2"]


class TestUndo:
    def test_it_says_so_first_and_waits_for_a(self):
        host = Table.in_a_round().drop(3)
        assert host.hold(B).heard("Take back Red's three?")
        assert turns(host.tap(B)) == ["Red 3"]
        assert host.hold(B).tap(A).heard("Taken back. Red to the start, beside twelve.")

    def test_through_a_rounds_end_it_says_where_beasts_and_marbles_go(self):
        host = Table.in_a_round().drop(6, 2, 9).hold(B).tap(A)
        assert host.heard("Blue gives Red a beast. The target is spool seven")
        assert host.heard("Red to spool six. Blue to spool two.")

    def test_through_a_rematch_and_the_games_end(self):
        host = Table.in_a_round().drop(7, 9).play("tired").tap(A)
        assert host.hold(B).heard("Take back the rematch?")
        assert host.tap(A).hold(B).tap(A).state["herds"] == {"Red": 7, "Blue": 5}
        assert (len(host.games), host.state["phase"]) == (1, "target")


class TestActions:
    def test_a_line_is_played_and_announced(self):
        assert Table.in_a_round().play("red: 3").heard("Red, three.")

    def test_one_that_the_rules_refuse_changes_nothing(self):
        host = Table.in_a_round().play("Blue 3")
        assert "not Blue's turn" in host.sent(Refused)[0].why
        assert (turns(host), host.lately) == ([], "")

    def test_a_correction_settles_a_doubt_or_changes_the_last_call(self):
        host = Table.in_a_round().call(3, sure=False).tell(CorrectCall(4))
        assert turns(host) == ["Red 4"]
        assert turns(host.tell(CorrectCall("sloppy"))) == ["Red sloppy"]

    def test_a_game_is_begun_from_its_heading(self):
        host = Table().tell(BeginGame("players: Una, Vic\ngame: 2"))
        assert host.heard("Game Two. Una and Vic.")
        assert host.tell(BeginGame("players: Una, Una")).sent(Refused)
        assert len(host.games) == 1
