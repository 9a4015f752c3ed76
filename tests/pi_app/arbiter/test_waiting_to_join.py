"""Somebody who gives their name on a screen during a round, and joins at the next."""

import pytest

from pi_app.games import registry
from pi_app.messages.outcomes import Refused
from tests.pi_app.arbiter.table import A, Table

WYN = "Wyn, Jr joins # marble: green"


def seats(host):
    return [(seat.name, seat.colour) for seat in host.arbiter.view.game.seats][2:]


def test_they_are_seated_after_a_restart_with_their_name_and_marble():
    host = Table.in_a_round().play(WYN)
    assert host.heard("joins at the next round.")
    assert seats(host) == []
    later = Table(last_sheet=host.sheet).tap(A).drop(7, 9)
    assert seats(later) == [("Wyn, Jr", "green")]


def test_so_is_somebody_who_set_a_marble_down():
    host = Table.in_a_round().put("green", 10).wait(4)
    assert seats(Table(last_sheet=host.sheet).tap(A).drop(7, 9)) == [("Green", "green")]


def test_a_name_can_be_given_while_the_game_is_offered_back():
    host = Table(last_sheet=Table.in_a_round().drop(7).sheet).play(WYN).drop(9)
    assert seats(host) == [("Wyn, Jr", "green")]


def test_they_join_once_and_stay_out_when_that_is_undone():
    host = Table.in_a_round().play(WYN).drop(7, 9).play("undo")
    assert seats(host) == seats(Table(last_sheet=host.sheet).tap(A).wait(5)) == []


def test_they_can_leave_before_they_sit_down_and_the_round_goes_on():
    host = Table.in_a_round().drop(7).play(WYN)
    offers = {offer.label: offer for offer in host.arbiter.view.game.seating}
    assert "Join with green" not in offers
    host.play(offers["Wyn, Jr leaves"].line)
    assert "Wyn" not in host.sheet
    assert host.drop(9).state["herds"] == {"Red": 7, "Blue": 5}


@pytest.mark.parametrize(
    ("players", "name", "why"),
    [
        (2, "RED", "is playing already"),
        (2, "wyn, jr", "is playing already"),
        (2, "Tired", "use another name"),
        (5, "Zoe", "six is a full table"),
    ],
)
def test_whoever_could_not_join_then_is_told_now(players, name, why):
    host = Table.in_a_round(players=players).play(WYN)
    sheet = host.sheet
    (refusal,) = host.play(f"{name} joins").sent(Refused)
    assert why in str(refusal)
    assert host.sheet == sheet


def test_a_comment_that_names_nobody_who_could_play_seats_nobody():
    sheet = registry.read("players: Una, Vic\n# joins at the next round: undo; red\ntarget 3")
    assert "joins" not in sheet.heading


@pytest.mark.parametrize("players", [5, tuple("VWXYZ")])
def test_five_begin_as_four_and_the_fifth_joins_at_once(players):
    assert sorted(Table(players=players).state["herds"].values()) == [2, 2, 2, 3, 3]
