import math
import re

import pytest

from firmware.errors import TimediskError
from hardware import camera_height
from hardware.dimensions import DIMENSIONS, read_dimensions
from pi_app.sim.board import Board

SIZES = read_dimensions()
SUMS = (DIMENSIONS.parents[1] / "sums.md").read_text("utf-8")


@pytest.fixture
def magnets():
    pytest.importorskip("magpylib")
    from hardware import magnets

    return magnets


@pytest.mark.parametrize("below", [11, 14, 20, 41])
def test_an_upright_magnet_gives_the_textbook_field_on_a_cylinders_axis(magnets, below):
    near, far = below - 3, below + 3
    textbook = 1300 / 2 * (far / math.hypot(far, 3) - near / math.hypot(near, 3))
    assert magnets.feel(SIZES, below=below).upright_mt == pytest.approx(textbook, rel=1e-6)


def test_a_tilted_magnet_fades_as_a_dipole_does(magnets):
    felt = magnets.feel(SIZES, below=14)
    assert felt.share_tripping == pytest.approx(1 - 4.8 / felt.upright_mt, abs=0.03)


def test_a_far_magnet_at_the_switchs_level_gives_half_its_axial_field(magnets):
    beside, above = magnets.feel(SIZES, below=0, aside=80), magnets.feel(SIZES, below=80)
    assert beside.strongest_mt == pytest.approx(above.upright_mt / 2, rel=0.01)


@pytest.mark.parametrize("changes", [(), ("bore_diameter=8",), ("marble_diameter=20",)])
def test_a_marble_is_felt_every_way_that_it_can_sit(magnets, changes):
    assert re.search(r"on the stalk or plug .* 100%", magnets.report(read_dimensions(*changes)))


@pytest.mark.parametrize("board", [300, 400, 540, 700])
def test_the_mast_is_longer_than_the_camera_is_high(board):
    sizes = read_dimensions(f"board_diameter={board}")
    rows = re.findall(r"(\d+) mm +\| (\d+) mm +\| \d+ mm", camera_height.report(sizes))
    assert len(rows) == len(camera_height.VIEW_DEGREES)
    assert all(int(mast) >= int(lens) + sizes["board_thickness"] + 40 for lens, mast in rows)


def test_the_page_quotes_the_magnet_sums_as_they_come_out(magnets):
    assert magnets.report(SIZES) in SUMS


@pytest.mark.parametrize("change", ["bore_diameter=18", "magnet_height=17"])
def test_a_marble_that_cannot_be_is_refused(magnets, change):
    with pytest.raises(TimediskError, match="marble"):
        magnets.report(read_dimensions(change))


def test_a_right_angle_of_view_sees_as_far_out_as_it_is_high():
    assert camera_height.lens_height(read_dimensions("spool_height=1"), 90) == pytest.approx(220)


def test_tall_spools_at_the_boards_edge_raise_the_camera():
    sizes = read_dimensions("spool_circle_diameter=382", "spool_height=50")
    assert camera_height.lens_height(sizes, 90) == pytest.approx(220 + 50 + 18)


def test_the_page_quotes_the_camera_heights_as_they_come_out():
    assert camera_height.report(SIZES) in SUMS


def test_dimensions_saved_from_notepad_read_the_same(tmp_path):
    saved = tmp_path / "dimensions.scad"
    saved.write_text(DIMENSIONS.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_dimensions(path=saved) == SIZES


@pytest.mark.parametrize(
    "change",
    ["spool_hieght=30", "spool_height", "spool_height=3,5", "clearance=-1", "clearance=nan"],
)
def test_a_bad_size_is_named(change):
    with pytest.raises(TimediskError, match=change.partition("=")[0]):
        read_dimensions(change)


def test_the_page_quotes_the_printed_boards_sizes_and_camera_height():
    board = Board().printed()
    changes = [
        f"board_diameter={2 * board.base_radius:g}",
        f"spool_circle_diameter={2 * board.spool_ring:g}",
    ]
    assert " ".join(changes) in SUMS
    assert camera_height.report(read_dimensions(*changes)) in SUMS
