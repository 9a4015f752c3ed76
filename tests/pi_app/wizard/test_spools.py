"""Which way the spools run, and when the marble must go all the way round."""

from dataclasses import replace

import cv2
import pytest

from calibration.fit import sighted_spools
from calibration.profile import Profile
from pi_app.sim.owner import Owner
from pi_app.sim.table import Table
from pi_app.vision.reader import BoardReader
from pi_app.wizard import words
from tests.support.harness import BOARD, CAMERA_ONLY, WIRING, B

pytestmark = pytest.mark.long

UNNUMBERED = replace(BOARD, spools_numbered=False)
WRONG_WAY = "That looked the wrong way round"


def mirror(camera):
    read = camera.read

    def mirrored():
        frame = read()
        return replace(frame, pixels=cv2.flip(frame.pixels, 1))

    camera.read = mirrored


def spools_seen(harness, flipped=False):
    """Red joins, and is then shown to the saved profile on three spools."""
    harness.runs_until("Who plays?")
    harness.join("red")
    reader, table = BoardReader(Profile.load(harness.folder.profile)), Table(harness.table.board)
    seen = []
    for spool in (1, 5, 12):
        table.move_marble("red", spool)
        pixels = table.still().pixels
        seen += reader.look(cv2.flip(pixels, 1) if flipped else pixels).seated_marbles.colours
    return seen


@pytest.mark.parametrize(
    ("board", "without"),
    [
        pytest.param(BOARD, CAMERA_ONLY, id="camera only"),
        pytest.param(UNNUMBERED, CAMERA_ONLY, id="no numbers"),
        pytest.param(replace(BOARD, numbering="clockwise"), ["ring"], id="halls"),
    ],
)
def test_a_mirrored_camera_does_not_reverse_the_spools(plug_in, board, without):
    harness = plug_in(board=board, without=without)
    mirror(harness.table.camera)
    harness.runs_until(WRONG_WAY)
    harness.runs_until(words.MIRRORED)
    harness.finishes()
    assert harness.layout.numbering == board.numbering
    assert spools_seen(harness, flipped=True) == [1, 5, 12]


class Backwards(Owner):
    """Takes eleven for one, once."""

    slips = True

    def put_marble(self, spool):
        spool, self.slips = 11 if self.slips else spool, False
        super().put_marble(spool)


@pytest.mark.parametrize("board", [BOARD, UNNUMBERED], ids=["numbers", "no numbers"])
def test_a_slip_is_not_taken_for_a_mirrored_camera(plug_in, board):
    harness = plug_in(board=board, owner=Backwards, without=CAMERA_ONLY)
    harness.runs_until(WRONG_WAY)
    harness.finishes()
    assert words.MIRRORED not in harness.said
    assert harness.layout.numbering == "counterclockwise"
    assert spools_seen(harness) == [1, 5, 12]


class OneSpoolOut(Owner):
    """Shows spools two and one for one and twelve, once."""

    slips = 2

    def put_marble(self, spool):
        spool, self.slips = spool % 12 + 1 if self.slips > 0 else spool, self.slips - 1
        super().put_marble(spool)


def test_a_wrong_pair_of_neighbours_is_found_out(plug_in):
    harness = plug_in(owner=OneSpoolOut, without=CAMERA_ONLY)
    harness.runs_until(words.WRONG_PAIR)
    harness.finishes()
    assert spools_seen(harness) == [1, 5, 12]


def test_spools_that_cannot_be_made_out_are_walked(plug_in, monkeypatch):
    monkeypatch.setattr(sighted_spools, "LEAST_LIKENESS", 2)
    harness = plug_in(without=CAMERA_ONLY)
    harness.runs_until("I cannot make out every spool")
    harness.runs_until("Now spool eleven.")
    harness.finishes()
    assert spools_seen(harness) == [1, 5, 12]


def test_a_dead_switch_in_spool_one_does_not_spare_the_others_the_walk(plug_in):
    harness = plug_in(without=["ring"])
    harness.table.world.dead_halls = {1}
    harness.runs_until(f"Now spool twelve. {words.FELT}")
    harness.runs_until("I did not feel spool one.")
    harness.owner_steps_aside()
    harness.table.world.dead_halls = set()
    harness.owner_returns()
    harness.owner.put_marble(1)
    harness.finishes()
    assert harness.layout.hall_spools == WIRING


def test_going_back_from_the_trial_asks_the_direction_again(plug_in):
    harness = plug_in(without=CAMERA_ONLY)
    harness.runs_until("Now a trial.")
    harness.owner_steps_aside()
    harness.tap_when_quiet(B)
    harness.runs_until("The spools run counterclockwise.", within=5)
    harness.owner_returns()
    harness.finishes(within=30)
