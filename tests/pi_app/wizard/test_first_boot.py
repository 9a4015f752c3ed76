import json
import shutil

import pytest
from typer.testing import CliRunner

from calibration.kit import Kit
from calibration.profile import Profile
from calibration.profile_file import load_layout
from pi_app.cli.app import app
from pi_app.messages.calibration_progress import BEAD_STEPS, PICTURE_STEPS, SPOOL_STEPS
from pi_app.sim.board import MARBLES, NUMBERS
from pi_app.sim.owner import Owner
from pi_app.sim.table import Table
from pi_app.vision.reader import BoardReader
from pi_app.wizard import words
from tests.support.harness import (
    BOARD,
    CAMERA_ONLY,
    RING_TWELVE,
    WIRING,
    A,
    B,
    boards,
    first_calibration,
)

BOARDS = boards(1, 3, 5, 7, 8, 100, 101, 102)


def as_counted(board, spool):
    return spool if board.spools_numbered else board.steps_to(spool)


@pytest.mark.parametrize("board", BOARDS)
def test_with_halls_a_careful_owner_walks_round_in_two_minutes_and_is_never_corrected(board):
    harness = first_calibration(board)
    assert harness.took < 120
    assert harness.said.count(words.FELT) == 1
    assert harness.said.count("Did it end as") == 1
    assert "Is that marble" not in harness.said
    assert harness.said.count("Hello") == 1


@pytest.mark.parametrize("board", BOARDS)
def test_wires_ring_numbering_and_marbles_are_learned(board):
    layout = first_calibration(board).layout
    assert layout.hall_spools == tuple(as_counted(board, spool) for spool in WIRING)
    assert (layout.ring_twelve, layout.ring_clockwise) == (RING_TWELVE, False)
    assert layout.numbering == (board.numbering if board.spools_numbered else "counterclockwise")
    assert layout.marbles == MARBLES
    assert layout.optics.gain == pytest.approx(1)


@pytest.mark.parametrize("board", BOARDS)
def test_a_camera_alone_needs_the_spin_four_beads_and_two_spools(board):
    harness = first_calibration(board, *CAMERA_ONLY)
    assert harness.took < 70
    assert harness.said.count("Did it end as") == 1
    assert harness.said.count("The spools run") == board.spools_numbered
    assert Kit.open(harness.folder.kit).files.keys() == {
        *("empty", "spin", *BEAD_STEPS, "spool-1", "spool-12")
    }
    assert harness.layout.numbering == first_calibration(board).layout.numbering
    assert harness.layout.marbles == MARBLES


@pytest.mark.parametrize("without", [(), CAMERA_ONLY], ids=["walked", "by sight"])
@pytest.mark.parametrize("board", BOARDS)
def test_the_profile_reads_the_board(board, without):
    profile = Profile.load(first_calibration(board, *without).folder.profile)
    reader, table = BoardReader(profile), Table(board)
    for colour, spool in zip(MARBLES, NUMBERS[::2], strict=True):
        table.move_marble(colour, spool)
    for number in NUMBERS:
        table.place_bead(number)
        look = reader.look(table.still().pixels)
        assert look.pocket_call.candidates[0] == number
    assert look.seated_marbles.colours == {
        as_counted(board, at): c for c, at in table.marbles.items()
    }


def test_the_kit_is_saved_whole_and_refitting_it_keeps_the_wiring(calibrated, tmp_path):
    kit = Kit.open(tmp_path / "kit")
    assert kit.files.keys() == {"empty", "spin", *PICTURE_STEPS}
    assert not list(tmp_path.glob("*.unfinished"))
    words = ["calibrate", "--kit", str(tmp_path / "kit"), "--data-dir", str(tmp_path)]
    run = CliRunner().invoke(app, words)
    assert (run.exit_code, run.stderr) == (0, "")
    assert Profile.load(tmp_path / "profile.json").layout.hall_spools == WIRING
    assert Kit.open(tmp_path / "kit") == kit


@pytest.mark.long
def test_unplugged_halfway_it_goes_on_from_the_step_that_it_was_at(plug_in, tmp_path):
    harness = plug_in(marbles=["blue"])
    harness.runs_until("Now spool five.")
    harness = plug_in(marbles=["blue"])
    assert not (tmp_path / "profile.json").exists()
    harness.runs_until("Shall we go on from there?")
    harness.runs_until("Now spool five.", within=10)

    harness.runs_until("Now spool seven.")
    harness.owner_steps_aside()
    harness.tap_when_quiet(B)
    harness.runs_until("Set a marble on spool six.", within=3)
    harness.table.camera.unplugged = True
    harness.runs_until(words.CAMERA_LOST)
    harness.table.camera.unplugged = False
    harness.runs_until("Set a marble on spool six.")
    harness.owner_returns()

    harness.runs_until("Now a trial.")
    harness.owner_steps_aside()
    harness.tap_when_quiet(A)
    harness.finishes(within=5)
    assert "Put the bead" not in harness.said
    assert harness.layout.hall_spools == WIRING
    assert "The spools run" not in harness.said
    assert harness.layout.numbering == BOARD.numbering


def test_a_walk_that_the_first_release_left_unfinished_is_carried_on(plug_in, calibrated, tmp_path):
    layout = load_layout(tmp_path / "profile.json").model_copy(update={"marbles": ("red",)})
    (tmp_path / "profile.json").unlink()
    draft = (tmp_path / "kit").rename(tmp_path / "kit.unfinished")
    shutil.copy(draft / "spool-12.jpg", draft / "marble-red.jpg")
    done = ["spin", "ring", *BEAD_STEPS, "numbers", *SPOOL_STEPS, "marbles", "switches"]
    notes = {"version": 1, "plan": [*done, "trial"], "done": done, "layout": layout.model_dump()}
    (draft / "notes.json").write_text(json.dumps(notes))
    harness = plug_in()
    harness.runs_until("The spools run counterclockwise.", within=15)
    harness.finishes(within=25)
    assert "marble" not in harness.said
    assert harness.layout == layout


class OutByOne(Owner):
    """Reads the numeral beside the pocket, until told that the trial has failed."""

    slip = 1

    def hear(self, heard):
        self.slip *= heard.sentence != words.TRIAL_FAILED
        super().hear(heard)

    def put_bead(self, number):
        super().put_bead((number + self.slip - 1) % 12 + 1)


@pytest.mark.long
def test_the_trial_catches_four_beads_that_agree_and_are_all_wrong(plug_in):
    harness = plug_in(owner=OutByOne, marbles=["red"])
    harness.runs_until(words.TRIAL_FAILED)
    harness.finishes()
    table = Table(BOARD)
    table.place_bead(7)
    look = BoardReader(Profile.load(harness.folder.profile)).look(table.still().pixels)
    assert look.pocket_call.candidates[0] == 7


@pytest.mark.long
def test_a_machine_eight_times_slower_gets_through_it(plug_in):
    harness = plug_in(slowdown=8)
    harness.finishes(within=400)
    assert harness.layout.hall_spools == WIRING
