"""The seated people's games, before any picture is drawn."""

import math

from pi_app.games import registry
from pi_app.sim.table import Table
from tests.support.footage.family import Family, Habits

HEADING = "players: Red, Blue, Green, Yellow\nbroke: plays-on"
UNRULY = Habits(neighbours=1, out_of_turn=0.2, for_fun=1, second_try=1)


def family(seed, habits):
    return Family(Table(seed=seed), registry.read(HEADING), seed=seed, habits=habits)


def test_only_turns_are_on_the_sheet_and_no_button_is_touched():
    game = family(1, UNRULY)
    assert {throw.kind for throw in game.throws} == {"turn", "out-of-turn", "for-fun", "second-try"}
    turns = [f"{throw.player} {throw.drop}" for throw in game.throws if throw.kind == "turn"]
    drops = [line for line in game.sheet if "stand" not in line and "target" not in line]
    assert turns == drops
    assert any("stand" in line for line in game.sheet)
    assert not any(game.table.world.button.at(t / 10) for t in range(int(game.table.free_at * 10)))
    assert game.table.marbles == {}


def test_neighbours_share_a_side_and_everybody_looks_different():
    red, blue, green, _ = seats = family(2, UNRULY).seats
    assert abs(red.angle - blue.angle) < math.radians(36) < abs(blue.angle - green.angle)
    assert len({seat.person for seat in seats}) == 4


def test_marbles_lie_where_the_sheet_has_them_unless_they_are_miscounted():
    def misplaced(habits):
        game, match, count = family(3, habits), registry.read(HEADING), 0
        throws = (throw for throw in game.throws if throw.kind == "turn")
        for line in game.sheet:
            if "stand" not in line and "target" not in line:
                halls = game.table.world.halls(next(throws).released_t)
                occupied = {spool for spool, felt in enumerate(halls, start=1) if felt}
                count += occupied != set(filter(None, match.state()["steps"].values()))
            match.play(line)
        return count

    assert misplaced(Habits(late_marble=0, miscounted=0)) == 0
    assert misplaced(Habits(late_marble=0, miscounted=1, left_miscounted=1)) > 0
