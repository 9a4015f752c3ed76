"""An ordinary round needs no press."""

import pytest

from tests.pi_app.arbiter.table import A, B, Table


def between_rounds(**setup):
    return Table.in_a_round(**setup).drop(7).put("red", 7).drop(9).put("red", None)


def test_playing_on_accepts_the_target_and_moves_propose_no_other():
    host = between_rounds().put("blue", 10).put("blue", None)
    assert host.drop(3).lately.startswith("Red, three. Seven to go.")
    host.put("red", 3).drop(4).put("blue", 4)
    assert host.lines[-3:] == ["target 10", "Red 3", "Blue 4"]


def test_the_drop_that_accepts_it_is_a_call_like_any_other():
    host = between_rounds().put("blue", 10).call(3, 4)
    assert host.tap(B).heard("Was it a four?")
    assert host.tap(A).lines[-2:] == ["target 10", "Red 4"]


def test_a_doubtful_drop_accepts_it_and_is_asked_about():
    host = between_rounds().drop(10).call(3, 4, sure=False)
    assert host.tap(A).lines[-2:] == ["target 10", "Red 3"]


@pytest.mark.parametrize("colour", [None, "blue"])
def test_a_drop_that_comes_before_the_proposal_is_heard_has_the_target_said(colour):
    host = between_rounds().arrange({10: colour}, listen=False).drop(3)
    assert host.heard("Target ten. Red, three.")


def test_the_same_again_is_one_tap():
    assert between_rounds().tap(A).lines[-1] == "target 7"


@pytest.mark.parametrize("numbering", ["clockwise", "counterclockwise"])
def test_in_the_first_round_a_tap_has_the_arbiter_choose_a_far_one(numbering):
    tables = (Table(players=2, seed=seed, numbering=numbering).tap(A) for seed in range(30))
    assert {host.arbiter.view.game.target for host in tables} == set(range(7, 13))


def test_the_arbiter_never_chooses_unasked_so_a_late_drop_still_chooses():
    host = between_rounds()
    assert not host.wait(60).heard("as the target?")
    assert host.drop(8).heard("Spool eight as the target?")
    assert host.drop(2).lines[-2:] == ["target 8", "Red 2"]
    assert between_rounds().wait(20).put("red", 3).drop(2).lines[-2:] == ["target 3", "Red 2"]


def test_the_wait_does_not_stand_in_the_way_of_a_correction():
    assert between_rounds().wait(20).tap(B).heard("About Blue's nine.")


def test_another_players_marble_on_the_winners_spool_is_a_proposal():
    assert Table.in_a_round().drop(9, 3).put("red", 3).heard("Spool three as the target?")


def test_a_marble_counted_past_the_target_after_the_round_has_ended_is_no_proposal():
    assert not Table.in_a_round().drop(3).put("red", 3).drop(9).put("blue", 9).lately


def test_a_late_move_leaves_a_proposal_standing():
    host = Table.in_a_round().drop(9, 3).put("red", 10).put("blue", 3)
    assert host.drop(2).lines[-2:] == ["target 10", "Red 2"]
