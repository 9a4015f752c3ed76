import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from calibration.profile import Profile
from pi_app.camera.opening import open_in_focus
from pi_app.dialogue.words import GREETING
from pi_app.runtime.modes import Opening
from pi_app.sim.board import MARBLES
from pi_app.sim.players import Players
from pi_app.sim.scene import Nudge, Setting
from pi_app.sim.table import Table
from pi_app.vision.reader import BoardReader
from pi_app.wizard import words
from tests.calibration.boards import CUPS, kit_of
from tests.support.harness import BOARD, WIRING, A, B

pytestmark = pytest.mark.usefixtures("calibrated")


def test_a_board_that_has_not_moved_is_checked_in_under_five_seconds(plug_in, calibrated):
    harness = plug_in()
    harness.table.place_bead(4)
    harness.table.move_marble("green", None)
    harness.table.room.light(level=0.6, warmth=0.5)
    assert harness.runs_until("Who plays?") < 5
    assert harness.said == f"{GREETING} Who plays?"
    assert harness.folder.profile.read_bytes() == calibrated


def test_nudges_are_mended_even_when_together_they_are_out_of_reach(plug_in):
    for day in (1, 2, 3):
        harness = plug_in()
        moved = Setting(camera=Nudge(25 * day, 0.03 * day))
        harness.table.world.setting.hold(0, moved)
        assert harness.runs_until("Who plays?") < 5
    harness.table.place_bead(10)
    look = BoardReader(Profile.load(harness.folder.profile)).look(harness.table.still().pixels)
    assert look.pocket_call.candidates[0] == 10


def test_a_board_moved_too_far_can_be_put_back(plug_in):
    harness = plug_in()
    harness.table.room.nudge_board(mm=250, degrees=40)
    assert harness.runs_until("The board is not where I learned it.") < 5
    harness.table.world.setting.hold(harness.table.now, Setting())
    harness.runs_until("Who plays?", within=5)


def test_a_board_put_down_one_spool_round_is_found_with_no_wizard(plug_in, calibrated):
    harness = plug_in()
    harness.table.room.nudge_board(mm=4, degrees=30)
    assert harness.runs_until("I have found the board in its new place.") < 10
    assert "learn" not in harness.said
    was, now = json.loads(calibrated), json.loads(harness.folder.profile.read_bytes())
    assert (now["layout"], now["board"]["face"]) == (was["layout"], was["board"]["face"])
    assert now["board"]["spools"] != was["board"]["spools"]


def test_a_board_that_is_not_found_can_be_played_as_it_is(plug_in):
    harness = plug_in()
    harness.table.room.nudge_board(mm=250, degrees=30)
    assert harness.runs_until("The board is not where I learned it.") < 5
    harness.tap_when_quiet(B)
    harness.runs_until("Who plays?", within=10)


@pytest.mark.long
def test_else_it_starts_over_and_the_old_profile_stands_meanwhile(plug_in, calibrated):
    harness = plug_in(board=replace(BOARD, seed=9, painted=True, pockets="bays", roll=75))
    harness.runs_until("The board is not where I learned it.")
    harness.runs_until(words.BEGIN, within=30)
    harness.runs_until("Put the bead on three.")
    harness.owner_steps_aside()
    harness.table.press(B, hold=True)
    harness.runs_until("Stop learning for now?")
    harness.tap_when_quiet(A)
    harness.runs_until("Who plays?")
    assert harness.folder.profile.read_bytes() == calibrated
    assert (harness.folder.path / "kit.unfinished" / "bead-12.jpg").exists()


def test_another_picture_size_starts_over_at_once(plug_in):
    harness = plug_in(board=replace(BOARD, size=(800, 600)))
    harness.runs_until(f"{words.OTHER_CAMERA} Let us learn the board.", within=10)


def test_a_damaged_profile_is_learned_anew(plug_in, tmp_path, calibrated):
    (tmp_path / "profile.json").write_bytes(calibrated[:5000])
    plug_in().runs_until(words.BEGIN, within=10)


def test_a_dark_room_does_not_start_it_over(plug_in):
    harness = plug_in()
    harness.table.room.light(level=0.02)
    harness.runs_until("Who plays?", within=10)
    harness.clock.advance(10)
    assert "learn" not in harness.said


def test_a_dead_camera_is_said_once_and_play_begins(plug_in):
    harness = plug_in()
    harness.table.camera.unplugged = True
    harness.runs_until("Who plays?", within=12)
    assert harness.said.count("The camera is not working.") == 1


@pytest.mark.long
def test_a_new_bead_is_learned_alone(plug_in):
    board = replace(BOARD, bead="blue")
    harness = plug_in(board=board, opening=Opening.WIZARD_ONLY)
    harness.owner.wanted = "bead"
    before = Profile.load(harness.folder.profile)
    assert harness.finishes() < 70
    assert harness.program.calibrated
    assert "spool" not in harness.said
    after = Profile.load(harness.folder.profile)
    assert after.layout == before.layout
    assert not np.allclose(*(each.board.bead.colours.mean(axis=(0, 1)) for each in (before, after)))
    table = Table(board)
    table.place_bead(5)
    assert BoardReader(after).look(table.still().pixels).pocket_call.candidates[0] == 5


def test_a_new_marble_is_learned_in_mid_game_and_the_game_is_offered_back(plug_in):
    harness = plug_in(marbles=["orange"])
    players = Players(harness.table)
    harness.simulation.people.append(players)
    harness.runs_until("Blue, drop for the order.")
    harness.simulation.people.remove(players)
    harness.table.room.light(level=0.7)
    harness.owner.wanted = "marble"
    harness.choose_from_menu("Calibrate")
    harness.finishes(within=40)
    harness.runs_until("There is an unfinished game, of Red and Blue.")
    assert harness.said.count("Hello") == 1
    assert harness.layout.marbles == (*MARBLES, "orange")
    assert harness.layout.hall_spools == WIRING
    assert (harness.folder.kit / "marble-orange.jpg").exists()
    table = Table(BOARD)
    for spool, colour in enumerate(("red", "orange", "yellow"), start=4):
        table.move_marble(colour, spool)
    look = BoardReader(Profile.load(harness.folder.profile)).look(table.still().pixels)
    assert look.seated_marbles.colours == {4: "red", 5: "orange", 6: "yellow"}


def test_a_marble_can_be_given_another_name(plug_in, tmp_path):
    shutil.copy(kit_of(CUPS) / "marble-purple.jpg", tmp_path / "kit")
    harness = plug_in(marbles=["purple"], opening=Opening.WIZARD_ONLY)
    harness.owner.wanted = "marble"
    harness.runs_until("Is that marble purple?")
    harness.owner_steps_aside()
    while harness.heard[-1] != "Is that marble pink?":
        harness.tap_when_quiet(B)
        harness.runs_until("Is that marble")
    harness.clock.advance(1)
    harness.tap_when_quiet(A)
    harness.runs_until("It looks just like the purple marble. Shall it take that one's place?")
    harness.tap_when_quiet(A)
    harness.finishes(within=10)
    assert sorted(harness.layout.marbles) == sorted({*MARBLES, "pink"} - {"purple"})
    assert not (harness.folder.kit / "marble-purple.jpg").exists()


def test_a_lookalike_that_is_not_to_take_the_others_place_is_refused(plug_in):
    harness = plug_in(marbles=["ivory"], opening=Opening.WIZARD_ONLY)
    harness.owner.wanted = "marble"
    harness.runs_until("Is that marble white?")
    harness.owner_steps_aside()
    while harness.heard[-1] != "Is that marble grey?":
        harness.tap_when_quiet(B)
        harness.runs_until("Is that marble")
    harness.clock.advance(1)
    harness.tap_when_quiet(A)
    harness.runs_until("It looks just like the white marble.")
    harness.tap_when_quiet(B)
    harness.runs_until("That looks too like the white marble. Use another")
    harness.tap_when_quiet(A)
    harness.finishes(within=10)
    assert harness.layout.marbles == MARBLES


@pytest.mark.parametrize("without", [["halls"], []], ids=["seen", "felt"])
def test_a_lookalike_is_warned_of_and_joins_only_if_it_is_felt(plug_in, without):
    harness = plug_in(without=without)
    harness.runs_until("Who plays?")
    harness.join("white")
    harness.pause()
    harness.table.move_marble("ivory", 9)
    harness.runs_until("That marble looks too like the white one.", within=12)
    harness.wait(8)
    assert harness.said.count("too like") == 1
    assert ("Player 2 joins." in harness.said) == (not without)
    assert harness.layout.marbles == MARBLES


def test_the_camera_is_opened_with_the_optics_that_were_stored(tmp_path):
    assert open_in_focus(lambda optics: optics, tmp_path / "profile.json").gain == 1
    assert open_in_focus(lambda optics: optics, tmp_path / "none.json") is None
