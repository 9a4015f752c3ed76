"""People stand by saying so, and the side of the next drop gives it away."""

import pytest

from pi_app.messages.cues import Manner
from pi_app.messages.inputs import Device, DeviceFailed
from pi_app.messages.outcomes import SeatsLearned
from pi_app.messages.views import Question
from tests.pi_app.arbiter.table import A, B, Table

RED, BLUE, GREEN = 350, 100, 220


def red_may_stand(*sides, drops=(9, 2, 1), **setup):
    """Each has dropped once, from these sides. Red is ahead, then Blue, then Green."""
    sides = sides or (RED, BLUE, GREEN)
    host = Table.in_a_round(target=12, players=len(sides), **setup)
    return first_turns(host, *sides, drops=drops)


def first_turns(host, *sides, drops=(9, 2, 1)):
    for side, drop in zip(sides, drops, strict=False):
        host.drop_from(side, drop)
    return host


def next_round(host):
    while host.state["phase"] == "turn":
        host.play(f"{host.state['to_play']} 5")
    return host.play("target 12")


def test_a_drop_from_the_next_seat_brings_the_stand_and_then_the_call():
    host = red_may_stand().drop_from(BLUE, 4)
    assert host.lately.startswith("Red stands. Blue, four.")
    assert host.lines[-2:] == ["Red stand", "Blue 4"]


def test_it_is_spoken_even_in_the_manner_of_chimes():
    host = red_may_stand(manner=Manner.CHIMES).drop_from(BLUE, 4)
    assert host.lately.startswith("Red stands. Blue, four.")


def test_a_drop_from_ones_own_seat_is_ones_own():
    assert red_may_stand().drop_from(RED + 20, 1).lines[-1] == "Red 1"


def test_a_drop_from_no_side_is_asked_about_when_its_player_would_likely_have_stood():
    assert red_may_stand().drop(1).heard("Had Red stood?")
    assert red_may_stand().tap(A).drop(1).lines[-1] == "Blue 1"


def test_a_stand_that_few_would_make_is_asked_about():
    assert red_may_stand().tap(A).drop_from(GREEN, 3).heard("Had Blue stood?")


def test_two_may_have_stood():
    host = red_may_stand(RED, BLUE, GREEN, drops=(10, 9, 1)).drop_from(GREEN, 3)
    assert host.lines[-3:] == ["Red stand", "Blue stand", "Green 3"]


def test_a_stand_that_would_end_the_round_is_not_inferred_from_one_drop():
    host = red_may_stand(RED, BLUE).tap(A).drop_from(RED, 1)
    assert host.heard("Does that one count?")
    assert host.tap(A).heard("Had Blue stood?")
    assert host.tap(B).lines[-2:] == ["Red stand", "Blue 1"]


def test_nobody_is_stood_who_may_not_stand():
    host = next_round(red_may_stand())
    assert host.drop_from(BLUE, 4).tap(A).lines[-1] == "Red 4"


def test_a_film_is_refereed_alike():
    host = red_may_stand(unattended=True).drop_from(BLUE, 1)
    assert host.lines[-2:] == ["Red stand", "Blue 1"]


def test_undo_takes_back_the_stand_with_the_drop():
    host = red_may_stand()
    before = host.state
    assert host.drop_from(BLUE, 4).hold(B).heard("Take back Red's stand and Blue's four?")
    assert host.tap(A).state == before


def test_a_drop_that_was_no_turn_takes_its_stand_with_it():
    host = red_may_stand()
    before = host.state
    assert host.drop_from(BLUE, 4).tap(B).choose("strike it out").state == before


def test_b_and_a_give_the_drop_back():
    host = red_may_stand().drop_from(BLUE, 1)
    assert host.tap(B).heard("Was it Red who dropped?")
    assert host.tap(A).lines[-2:] == ["Green 1", "Red 1"]


def test_what_is_undone_is_unlearned():
    host = red_may_stand(RED, BLUE).hold(B).tap(A).drop_from(GREEN, 2)
    assert host.lines[-1] == "Blue 2"
    assert host.drop_from(GREEN, 1).lines[-2:] == ["Red stand", "Blue 1"]


class TestNeighbours:
    def asked(self):
        return red_may_stand(RED, RED + 10, GREEN).drop_from(RED + 5, 1)

    def test_it_asks(self):
        host = self.asked()
        assert host.heard("Had Red stood?")
        assert host.tap(A).lines[-2:] == ["Red stand", "Blue 1"]

    def test_the_drop_is_never_lost_for_want_of_an_answer(self):
        assert self.asked().tap(B).lines[-1] == "Red 1"
        assert self.asked().hold(B).lines[-1] == "Red 1"
        host = self.asked().tell(DeviceFailed(Device.BUTTONS, "loose")).wait(400)
        assert host.lines[-2:] == ["Red stand", "Blue 1"]

    @pytest.mark.parametrize(
        ("sleeve", "line"),
        [((0, 1, 0, 1, 0, 0), "Red 1"), ((0, 0, 1, 9, 1, 0), "Blue 1")],
    )
    def test_their_sleeves_tell_them_apart(self, sleeve, line):
        host = Table.in_a_round(target=12).drop_from(RED, 9, sleeve=(0, 0, 0, 0, 0, 0))
        host.drop_from(RED + 10, 2, sleeve=(0, 0, 0, 9, 0, 0))
        assert host.drop_from(RED + 5, 1, sleeve=sleeve).lines[-1] == line

    def test_so_does_their_skin_if_no_sleeve_comes_into_the_picture(self):
        host = Table.in_a_round(target=12).drop_from(RED, 9, sleeve=(0, 0, 0, 4, 4, 4))
        host.drop_from(RED + 10, 2, sleeve=(6, 0, 0))
        assert host.drop_from(RED + 5, 1, sleeve=(6, 0, 0)).lines[-1] == "Blue 1"


def test_a_table_that_always_taps_to_stand_comes_not_to_be_asked():
    def red_leads():
        return Table.in_a_round(target=12).drop_from(RED, 7).drop_from(BLUE, 1)

    assert red_leads().drop(1).heard("Had Red stood?")
    host = red_leads()
    for _ in range(14):
        host.tap(A).drop_from(BLUE, "spill")
    assert host.drop(1).lines[-1] == "Red 1"


def test_after_a_swap_of_seats_it_asks_for_a_turn_and_then_knows():
    host = next_round(red_may_stand())
    assert host.drop_from(BLUE, 9).heard("Does that nine count?")
    host.tap(A).drop_from(RED, 2).tap(A).drop_from(GREEN, 1)
    first_turns(next_round(host), BLUE, RED, GREEN)
    assert host.drop_from(RED, 1).lately.startswith("Red stands. Blue, one.")


def test_seats_are_kept_over_a_restart():
    before = red_may_stand()
    host = Table(last_sheet=before.sheet, seats=before.sent(SeatsLearned)[-1].sides).tap(A)
    assert host.drop_from(BLUE, 4).heard("Red stands.")


def test_seats_are_saved_again_only_when_one_has_moved():
    host = red_may_stand()
    assert len(host.drop_from(BLUE + 5, 1).drop_from(GREEN, 1).sent(SeatsLearned)) == 3


def test_seats_are_kept_for_the_rematch():
    host = red_may_stand().play("tired").tap(A).play("target 12", "Red 1", "Blue 2", "Green 3")
    assert host.drop(9, 2, 1).drop_from(BLUE, 4).heard("Red stands.")


def test_a_screen_asks_of_the_stand_and_not_of_the_number():
    view = red_may_stand().tap(A).drop_from(GREEN, 3).arbiter.view
    assert (view.question, view.call) == (Question("Had Blue stood?", ("Yes", "No")), None)
