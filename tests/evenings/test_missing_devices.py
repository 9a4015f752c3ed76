"""A whole game can be played without any one device."""

import pytest

from pi_app.dialogue.prompts import Caution
from pi_app.sim.players import Players
from tests.support.harness import A, B

pytestmark = pytest.mark.long

DROPS = [2, 9, 6, "spill", 3, 10, 4]
SHEET = [
    *("target 12", "Red 2", "Blue 9"),
    *("Red 6", "Blue spill", "Red 3", "Blue 10", "Red 4", "tired"),
]


@pytest.mark.parametrize("without", [["camera"], ["halls", "ring"], ["camera", "halls"]], ids=str)
def test_a_game_with_no(plug_in, without):
    evening = plug_in(without=without)
    state = evening.play_out(evening.seat(rounds=1, targets=[12], drops=DROPS))
    sheet = [line.replace("Player 1", "Red").replace("Player 2", "Blue") for line in evening.sheet]
    assert sheet == SHEET
    assert list(state["herds"].values()) == [5, 7]
    assert not [words for words in evening.heard if "not working" in words]


def test_the_camera_is_unplugged_and_plugged_in_again(plug_in):
    class Clumsy(Players):
        def take_turn(self, name, *, may_stand):
            camera = evening.table.camera
            if camera.unplugged == (len(self.drops) == 3) and len(self.drops) in (2, 3):
                camera.unplugged = not camera.unplugged
                # The arbiter notices, says so, and asks for the turn again.
            else:
                super().take_turn(name, may_stand=may_stand)

    evening = plug_in()
    evening.play_out(evening.seat(Clumsy, rounds=1, targets=[12], drops=DROPS))
    assert evening.sheet == SHEET
    assert evening.calls == [drop for drop in DROPS if drop != 6]
    assert evening.heard.count("The camera is not working.") == 1
    assert evening.heard.count("The camera is back.") == 1


def test_a_game_with_no_sound_is_played_by_the_ring(plug_in):
    evening = plug_in(without=["speaker", "voice"])
    yes_or_no = ("yellow", {3, 9})
    for place, colour in enumerate(("red", "blue"), start=1):
        evening.sees("white", {place})
        evening.move(colour, place)
        evening.sees(colour, {place})
    evening.tap(A)
    evening.sees("yellow", range(1, 9))  # the short game's eight rounds
    evening.tap(A)
    evening.sees("yellow", {1})  # Game One
    evening.tap(A)
    evening.sees(*yes_or_no)
    evening.tap(B)

    evening.sees("white", range(1, 13))
    evening.move("red", 10)
    evening.sees("yellow", {10})
    evening.tap(A)
    evening.move("red", None)
    evening.move("blue", None)
    evening.sees("red", range(1, 13))
    evening.drop("red", 2)
    evening.sees("blue", range(1, 13))
    evening.drop("blue", 9)

    evening.sees("red", {12, *range(1, 11)})  # the way from the start to the target
    evening.drop("red", 8)
    evening.sees("red", {8})
    evening.move("red", 8)
    evening.sees("blue", {12, *range(1, 11)})
    evening.drop("blue", 6)
    evening.sees("blue", {6})
    evening.move("blue", 6)
    evening.sees("red", {8, 9, 10})
    evening.tap(A)
    evening.sees("blue", range(6, 11))
    evening.tap(A)
    evening.sees(*yes_or_no)  # this stand would end the round
    evening.clock.advance(Caution.FINAL.value)
    evening.tap(A)

    evening.sees("red", range(1, 8))  # Red's seven beasts
    evening.hold(A)
    evening.sees("blue", {1})
    evening.tap(A)
    for place in (2, 3):  # "We are tired" is third in the first list
        evening.tap(B)
        evening.sees("blue", range(1, place + 1))
    evening.tap(A)
    evening.sees(*yes_or_no)
    evening.clock.advance(Caution.FINAL.value)
    evening.tap(A)
    evening.lull()
    assert evening.heard == []
    assert evening.program.state()["winner"] == "Red"
