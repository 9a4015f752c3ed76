import cmath

import pytest

from firmware.errors import TimediskError
from pi_app.sim.bead_paths import on_disk
from pi_app.sim.table import Table
from pi_app.vision.reader import BoardReader
from tests.calibration.boards import BAYS, CUPS, profile_of
from tests.support.footage.recordings import ROOM_CHANGES

both_boards = pytest.mark.parametrize("board", [CUPS, BAYS], ids=["cups", "bays"])


def look(table):
    return BoardReader(profile_of(table.board)).look(table.still().pixels)


@both_boards
def test_the_bead_is_found_wherever_it_lies(board):
    table = Table(board)
    for lie in [*range(1, 13), "sloppy"]:
        table.spin()
        table.wait_for_disk()
        table.place_bead(lie)
        verdict = look(table).pocket_call
        assert (verdict.candidates[0], verdict.sure) == (lie, True)
    table.place_bead("spill")
    assert look(table).pocket_call is None


@pytest.mark.parametrize("upset", ROOM_CHANGES)
def test_a_changed_room_changes_no_answer(upset):
    table = Table(BAYS)
    for colour, spool in [("red", 3), ("white", 4), ("yellow", 12), ("blue", None)]:
        table.move_marble(colour, spool)
    table.place_bead(8)
    ROOM_CHANGES[upset](table.room)
    seen = look(table)
    assert (seen.pocket_call.candidates[0], seen.pocket_call.sure) == (8, True)
    assert seen.seated_marbles.colours == {3: "red", 4: "white", 12: "yellow"}


def test_a_hand_over_the_disk_is_not_taken_for_an_empty_disk():
    table = Table(CUPS)
    table.place_bead(2)
    table.hover(2)
    table.advance(table.free_at - 1.2)
    seen = BoardReader(profile_of(CUPS)).look(table.camera.read().pixels)
    assert not seen.pocket_call.sure


def test_a_board_moved_too_far_and_a_dark_room_are_refused():
    table = Table(CUPS)
    table.room.nudge_board(mm=250, degrees=15)
    with pytest.raises(TimediskError, match="does not show the board"):
        look(table)
    table.room.light(level=0.01)
    with pytest.raises(TimediskError, match="too dark"):
        look(table)


def test_confidence_falls_to_a_half_on_a_fret_and_both_sides_are_offered():
    reader = BoardReader(profile_of(BAYS))
    fret = reader.board.pockets.frets[6]  # between 6 and 7
    on, near, clear = (reader.judge(cmath.rect(0.85, fret + past)) for past in (0, 0.012, 0.1))
    assert {*on.candidates[:2]} == {6, 7}
    assert (on.sure, near.sure, clear.sure) == (False, False, True)
    assert near.candidates[:2] == (7, 6)
    assert on.confidence == pytest.approx(0.5)
    assert 0.5 < near.confidence < clear.confidence


def test_a_bead_on_the_axle_is_asked_about_and_not_passed_over():
    table = Table(CUPS)
    table.world.bead.hold(0, on_disk(CUPS, 1 + 1j))
    verdict = look(table).pocket_call
    assert (verdict.candidates[0], verdict.sure) == ("sloppy", False)
