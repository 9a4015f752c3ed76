"""The board is found by its base, whatever has become of the spools, the disk and the light."""

import cv2
import numpy as np
import pytest

from calibration.landmarks import Landmarks, realign
from calibration.top_view import shift_px
from pi_app.sim.table import Table
from pi_app.vision.base_rotation import BaseRotationFinder
from tests.calibration.boards import BAYS, CUPS, profile_of
from tests.pi_app.vision.test_spool_reader import OTHER_LAMP, pixel_of, point


def is_turned(learned, picture, pose):
    return BaseRotationFinder(learned.landmarks, learned.pose, learned.spools).is_turned(
        picture, pose
    )


def unsettled(board):
    table = Table(board)
    table.room.shift_spools(6)
    table.room.shift_disk(4)
    table.room.change_lamp(OTHER_LAMP)
    table.room.light(level=0.55)
    return table


@pytest.mark.parametrize("board", [CUPS, BAYS], ids=["cups", "bays"])
def test_a_board_that_has_not_moved_is_found_in_place_under_three_arms(board):
    picture, learned = unsettled(board).still().pixels.copy(), profile_of(board).board
    picture[:200] //= 5
    for spool, opposite in [(1, 7), (5, 11), (9, 3)]:
        wrist, far = pixel_of(board, spool), pixel_of(board, opposite)
        cv2.line(picture, point(2 * wrist - far), point((wrist + far) / 2), (90, 130, 190), 70)
    pose = realign(learned.landmarks, picture, learned.pose, far=False)
    assert shift_px(pose, learned.pose) < 1
    assert not is_turned(learned, picture, pose)


@pytest.mark.parametrize("degrees", [30, 90, 180])
def test_a_board_that_is_turned_by_whole_spools_is_told(degrees):
    table, learned = Table(CUPS), profile_of(CUPS).board
    table.room.nudge_board(0, degrees)
    picture = table.still().pixels
    pose = realign(learned.landmarks, picture, learned.pose, far=True)
    assert pose is None or is_turned(learned, picture, pose)


@pytest.mark.parametrize(("right", "down"), [(2, -1), (7, 3), (-30, 20)])
def test_a_shifted_picture_is_followed_whichever_spots_were_stored(right, down):
    learned = profile_of(CUPS).board
    landmarks = Landmarks(base=learned.landmarks.base, spots=np.zeros((0, 2), np.int32))
    shift = np.array([[1, 0, right], [0, 1, down], [0, 0, 1]], float)
    picture = cv2.warpPerspective(unsettled(CUPS).still().pixels, shift, CUPS.size)
    pose = realign(landmarks, picture, learned.pose, far=abs(right) > 7)
    assert shift_px(pose, shift @ learned.pose) < 1


@pytest.mark.parametrize("far", [False, True])
def test_no_board_is_found_in_a_blank_or_in_noise(far):
    learned = profile_of(CUPS).board
    noise = np.random.default_rng(0).integers(0, 255, (480, 640, 3), np.uint8)
    for picture in (noise, np.zeros_like(noise)):
        assert realign(learned.landmarks, picture, learned.pose, far=far) is None
