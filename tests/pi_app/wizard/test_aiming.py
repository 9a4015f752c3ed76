"""Before any board is known. The camera, lamp or board is then moved as the wizard advises."""

import cmath
from dataclasses import replace

import cv2
import pytest

from pi_app.sim.board import MARBLES
from pi_app.sim.owner import Owner
from pi_app.sim.scene import Nudge, Setting
from pi_app.wizard import words
from tests.support.harness import BOARD, A, boards

BOARDS = boards(5, 8, 100)
NEXT_STEP = "Put the bead on twelve."


@pytest.fixture
def start(plug_in):
    return lambda board, **options: plug_in(board=board, without=["ring"], **options)


def slide_board(harness, to):
    harness.table.world.setting.hold(harness.table.now, Setting(board=Nudge(to)))


@pytest.mark.long
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        ({"fill": 1.5}, "The board does not fit in the picture. Raise the camera."),
        ({"fill": 0.36, "size": (640, 480)}, "The board looks too small. Lower the camera."),
        (
            {
                "glare": 1.6,
                "tilt": 17,
                "tilt_bearing": 90,
                "lamp_bearing": -90,
                "lamp_elevation": 68,
            },
            "Glare is hiding the numbers. Move the lamp to one side.",
        ),
    ],
    ids=["too near", "too far", "glare"],
)
def test_a_camera_or_lamp_in_the_wrong_place(start, board, wrong, advice):
    right = replace(board, size=wrong.get("size", board.size))
    harness = start(replace(board, **wrong))
    harness.runs_until(advice, within=30)
    harness.pause()
    harness.move_camera(**{name: getattr(right, name) for name in wrong})
    harness.runs_until(NEXT_STEP, within=30)


@pytest.mark.long
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(
    ("turn", "advice"),
    [
        (-1j, "on your right. Slide it to your left."),
        (1j, "on your left. Slide it to your right."),
        (1, "on your side. Slide it away from you."),
        (-1, "on the far side. Slide it towards you."),
    ],
)
def test_the_side_that_is_cut_off_is_named_as_the_owner_sees_it(start, board, turn, advice):
    board = replace(board, roll=0, fill=0.95, tilt=10)
    harness, off = start(board), 70j  # towards the picture's foot
    harness.table.sit((1.1 - cmath.phase(off / turn)) / cmath.tau * 6)
    slide_board(harness, off)
    harness.runs_until(f"The board is cut off {advice}", within=30)
    harness.pause()
    slide_board(harness, 0j)
    harness.runs_until(NEXT_STEP, within=30)


@pytest.mark.long
def test_a_camera_that_points_elsewhere(start):
    harness = start(BOARD)
    slide_board(harness, 900j)
    harness.runs_until(words.CLEAR_AND_SPIN)
    harness.runs_until(words.TAP_IF_SPUN, within=30)
    harness.owner_steps_aside()
    harness.tap_when_quiet(A)
    harness.runs_until("I see no turning disk. Point the camera down at the board.", within=5)
    harness.owner_returns()
    slide_board(harness, 0j)
    harness.runs_until(NEXT_STEP, within=30)


@pytest.mark.parametrize(
    ("without", "hint"),
    [
        ([], words.TAP_IF_SPUN),
        pytest.param(["buttons"], words.LOOK_IF_SPUN, marks=pytest.mark.long),
    ],
    ids=["buttons", "no buttons"],
)
def test_somebody_slow_hears_the_instruction_again_and_their_first_spin_counts(
    plug_in, without, hint
):
    harness = plug_in(without=["ring", *without])
    harness.owner_steps_aside()
    harness.runs_until(f"{words.CLEAR_AND_SPIN} {words.CLEAR_AND_SPIN} {hint}", within=40)
    harness.wait(25)
    harness.owner.spin()
    harness.runs_until(NEXT_STEP, within=15)
    assert "camera" not in harness.said


@pytest.mark.parametrize("board", BOARDS)
def test_a_dark_room(start, board):
    harness = start(board)
    harness.table.room.light(level=0.03)
    harness.runs_until("It is too dark. Turn on a lamp", within=15)
    harness.clock.advance(8)
    harness.table.room.light(level=1)
    harness.runs_until(words.CLEAR_AND_SPIN, within=8)
    assert harness.said.count("too dark") == 1


def smudge(camera):
    read = camera.read

    def blurred():
        frame = read()
        sigma = len(frame.pixels) / 150
        return replace(frame, pixels=cv2.GaussianBlur(frame.pixels, (0, 0), sigma))

    camera.read = blurred


@pytest.mark.parametrize("board", BOARDS)
def test_a_smudged_lens(start, board):
    harness = start(board)
    smudge(harness.table.camera)
    harness.runs_until("The picture is blurred. Wipe the lens", within=15)
    del harness.table.camera.read
    harness.runs_until(words.CLEAR_AND_SPIN, within=12)


def test_advice_can_be_overruled(start):
    harness = start(BOARD)
    smudge(harness.table.camera)
    harness.runs_until(words.GO_ON_AS_IT_IS, within=15)
    harness.tap_when_quiet(A)
    harness.runs_until(words.CLEAR_AND_SPIN, within=2)


class Timid(Owner):
    timid = True

    def spin(self):
        self._table.spin(60) if self.timid else super().spin()
        self.timid = False


@pytest.mark.long
def test_a_timid_spin(start):
    harness = start(BOARD, owner=Timid)
    harness.runs_until("The disk did not go all the way round. Spin it harder.", within=30)
    harness.runs_until(NEXT_STEP, within=20)


@pytest.mark.long
def test_a_bead_too_small_for_the_distance(start):
    harness = start(replace(BOARD, fill=0.56, bead_radius=3.8))
    harness.runs_until(
        "The camera is too far away for so small a bead. Lower the camera.", within=60
    )
    harness.pause()
    harness.move_camera(fill=0.95)
    harness.runs_until(words.ARE_NUMBERED, within=60)


class Tidying(Owner):
    def clear(self):
        for colour in MARBLES:
            self._table.remove_marble(colour)
        self._table.pick_up_bead()


@pytest.mark.long
@pytest.mark.parametrize("board", BOARDS)
def test_clearing_a_whole_game_away_is_not_taken_for_the_spin(start, board):
    harness = start(board, owner=Tidying)
    for spool, colour in enumerate(MARBLES, start=1):
        harness.table.move_marble(colour, 2 * spool)
    harness.table.place_bead(3)
    harness.runs_until(words.ARE_NUMBERED, within=70)
    assert harness.said.count("Put the bead") == 4
    assert "camera" not in harness.said


@pytest.mark.long
def test_a_disk_that_would_coast_for_a_minute_is_stopped_by_hand(start):
    harness = start(BOARD)
    harness.runs_until(words.COAST)
    world, now = harness.table.world, harness.table.now
    angle, speed = world.disk.at(now), world.disk_speed(now)
    world.disk.follow(now, lambda t: angle + speed * (t - now))
    harness.runs_until(words.STOP_DISK, within=16)
    harness.runs_until(words.ARE_NUMBERED, within=40)
    assert harness.said.count("Put the bead") == 4
