"""Whole games in which nobody touches a button, from the messages that vision would send.

`pytest -m long -s tests/pi_app/arbiter/test_seated_evenings.py` prints the counts.
"""

from collections import Counter

from tests.pi_app.arbiter.seated_family import TIDY, SeatedGame

DROPS_FOR_EACH_QUESTION = 15


def play(habits, seeds):
    return sum((SeatedGame(seed, habits).play().counts() for seed in seeds), Counter())


def test_a_few_tidy_games():
    counts = play(TIDY, range(5))
    assert counts["exact"] == 5
