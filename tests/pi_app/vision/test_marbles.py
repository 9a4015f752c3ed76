"""The marbles over time, with hands about."""

import cv2
import pytest

from pi_app.messages.observations import MarblesSeen
from pi_app.sim.table import Table
from pi_app.vision.marbles import MarbleWatcher
from pi_app.vision.reader import BoardReader
from tests.calibration.boards import CUPS, profile_of
from tests.pi_app.vision.test_spool_reader import pixel_of, point


def picture(hand_on=None, knocked=None, **marbles):
    table = Table(CUPS)
    for colour, spool in marbles.items():
        table.move_marble(colour, spool)
    if knocked:
        table.room.knock_spool(knocked, 6)
    pixels = table.still().pixels.copy()
    if hand_on:
        cv2.circle(pixels, point(pixel_of(CUPS, hand_on)), 36, (90, 130, 190), -1)
    return pixels


class Base:
    def __init__(self, every=0.25, **marbles):
        self.watcher, self.t, self.every = MarbleWatcher(BoardReader(profile_of(CUPS))), 0.0, every
        assert self.show(picture(**marbles), 1) == [MarblesSeen({n: c for c, n in marbles.items()})]

    def show(self, pixels, seconds):
        said = []
        for _ in range(round(seconds / self.every)):
            said += self.watcher.step(self.t, pixels)
            self.t += self.every
        return said


def test_a_resting_hand_hides_one_spool_and_the_others_are_still_read():
    base = Base(red=3, blue=7)
    assert base.show(picture(hand_on=3, red=3, blue=7), 1) == [
        MarblesSeen({3: "red", 7: "blue"}, {3})
    ]
    assert base.show(picture(hand_on=3, red=3, blue=9), 2) == [
        MarblesSeen({3: "red", 9: "blue"}, {3})
    ]


def test_a_marble_that_turns_up_elsewhere_is_not_kept_on_its_hidden_spool():
    base = Base(red=3)
    assert base.show(picture(hand_on=3, red=5), 1)[-1] == MarblesSeen({5: "red"}, {3})


@pytest.mark.parametrize("every", [1 / 30, 0.1, 0.25])
def test_a_marble_that_only_touches_a_spool_is_not_reported_at_any_rate(every):
    base = Base(every, red=3)
    assert base.show(picture(red=4), 0.3) + base.show(picture(red=5), 0.3) == []
    assert base.show(picture(red=6), 1) == [MarblesSeen({6: "red"})]


def test_a_marble_that_is_taken_away_is_reported():
    assert Base(red=3).show(picture(), 1.5) == [MarblesSeen({})]


@pytest.mark.parametrize("spool", [3, 4])
def test_a_knock_is_no_news(spool):
    assert Base(red=3).show(picture(knocked=spool, red=3), 3) == []


def test_pictures_that_are_seconds_apart_need_only_two_to_agree():
    base = Base(red=3)
    base.every = 4
    assert base.show(picture(red=8, knocked=8), 12)[-1] == MarblesSeen({8: "red"})
