"""Whole games in which nobody touches a button, from the messages that vision would send.

`pytest -m long -s tests/pi_app/arbiter/test_seated_evenings.py` prints the counts, which
`SeatedGame.counts` explains.
"""

from collections import Counter
from functools import cache

import pytest

from tests.pi_app.arbiter.seated_family import AS_FILMED, TIDY, Habits, SeatedGame

FRESH = range(3000, 3200)
"""The arbiter's constants were chosen, and its faults mended, on seeds below 2200."""
DROPS_FOR_EACH_QUESTION = 15
UNRULY = Habits()


@cache
def play(habits, seeds):
    counts = sum((SeatedGame(seed, habits).play().counts() for seed in seeds), Counter())
    print(f"\n{dict(counts)}")
    return counts


def test_in_a_few_games_no_drop_is_left_with_the_wrong_player():
    counts = play(UNRULY, range(6))
    assert counts["no_turns"] > 0
    assert counts["wrong"] == 0


def test_arms_that_were_learned_the_wrong_way_round_are_put_right_by_the_marbles():
    """In this game two neighbours are mistaken for each other in the drops for the order."""
    assert SeatedGame(2043, UNRULY).play().counts()["wrong"] == 0


def test_a_number_that_only_its_marble_showed_is_not_given_up_for_the_cameras_guess():
    assert SeatedGame(2028, TIDY).play().counts()["exact"]


@pytest.mark.long
@pytest.mark.xfail(strict=True, reason="the target is not met: docs/figures.md has the count")
def test_no_drop_is_charged_to_the_wrong_player_in_silence_and_left_so():
    assert play(UNRULY, FRESH)["silent"] == 0


@pytest.mark.long
def test_few_drops_are_left_wrong():
    """These limits are not the target. They keep what has been reached from being lost."""
    counts = play(UNRULY, FRESH)
    assert counts["silent"] <= 0.0015 * counts["drops"]
    assert counts["wrong"] + counts["miscounted"] <= 0.01 * counts["drops"]


@pytest.mark.long
@pytest.mark.parametrize("habits", [TIDY, AS_FILMED], ids=["poor vision", "as filmed"])
def test_people_who_keep_to_the_rules_are_seldom_asked(habits):
    counts = play(habits, FRESH)
    assert counts["silent"] <= 0.001 * counts["drops"]
    assert counts["questions"] * DROPS_FOR_EACH_QUESTION <= counts["drops"]
