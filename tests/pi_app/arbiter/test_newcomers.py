"""Whoever is new at the table is offered the explanation, whatever the others know."""

import pytest

from pi_app.games.roulette import words
from pi_app.messages.requests import BeginGame
from tests.pi_app.arbiter.table import A, B, Table

OFFER = "Shall I explain the game?"
USUAL = "# marbles: red, blue\nplayers: Ada, Ben"


def begun(heading):
    return Table(games_played=9, headings=(USUAL,)).tell(BeginGame(heading))


@pytest.mark.parametrize(
    ("heading", "is_offered"),
    [
        (USUAL, False),
        ("# marbles: red, blue\nplayers: ben, Ada", False),
        ("# marbles: red, blue\nplayers: Ada, Cy", True),
        ("# marbles: red, green\nplayers: Ada, Ben", True),
    ],
)
def test_a_new_name_or_marble_is_offered_it(heading, is_offered):
    assert begun(heading).heard(OFFER) == is_offered


def test_a_latecomer_is_offered_it_once():
    host = begun(USUAL).play("target 7", "Ada 1", "Ben 2", "Ada 3", "Ben 9")
    assert host.play("Cy joins").heard(OFFER)
    assert host.tap(B).heard("target")
    host.tap(A).drop(3, 9, 9)
    assert host.state["phase"] == "target"
    assert sum(OFFER in text for text in host.said) == 1


def test_a_marble_or_a_drop_declines_it_and_chooses_the_target():
    with_cy = USUAL.replace("Ben", "Cy")
    assert begun(with_cy).put("red", 9).heard("Nine?")
    assert begun(with_cy).drop(9).heard("Nine?")


def test_after_it_two_rounds_are_told_in_full():
    host = begun("players: Ada, Cy").tap(A).tap(B).play("target 7", "Ada 1", "Cy 2")
    assert host.drop(3, 9).heard("Cy gives Ada a beast.")
    assert host.tap(A).drop(9, 3).heard("Ada gives Cy a beast.")
    assert host.tap(A).drop(3).lately == "Ada, three. Cy's turn."


def test_it_covers_the_whole_game():
    told = " ".join(words.HOW_TO_PLAY)
    topics = ("twelve beasts", "target", "order", "five", "goes back", "lose a turn", "stand")
    topics += ("may not stand", "tie", "no beasts", "tired", "dollar", "undo")
    assert [topic for topic in topics if topic not in told] == []
