"""One owner makes every mistake once, and does what is then said."""

import functools
from dataclasses import replace

import pytest

from calibration.profile import Profile
from pi_app.sim.board import NUMBERS
from pi_app.sim.owner import Owner
from pi_app.sim.scene import Nudge, Setting
from pi_app.sim.table import Table
from pi_app.vision.reader import BoardReader
from pi_app.wizard import words
from tests.support.harness import (
    BOARD,
    WIRING,
    A,
    TableHarness,
    boards,
    scratch_folder,
)

BOARDS = boards(3, 5, 7, 8, 100, 101)


class Clumsy(Owner):
    def __init__(self, table):
        super().__init__(table, marbles=["red"])
        self._bead_slips = {12: table.reach_across, 6: lambda: table.place_bead(7)}
        self._marble_slips = {
            2: lambda: self._misplace(2, sideways=True),
            4: lambda: self._misplace(5),
            8: lambda: self._misplace(11),
            10: lambda: table.remove_marble("red"),
        }

    def put_bead(self, number):
        self._bead_slips.pop(number, functools.partial(super().put_bead, number))()

    def put_marble(self, spool):
        self._marble_slips.pop(self._count(spool), functools.partial(super().put_marble, spool))()

    def _misplace(self, number, **how):
        self._spool = self._count(number)
        self._table.move_marble("red", self._spool, **how)


@functools.cache
def clumsy_sitting(board):
    with TableHarness.with_owner(scratch_folder(), board=board, owner=Clumsy) as harness:
        harness.finishes(within=320)
        harness.runs_until("Who plays?")
        harness.join("red", "white", "blue")
    return harness


@pytest.mark.long
@pytest.mark.parametrize(
    "cause_and_cure",
    [
        "I see no bead on the numbers. Put it on twelve",
        "The bead was not on six. Put the bead on six.",
        "You skipped a spool. Move the marble back one, to spool four.",
        "That was not spool eight. Set the marble on spool eight",
        "I see no marble on spool ten. Set it there",
        "I did not feel spool two. Set a marble on spool two.",
    ],
    ids=["no bead", "wrong pocket", "skipped", "wrong spool", "no marble", "sideways"],
)
@pytest.mark.parametrize("board", BOARDS)
def test_each_mistake_is_named_once_with_its_cure(board, cause_and_cure):
    assert clumsy_sitting(board).said.count(cause_and_cure) == 1, clumsy_sitting(board).said


@pytest.mark.parametrize("board", BOARDS)
def test_no_mistake_is_left_in_the_profile(board):
    harness, table = clumsy_sitting(board), Table(board)
    count = harness.owner._count
    assert harness.layout.marbles == ("red", "white", "blue")
    assert harness.layout.hall_spools == tuple(map(count, WIRING))
    reader = BoardReader(Profile.load(harness.folder.profile))
    for number in NUMBERS:
        table.place_bead(number)
        table.move_marble("blue", count(number))
        look = reader.look(table.still().pixels)
        assert (look.pocket_call.candidates[0], look.seated_marbles.colours) == (
            number,
            {number: "blue"},
        )


class Forgetful(Owner):
    forgets = True

    def clear(self):
        if self.forgets:
            self.forgets = False
            self._table.place_bead(8)
        else:
            super().clear()


@pytest.mark.long
def test_a_bead_left_on_the_disk_for_the_spin_is_found_out(plug_in):
    harness = plug_in(owner=Forgetful, without=["ring"])
    harness.runs_until("Something was on the disk during the spin")
    harness.runs_until(words.CLEAR_AND_SPIN)


class Contrary(Owner):
    astray = (11, 10)

    def put_marble(self, spool):
        spool, *self.astray = self.astray or [spool]
        super().put_marble(spool)


@pytest.mark.long
def test_spools_with_no_numbers_must_be_walked_counterclockwise(plug_in):
    harness = plug_in(board=replace(BOARD, spools_numbered=False), owner=Contrary)
    harness.runs_until("That looked the wrong way round")
    harness.finishes()
    assert harness.layout.numbering == "counterclockwise"
    assert harness.layout.hall_spools == WIRING


@pytest.mark.long
def test_upsets_between_steps(plug_in):
    harness = plug_in(marbles=["red", "blue"])
    table = harness.table
    harness.runs_until("Put the bead on six.")
    table.room.nudge_camera(mm=8, degrees=2)
    harness.runs_until("Set a marble on spool three.")
    table.room.light(level=0.7, shadow=-70 + 50j)
    table.room.shuffle_beasts()
    harness.runs_until("Now spool six.")
    harness.owner_steps_aside()
    table.hover(8)
    harness.runs_until("Something is in the way. Take it off the board.")
    before = table.world.setting.at(table.now)
    table.room.nudge_board(mm=5, degrees=60)
    harness.runs_until("The board has moved. Put it back")
    table.world.setting.hold(table.now, before)
    harness.runs_until("I see no marble on spool six.")
    harness.runs_until("bolder one.")
    harness.owner_returns()
    harness.owner.put_marble(6)
    harness.finishes()
    assert harness.layout.hall_spools == WIRING
    harness.runs_until("Who plays?")
    harness.join("red", "blue")
    assert harness.layout.marbles == ("red", "blue")


@pytest.mark.long
def test_a_spool_that_is_out_of_the_picture(plug_in):
    harness = plug_in(without=["ring"])
    harness.table.world.setting.hold(0, Setting(board=Nudge(85j)))
    harness.runs_until(words.GO_ON_AS_IT_IS)
    harness.tap_when_quiet(A)
    harness.runs_until("is out of the picture. Raise the camera.")
    harness.pause()
    harness.move_camera(fill=0.7)
    harness.runs_until(words.CLEAR_AND_SPIN)
    harness.finishes()
    assert harness.layout.hall_spools == WIRING
