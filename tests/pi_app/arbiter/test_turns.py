from pi_app.arbiter import fixed_sentences
from pi_app.dialogue.table_setup import Fittings, TableSetup
from pi_app.language.template import sentences
from pi_app.messages.cues import CalmRing, Hush, Layer, Manner, Say
from pi_app.messages.inputs import Device, Pressed
from pi_app.messages.observations import Advice, Advised, DropBegun, DropCalled, DropVoid
from pi_app.messages.records import Played
from tests.pi_app.arbiter.table import MARBLES, A, B, Table, without


def test_each_call_names_its_player_and_ends_with_the_next_ones_choice():
    host = Table.in_a_round(target=9)
    assert host.drop(6).lately == "Red, six. Three to go. Blue, nine to go. Drop."
    assert host.drop(7).lately.endswith("Red, three to go. Drop, or tap A to stand.")


def test_swaps_fivers_overshoots_and_lost_turns_are_said():
    host = Table.in_a_round(players=4).drop(2, 6)
    assert host.drop("spill").heard("Green, a spill. The bead has fled. The turn is lost.")
    assert host.drop(5).heard("Yellow, a fiver! Sudden Death.")
    assert host.drop(4).heard("Time runs backward for Blue. Go back four steps.")
    assert host.drop(6).heard("Blue, six. Too far. Sudden Death.")


def test_a_rounds_end_says_who_won_who_pays_and_the_herds():
    host = Table.in_a_round(players=3).drop(7, 8, 9)
    assert host.heard("Red wins the round. Blue and Green each give Red a beast.")
    assert host.heard("Red has six. Blue has three. Green has three.")


def test_an_event_is_recorded_before_it_is_announced():
    host = Table.in_a_round()
    outputs = host.arbiter.step(host.now, DropCalled((3,), sure=True))
    assert outputs[0] == Played("Red 3")
    assert any(isinstance(output, Say) for output in outputs)


def test_a_drop_during_speech_counts_and_the_overtaken_prompt_is_never_said():
    host = Table.in_a_round().drop(3, 2, listen=False).listen()
    assert host.lately == (
        "Red, three. Four to go. Blue, two. Five to go. Red, four to go. Drop, or tap A to stand."
    )
    assert not host.sent(Hush)


def test_a_drop_cuts_off_its_own_prompt():
    host = Table.in_a_round().drop(3, listen=False).pass_time(2)
    assert host.said[-1].startswith("Blue, seven to go.")
    assert host.drop(2, listen=False).said[-1].startswith("Blue, two.")


def test_prompts_grow_shorter_but_reminders_do_not():
    host = Table.in_a_round(games_played=9, manner=Manner.FULL).drop(1, 2)
    assert host.heard("Drop or stand.")
    assert host.wait(45).heard("Drop, or tap A to stand.")


def test_a_plain_game_needs_no_sentence_that_a_voice_could_not_make_ahead():
    host = Table.in_a_round().drop(2, 6, 4, "spill", 5, "sloppy", 1)
    said = sentences(host.put("red", 3).tap(A).drop(1, 2).tap(A, A).said[-1])
    said += sentences(" ".join(host.said[6:]))
    assert set(said) <= set(fixed_sentences(TableSetup(fittings=Fittings(marbles=MARBLES))))


def test_no_sentence_opens_with_the_article_that_a_voice_would_take_for_the_button():
    assert not [sentence for sentence in fixed_sentences(TableSetup()) if sentence.startswith("A ")]


class TestStanding:
    def test_it_is_said_by_name(self):
        host = Table.in_a_round().drop(3, 2)
        assert host.tap(A).heard("Red stands.")
        assert host.tap(A).heard("Blue, stand and end the round?")
        assert host.tap(A).heard("Blue stands. All stand. Red wins the round.")

    def test_a_refusal_says_why(self):
        host = Table.in_a_round()
        assert host.tap(A).heard("Red may not stand. You have dropped no number yet.")
        assert host.drop(1, 7).tap(A).heard("Somebody is on the target.")

    def test_a_counts_only_once_the_prompt_has_begun(self):
        host = Table.in_a_round().drop(3).drop(2, listen=False)
        assert host.tap(A).state["to_play"] == "Red"

    def test_an_early_a_is_refused_after_the_call_and_then_counts(self):
        host = Table.in_a_round().drop(6).drop(2, listen=False)
        host.tap(A, listen=False).pass_time(0.2).tap(A)
        assert host.lately.count("That tap was too soon.") == 1
        assert host.said[-1].startswith("Red")
        assert host.tap(A).heard("Red stands.")

    def test_the_refusal_is_heard_even_if_the_next_drop_overtakes_it(self):
        host = Table.in_a_round().drop(6).drop(2, listen=False).tap(A, listen=False)
        assert host.drop(3).heard("That tap was too soon.")

    def test_an_a_hard_on_another_players_is_refused_aloud_too(self):
        host = Table.in_a_round().drop(3, 2).tap(A, listen=False).pass_time(0.8)
        assert host.tap(A).heard("That tap was too soon.")

    def test_a_press_applies_to_what_had_been_said_when_it_went_down(self):
        host = Table.in_a_round().drop(3).drop(2, listen=False)
        down_at = host.now + 1.0
        host.pass_time(1.6).tell(Pressed(A, held=False, down_at=down_at))
        assert host.state["to_play"] == "Red"

    def test_a_child_who_taps_twice_stands_once_even_with_no_sound(self):
        host = Table.in_a_round(devices=without(Device.SPEAKER)).drop(3, 2)
        host.tap(A, listen=False).pass_time(0.8).tap(A)
        assert host.state["to_play"] == "Blue"
        assert host.tap(A).wait(2).tap(A).state["round_winners"] == ["Red"]


class TestSolo:
    def test_time_stands_by_itself_when_ahead(self):
        host = Table.in_a_round(players=1)
        assert host.drop(1).heard("Time, seven to go. Drop for Time.")
        assert host.drop(6, 1).heard("Time stands.")

    def test_and_cannot_be_made_to_when_behind(self):
        host = Table.in_a_round(players=1).drop(3, 1, 1)
        assert host.tap(A).heard("Time stands only when it is ahead.")

    def test_undo_takes_times_stand_back_with_the_drop_that_brought_it(self):
        host = Table.in_a_round(players=1).drop(1, 6, 2)
        assert host.hold(B).heard("Take back Red's two?")
        assert host.tap(A).lines[-1] == "Time 6"

    def test_time_always_risks_the_endgame(self):
        host = Table.in_a_round(players=1, game="2").drop(9, 1).play("tired")
        assert host.heard("Time always risks it all.")
        assert host.tap(A, A).state["winner"] == "Time"


class TestWaiting:
    def test_two_reminders_and_a_goodnight_and_then_no_more(self):
        host = Table.in_a_round()
        assert not host.wait(25).lately
        assert host.wait(24 * 3600).lately.count("Red, seven to go.") == 2
        assert host.said[-1].startswith("I will keep your place.")

    def test_the_tap_that_wakes_it_does_not_stand(self):
        host = Table.in_a_round().drop(3, 2).wait(3600)
        assert host.tap(A).lately == "Red, four to go. Drop, or tap A to stand."

    def test_after_two_idle_minutes_a_drop_is_asked_about(self):
        host = Table.in_a_round().wait(121)
        assert host.drop(3).heard("Does that three count?")
        assert host.tap(B).state["to_play"] == "Red"
        assert host.wait(121).drop(4).tap(A).lines[-1] == "Red 4"

    def test_a_speaker_that_never_finishes_does_not_hold_up_the_prompt(self):
        host = Table.in_a_round()
        arbiter = host.arbiter
        arbiter.step(host.now, DropCalled((3,), sure=True))
        outputs = arbiter.step(arbiter.deadline(), None)
        assert [o.text for o in outputs if isinstance(o, Say)] == ["Blue, seven to go. Drop."]


class TestTheRing:
    def test_it_marks_the_target_the_marbles_and_the_way_left(self):
        host = Table.in_a_round(target=3, numbering="clockwise").drop(6, 2)
        board = {mark.colour: mark.places for mark in host.ring[Layer.BOARD]}
        assert board == {"red": (6,), "blue": (2,), "white": (9,)}
        assert host.ring[Layer.TURN][0].places == (6, 7, 8, 9)

    def test_a_move_a_bump_going_out_and_a_lost_turn_each_have_one_shape(self):
        shapes = {}
        for drop in (1, 2, 5, 9, "spill", "sloppy"):
            marks = Table.in_a_round(players=3).drop(2, drop).ring[Layer.EVENT]
            shapes.setdefault(tuple((mark.places, mark.pattern) for mark in marks), []).append(drop)
        assert list(shapes.values()) == [[1], [2], [5, 9], ["spill", "sloppy"]]

    def test_it_is_calm_while_the_bead_is_in_play(self):
        host = Table.in_a_round().tell(DropBegun())
        assert host.sent(CalmRing) == [CalmRing(True)]
        assert host.tell(DropVoid()).sent(CalmRing)[-1] == CalmRing(False)


def test_a_drop_on_a_still_disk_costs_no_turn_and_is_not_harped_on():
    host = Table.in_a_round()
    assert host.tell(Advised(Advice.SPIN_FIRST)).heard("Spin the disk first.")
    assert not host.tell(Advised(Advice.SPIN_FIRST)).lately
    assert host.state["to_play"] == "Red"


def test_b_with_nothing_played_says_so():
    assert Table(players=2).tap(B).heard("nothing to take back")
