from pi_app.games import registry
from pi_app.messages.cues import Manner
from pi_app.messages.records import HeadingChanged
from tests.pi_app.arbiter.table import A, B, Table


def red_ahead(**setup):
    return Table.in_a_round(players=3, **setup).drop(7, 9, 9)


def at_the_endgame():
    return red_ahead(game="2").play("tired")


def four_broke(**setup):
    """Red has won two rounds of six players, and nobody else has any beasts but Blue."""
    host = Table.in_a_round(players=6, **setup).drop(7, 9, 9, 9, 9, 9).play("target 7")
    return host.drop(9, 7, 9, 9, 9, 9)


def test_being_tired_is_asked_about_and_then_ends_the_game():
    host = red_ahead().hold(A).choose("We are tired.")
    assert host.state["phase"] == "target"
    assert host.tap(A).heard("Red wins the game.")
    assert host.over


def test_in_mid_round_it_warns_that_the_round_is_void():
    assert Table.in_a_round().hold(A).choose("tired").heard("This round would be void.")


def test_after_a_finish_a_starts_a_rematch():
    host = red_ahead().play("tired").drop(4)
    assert host.tap(A).heard("Game One. Red, Blue and Green. Four beasts each.")
    assert host.drop(3).tap(A).lines == ["target 3"]
    assert len(host.games) == 2


def test_the_toss_is_read_back_before_it_counts():
    host = at_the_endgame()
    assert host.heard("Red, risk it all on a toss of the dollar?")
    assert host.tap(A).heard("toss the dollar away from the disk.")
    assert host.tap(B).heard("So Red lost the toss?")
    assert host.tap(B, A, A).heard("The universe confirms it.")


def test_the_camera_is_ignored_meanwhile():
    host = at_the_endgame().drop(3).tap(A)
    assert not host.drop("sloppy").lately
    assert not host.tap(B, A, A).heard("as the target?")


def test_it_may_be_declined():
    assert at_the_endgame().tap(B).lines[-1] == "toss declined"


def test_b_during_the_winning_call_disputes_it_and_declines_nothing():
    host = Table.in_a_round(target=1, game="2").drop(1, 9)
    for _ in range(4):
        host.play("target 1").drop(1, 9)
    host.play("target 1").drop(1).drop(9, listen=False).pass_time(1)
    assert host.tap(B).heard("About Blue's nine.")


def test_after_a_loss_it_says_who_gets_how_many_and_asks_to_play_on():
    host = at_the_endgame().tap(A, B, A)
    assert host.heard("Blue gets six. Green gets six. Play on?")
    assert host.tap(B, A).heard("no winner")


class TestALostTossBetweenTwo:
    def lost(self):
        return Table.in_a_round(game="2").drop(7, 9).play("tired").tap(A, B, A)

    def test_stopping_is_offered_first(self):
        host = self.lost()
        assert host.heard("Stop here, with Blue as the winner?")
        assert not host.heard("risk it all")
        assert host.tap(A).lines[-2:] == ["toss lost", "toss declined"]
        assert host.state["winner"] == "Blue"

    def test_then_a_new_game_which_leaves_the_same_winner(self):
        host = self.lost()
        assert host.tap(B).heard("Shall we play a new game?")
        assert host.tap(A).state["herds"] == {"Red": 6, "Blue": 6}
        assert registry.read("\n".join(host.games[0])).state()["winner"] == "Blue"

    def test_another_toss_is_still_allowed(self):
        host = self.lost()
        assert host.tap(B, B).heard("Blue, risk it all on a toss")
        assert host.tap(A, B, A).heard("Stop here, with Red as the winner?")

    def test_a_screen_has_all_three(self):
        assert self.lost().arbiter.view.question.choices == ("Stop here", "Rematch", "Another toss")


def test_the_first_to_run_out_brings_the_offer_to_play_on():
    host = four_broke()
    assert host.heard("May Green, Yellow, Purple and White play without beasts?")
    host.tap(A).play("target 3")
    assert len(host.state["steps"]) == 6
    assert "broke: plays-on" in host.sent(HeadingChanged)[0].heading
    assert Table(last_sheet=host.sheet).tap(A).state == host.state


def test_declined_it_is_not_offered_again_even_after_a_restart():
    host = four_broke(manner=Manner.FULL).tap(B).play("target 3")
    assert host.heard("Green sits out.")
    assert not host.drop(3, 9).heard("play on")
    assert not Table(last_sheet=host.sheet).tap(A).heard("play on")


class TestAPlugPulledBeforeTheEnd:
    def test_the_game_can_be_closed_so_that_it_has_its_winner(self):
        host = Table(last_sheet=red_ahead().sheet)
        assert host.tap(B).heard("Were you tired? Then Red has won.")
        assert host.tap(A).heard("Red wins the game.")
        assert host.heard("Last time it was Red, Blue and Green.")
        assert host.lines[-1] == "tired"

    def test_or_still_be_left_unfinished(self):
        host = Table(last_sheet=red_ahead().sheet).tap(B, B, A)
        assert host.heard("Last time it was Red, Blue and Green.")
        assert "tired" not in host.lines

    def test_the_endgame_is_still_played(self):
        assert (
            Table(last_sheet=red_ahead(game="2").sheet)
            .tap(B, A)
            .heard("Red, risk it all on a toss of the dollar?")
        )

    def test_with_nobody_ahead_there_is_nothing_to_close(self):
        assert Table(last_sheet=Table.in_a_round().sheet).tap(B).heard("Leave this game")
