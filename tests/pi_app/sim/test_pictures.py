import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from pi_app.sim.board import DISK_TOP, Board
from pi_app.sim.lens import Lens
from pi_app.sim.painter import Painter
from pi_app.sim.scene import Nudge
from pi_app.sim.table import Table
from pi_app.sim.world import SEATED
from tests.support.footage.recordings import write_board

SMALL = Board(size=(320, 240), fps=15)
ROUGH = replace(SMALL, tilt=25, roll=70, barrel=0.25, exposure_s=0.016, readout_s=0.025, wobble=1)


def colour_at(table, frame, place, height):
    pixel = Lens(table.board, Nudge()).pixel(place, height)
    return frame.pixels[round(pixel.imag), round(pixel.real)].astype(int)


@pytest.mark.parametrize("seed", range(6))
def test_the_lens_finds_the_place_that_it_drew(seed):
    lens = Lens(Board.from_seed(seed), Nudge(9 - 4j, 0.05))
    places = np.array([0, 190, -120 + 150j])
    assert lens.place(lens.pixel(places, 30), 30) == pytest.approx(places, abs=0.01)


@pytest.mark.parametrize("board", [SMALL, ROUGH], ids=["plain", "rough"])
def test_bead_and_marbles_are_drawn_where_they_are(board):
    table = Table(replace(board, pockets="bays", painted=True))
    table.move_marble("blue", 4)
    table.drop(7, rattles=0)
    frame = table.still()
    bead = table.world.bead.at(frame.t)
    assert colour_at(table, frame, bead.place, bead.height).max() < 90
    blue, _, red = colour_at(table, frame, board.spool_place(4), SEATED)
    assert blue > red + 60
    # The bead's pocket has the odd numbers' red paint, so the one opposite has it too.
    opposite = -bead.place / abs(bead.place) * (board.pocket_ring + 13)
    blue, _, red = colour_at(table, frame, opposite, DISK_TOP)
    assert red > blue + 60


def test_a_still_table_is_not_drawn_again():
    first, *others = Table(SMALL).film(linger=0.5)
    assert others
    assert all(frame.pixels is first.pixels for frame in others)


def test_the_camera_meters_late_and_then_holds_its_exposure():
    table = Table(SMALL)
    usual = table.still().pixels.mean()
    table.room.light(level=0.5)
    table.camera.meter()
    assert table.camera.optics() is None
    shares = [frame.pixels.mean() / usual for frame in table.film(linger=1)]
    assert shares[: SMALL.control_lag] == pytest.approx([0.5] * SMALL.control_lag, abs=0.02)
    assert shares[-1] == pytest.approx(1, abs=0.02)
    assert table.camera.optics().gain == pytest.approx(2)


@pytest.mark.parametrize(
    ("change", "least", "most"),
    [
        ({"second_lamp": 100j}, 1.1, 1.45),
        ({"shadow": 0j}, 0.7, 0.95),
        ({"glow": (0, 0, 0.3)}, 1.01, 1.1),
        ({"flicker": 0.1}, 1.05, 1.15),
        ({"lens_covered": True}, 0, 0.02),
    ],
)
def test_the_light_reaches_the_picture(change, least, most):
    table = Table(SMALL)
    usual = table.still().pixels.mean()
    table.room.light(**change)
    assert least <= max(frame.pixels.mean() for frame in table.film(0.3)) / usual <= most


def test_a_nudged_board_moves_on_a_cloth_that_stays():
    table = Table(SMALL)
    before = table.still().pixels
    table.room.nudge_board()
    change = cv2.absdiff(before, table.still().pixels)
    assert change[:, :25].max() <= 1
    assert change[60:180, 100:220].mean() > 8


def test_a_picture_does_not_depend_on_what_was_painted_before():
    table, used = Table(SMALL), Painter(SMALL)
    table.room.light(second_lamp=120j)
    used.paint(table.world.scene(10))
    table.room.nudge_camera(mm=40)
    nudged = table.world.scene(20)
    assert np.array_equal(used.paint(nudged), Painter(SMALL).paint(nudged))


def test_frames_can_be_lost():
    table = Table(SMALL)
    table.camera.lost_frames = 0.3
    assert 90 < len(list(table.film(linger=10))) < 120


def test_a_board_folder_has_its_kit_and_an_answer_for_each_file(tmp_path):
    write_board(SMALL, tmp_path, drops=3, stills=2)
    truth = json.loads((tmp_path / "truth.json").read_text())
    assert len(list((tmp_path / "kit").iterdir())) == 24
    for part in ("drops", "stills"):
        assert sorted(path.name for path in (tmp_path / part).iterdir()) == list(truth[part])
    spill = truth["drops"]["03.mp4"]
    clip = cv2.VideoCapture(str(tmp_path / "drops/03.mp4"))
    assert spill["call"] == "spill"
    assert 1 < spill["rest_t"] < clip.get(cv2.CAP_PROP_FRAME_COUNT) / SMALL.fps - 1.5
