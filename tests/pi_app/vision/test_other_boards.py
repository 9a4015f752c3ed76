"""Boards that nothing was tuned on, each played in one unbroken stream."""

from dataclasses import replace
from random import Random

import pytest

from pi_app.messages.observations import Advice, Advised
from pi_app.sim.board import Board
from tests.pi_app.vision.watched import Watched
from tests.support.footage.recordings import ROOM_CHANGES


@pytest.mark.long
@pytest.mark.parametrize("seed", range(100, 112))
def test_no_drop_is_called_wrongly_or_missed(seed):
    table, unsure = Watched(Board.from_seed(seed), seed=seed), 0
    upsets = list(ROOM_CHANGES.values())
    for turn in range(12):
        table.sit(turn % 6)
        if turn % 4 == 3:
            upsets[(seed + turn) % len(upsets)](table.room)
        truth = table.drop()
        calls = table.watch()
        assert calls in ([truth.call], ["unsure"])
        assert Advised(Advice.NEW_BEAD) not in table.said(Advised)
        unsure += calls == ["unsure"]
    assert unsure <= 1


@pytest.mark.long
@pytest.mark.parametrize("seed", range(112, 118))
def test_hands_that_fidget_between_drops_make_no_call(seed):
    table, dice = Watched(replace(Board.from_seed(seed), fps=15), seed=seed), Random(seed)
    fidgets = [
        table.spin,
        lambda: (table.spin(), table.reach_across()),
        lambda: table.place_bead("spill"),
        lambda: table.move_marble("red", dice.choice([None, *range(1, 13)])),
    ]
    unsure = 0
    for turn in range(10):
        table.sit(turn % 6)
        truth = table.drop("spill" if turn % 4 == 3 else None)
        table.wait_for_bead(1.6)
        dice.choice(fidgets)()
        calls = table.watch()
        assert calls in ([truth.call], ["unsure"])
        unsure += calls == ["unsure"]
    assert unsure <= 1
