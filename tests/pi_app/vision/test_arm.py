"""The side of the table from which a drop was made, and the colours of the thrower's arm."""

import math
from collections import Counter

import pytest

from calibration.fit import fit_kit
from calibration.kit import Kit
from pi_app.messages.observations import DropCalled, HandsMoved
from pi_app.sim.arm import SeatedPerson
from pi_app.vision.watcher import Watcher
from tests.calibration.boards import CUPS, kit_of
from tests.pi_app.vision.watched import Watched
from tests.support.footage.evening import Evening

SEAT = math.tau / 6


def apart(side, other):
    return abs(math.remainder(side - other, math.tau))


def throw(table, seat, to=4):
    table.sit(seat)
    table.drop(to)
    table.watch()
    (call,) = table.said(DropCalled)
    return call


def test_each_call_tells_the_side_from_which_the_arm_came():
    table = Watched(CUPS)
    sides = [throw(table, seat, to).side for seat, to in ((0, 4), (1, 4), (3, "spill"), (0, 4))]
    assert [round(apart(side, sides[0]) / SEAT) for side in sides] == [0, 1, 3, 0]


def test_hands_that_lean_or_count_a_marble_on_are_not_the_throwers():
    table = Watched(CUPS)
    table.move_marble("red", 3)
    alone = throw(table, 0)
    with table.other_hand(2):
        table.lean(5)
    with table.other_hand(4):
        table.move_marble("red", 8, brushing=True)
    assert apart(throw(table, 0).side, alone.side) < SEAT / 4


def test_colours_tell_neighbours_apart_under_any_lamp():
    table = Watched(CUPS)
    table.seats = [SeatedPerson(0.0, person=0), SeatedPerson(0.2, person=1)]
    first, neighbour = throw(table, 0, 9), throw(table, 1)
    table.room.light(level=0.7, warmth=0.6)
    table.watch()
    again = throw(table, 0, 9)
    assert math.dist(first.sleeve[:3], again.sleeve[:3]) < 3
    assert math.dist(first.sleeve[:3], neighbour.sleeve[:3]) > 5


def test_a_knock_to_the_camera_is_no_hand():
    table = Watched(CUPS)
    table.room.nudge_camera(mm=1.5, degrees=0)
    table.watch()
    assert table.said(HandsMoved) == []


@pytest.mark.long
def test_people_keep_their_sides_when_the_board_is_put_back_turned():
    table = Watched(CUPS)
    before = throw(table, 0)
    table.room.nudge_board(mm=15, degrees=70)
    table.watch(8)
    turn = table.world.setting.at(table.now).board.turn
    table.seats = [SeatedPerson(1.1 - turn)]  # a simulated seat turns with the board
    assert apart(throw(table, 0).side, before.side) < SEAT / 4


@pytest.mark.long
def test_other_peoples_hands_seldom_pass_for_the_throwers():
    results = Counter()
    for seed in range(71, 83):
        evening = Evening(seed, 12)
        watcher = Watcher(fit_kit(Kit.open(kit_of(evening.board))))
        # A call that comes with the next spin is still of the turn before.
        sides = [
            (sum(turn.from_t + 0.5 < frame.t for turn in evening.turns), said.side)
            for frame in evening.film()
            for said in watcher.see(frame)
            if isinstance(said, DropCalled)
        ]
        # Each turn is taken from the next seat, so these are all the same side.
        first_seat = [side + turn * SEAT for turn, side in sides if side is not None]
        agreeing = max(sum(apart(a, b) < SEAT / 2 for b in first_seat) for a in first_seat)
        results.update(right=agreeing, wrong=len(first_seat) - agreeing)
        results.update(unknown=len(sides) - len(first_seat))
    print(results)
    assert results["right"] >= 0.95 * results.total()
