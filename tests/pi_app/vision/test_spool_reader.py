"""Marbles in single pictures, on a table that is no longer as it was for the kit."""

import cmath

import cv2
import numpy as np
import pytest

from calibration.top_view import disk_radius_px, project
from pi_app.sim.scene import Lamp
from pi_app.sim.table import Table
from pi_app.vision.spool_reader import SpoolReader
from tests.calibration.boards import BAYS, CUPS, profile_of

MARBLES = {2: "green", 3: "red", 4: "white", 7: "purple", 9: "blue", 12: "yellow"}
OTHER_LAMP = Lamp(
    bearing=CUPS.lamp_bearing + 150, elevation=42, warmth=0.9, exposure_s=0.02, noise=3
)
both_boards = pytest.mark.parametrize("board", [CUPS, BAYS], ids=["cups", "bays"])


def laid(board):
    table = Table(board)
    for spool, colour in MARBLES.items():
        table.move_marble(colour, spool)
    return table


def read(board, picture):
    learned = profile_of(board).board
    return SpoolReader(learned.spools).read(picture, learned.pose)


def pixel_of(board, spool):
    learned = profile_of(board).board
    return complex(project(learned.pose, learned.spools.places[spool - 1]))


def point(pixel):
    return round(pixel.real), round(pixel.imag)


@both_boards
@pytest.mark.parametrize("mm", [3, 5, 8])
def test_knocked_spools_are_found_again(board, mm):
    table = laid(board)
    for spool in range(1, 13):
        table.room.knock_spool(spool, mm)
    seating = read(board, table.still().pixels)
    assert (seating.colours, seating.hidden) == (MARBLES, set())


@both_boards
def test_another_lamp_on_loose_spools_changes_no_marble(board):
    table = laid(board)
    table.room.change_lamp(OTHER_LAMP)
    table.room.light(level=0.55)
    table.room.shift_spools(5)
    seating = read(board, table.still().pixels)
    assert (seating.colours, seating.hidden) == (MARBLES, set())


@both_boards
@pytest.mark.parametrize("light_left", [0.12, 0.48])
def test_a_deep_shadow_over_half_the_spools_hides_none(board, light_left):
    picture = laid(board).still().pixels.copy()
    half = np.s_[:, : picture.shape[1] // 2]
    picture[half] = picture[half] * light_left
    assert read(board, picture).colours == MARBLES


@pytest.mark.parametrize("skin", [(150, 175, 225), (90, 130, 190), (40, 60, 100)])
def test_a_fingertip_on_a_spool_is_no_marble(skin):
    picture, learned = Table(CUPS).still().pixels.copy(), profile_of(CUPS).board
    width = round(2 * learned.spools.marble_radius * disk_radius_px(learned.pose))
    for spool in range(1, 13):
        tip = pixel_of(CUPS, spool)
        cv2.line(picture, point(tip), point(tip + cmath.rect(2 * width, spool)), skin, width)
    seating = read(CUPS, picture)
    assert (seating.colours, seating.hidden) == ({}, set(range(1, 13)))
