"""Vision reads the printed board, as the simulator draws it."""

from random import Random

import pytest

from pi_app.sim.board import MARBLES, NUMBERS, Board
from pi_app.vision.outcomes import CREEPING_S
from pi_app.vision.spool_reader import SpoolReader
from tests.calibration.boards import profile_of
from tests.pi_app.vision.watched import Watched
from tests.support.footage.recordings import ROOM_CHANGES

SLOPPY_S = CREEPING_S + 1
"""A bead that lies on no number is called only when it has had time to roll into a cup."""


def marbles_seen(table):
    learned = profile_of(table.board).board
    return SpoolReader(learned.spools).read(table.still().pixels, learned.pose).colours


def test_it_is_learned_and_a_drop_and_a_marble_are_read():
    table = Watched(Board(fps=15).printed())
    table.drop(7)
    assert table.watch() == [7]
    table.move_marble("purple", 4)
    assert marbles_seen(table) == {4: "purple"}


@pytest.mark.long
@pytest.mark.parametrize("seed", range(200, 208))
def test_every_cup_is_called_under_any_lamp_and_camera(seed):
    table, dice = Watched(Board.from_seed(seed).printed(), seed=seed), Random(seed)
    seated = dict(zip(dice.sample(NUMBERS, len(MARBLES)), MARBLES, strict=True))
    for spool, colour in seated.items():
        table.move_marble(colour, spool)
    assert table.watch() == []
    assert marbles_seen(table) == seated

    drops, calls = dice.sample([*NUMBERS, "sloppy", "spill"], 14), []
    for turn, to in enumerate(drops):
        table.sit(turn % 6)
        if turn % 4 == 3:
            dice.choice(list(ROOM_CHANGES.values()))(table.room)
        table.drop(to)
        calls.append(table.watch(SLOPPY_S if to == "sloppy" else 2))
    print(f"{table.board}: {list(zip(drops, calls, strict=True))}")
    assert all(call in ([to], ["unsure"]) for to, call in zip(drops, calls, strict=True))
    assert calls.count(["unsure"]) <= 1
