"""Evenings on which people do what people do."""

import pytest

from pi_app.sim.players import Players
from tests.support.harness import A, B


@pytest.mark.long
def test_a_child_taps_twice_and_toys_with_the_disk(plug_in):
    evening = plug_in()
    table = evening.table
    evening.begin(target=12)
    evening.turn("red", 9, spool=9)
    evening.turn("blue", 7, spool=7)

    evening.hears("Red, three to go.", "tap A to stand")
    table.press(A, gap=0.15)
    table.press(A)
    assert "Blue stands" not in evening.hears("Red stands.", "Blue, five to go.")

    table.spin()
    table.stop_disk()
    table.place_bead(3)
    table.reach_across()
    assert evening.lull() == ""
    table.drop(6, spin=False)
    evening.hears("Spin the disk first.")

    table.drop(5)
    evening.hears("Blue, a fiver!", "Red wins the round.")
    evening.tap(B)
    while "Shall I strike it out?" not in evening.lull():
        evening.tap(B)
    evening.tap(A)
    evening.hears("Red gives Blue a beast.", "Blue, five to go.")

    evening.drop("blue", 4)
    evening.hears("Blue, four. One to go.")
    assert evening.sheet == ["Red 9", "Blue 7", "Red stand", "Blue 5", "undo", "Blue 4"]


@pytest.mark.long
def test_a_player_stands_without_pressing(plug_in):
    evening = plug_in()
    evening.begin(target=12)
    evening.turn("red", 10, spool=10)
    evening.turn("blue", 3, spool=3)

    evening.hears("Red, two to go.")
    evening.drop("blue", 8)
    assert "Too far" not in evening.hears("Red stands. Blue, eight. One to go.")
    state = evening.program.state()
    assert state["steps"] == {"Red": 10, "Blue": 11}
    assert state["herds"] == {"Red": 6, "Blue": 6}


@pytest.mark.long
def test_a_call_is_corrected_and_undo_reaches_back_through_the_end_of_a_round(plug_in):
    evening = plug_in()
    evening.begin(target=10)
    evening.hears("Red, ten to go.")
    evening.drop("red", 7)
    evening.hears("Red, seven.")
    evening.table.roll_on(8)
    evening.answers("The bead has moved. Was it an eight?", A)
    evening.hears("Red, eight. Two to go.")
    evening.move("red", 4)
    evening.hears("Red to spool eight.")
    evening.move("red", 8, brushing=True)

    evening.drop("blue", 11)
    evening.hears("Red wins the round.")
    evening.hold(B)
    evening.answers("Take back Blue's eleven?", A)
    evening.hears("Red gives Blue a beast.", "Blue, ten to go.")
    assert evening.program.state()["steps"] == {"Red": 8, "Blue": 0}


def test_the_plug_is_pulled_in_mid_round(plug_in):
    evening = plug_in()
    evening.begin(target=12)
    evening.turn("red", 9, spool=9)

    evening = plug_in()
    state = evening.play_out(evening.seat(rounds=1, drops=[5]))
    assert "Red to spool nine." in evening.heard
    assert state["round_winners"] == ["Red"]


@pytest.mark.long
def test_the_light_changes_and_things_are_knocked_between_turns(plug_in):
    class Restless(Players):
        def drop(self, name, to=None):
            upsets.pop(0)()
            evening.table.wait(2)
            super().drop(name, to)

    evening = plug_in()
    room = evening.table.room
    evening.simulation.ring_glows = True
    upsets = [
        lambda: room.light(second_lamp=120j),
        lambda: room.nudge_camera(),
        lambda: room.light(second_lamp=None, level=0.55),
        lambda: room.nudge_board(),
        lambda: room.light(shadow=-60 + 40j),
    ]
    drops = [3, 8, 4, 7, 11]
    state = evening.play_out(evening.seat(Restless, rounds=1, targets=[12], drops=drops))
    assert evening.calls == drops
    assert state["winner"] == "Blue"


@pytest.mark.long
def test_players_who_read_the_bead_differently_count_their_number_out(plug_in):
    class Overruling(Players):
        def take_turn(self, name, *, may_stand):
            self.drop(name, 3)
            self._intended = 11

    evening = plug_in()
    players = evening.seat(Overruling, targets=[12], drops=[2, 9])
    assert evening.clock.run_until(lambda: "Blue, twelve to go." in evening.heard, within=200)
    assert evening.clock.run_until(lambda: evening.table.marbles == {"red": 11}, within=60)
    assert evening.sheet[-3:] == ["Red 3", "undo", "Red 11"]
    assert len(players.drops) == 3


@pytest.mark.long
def test_five_play_a_short_game_to_its_end_with_no_marble_pointed_out(plug_in):
    evening = plug_in()
    players = evening.seat(count=5, short=True, rounds=99)
    state = evening.play_out(players)
    assert len(state["herds"]) == 5
    assert len(state["round_winners"]) >= 8 or 12 in state["herds"].values()
    assert evening.calls == [truth.call for truth in players.drops]
    assert not [said for said in evening.heard if "take your marble off" in said]
