"""Each printed part is one sound solid that needs no supports, and the parts go together."""

import shutil

import numpy as np
import pytest

from firmware.errors import TimediskError
from hardware.dimensions import read_dimensions
from hardware.render import PARTS, Piece, make_stl, pieces
from pi_app.sim.board import DISK_TOP, LIP, NUMBERS, POCKET_DEPTH, SPOOL_RADIUS, SPOOL_TOP, Board

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not shutil.which("openscad"), reason="openscad is not installed"),
]

BED_MM = 180
STEEPEST_OVERHANG = np.radians(50)
LONGEST_BRIDGE_MM = 10

PIECES = {str(piece): piece for piece in pieces() if piece.number in (None, 1, 12)}
ANOTHER_GAME = {
    "board_diameter": 520, "board_thickness": 22, "disk_diameter": 280,
    "spool_circle_diameter": 400, "spool_diameter": 34, "spool_height": 44, "bore_diameter": 8,
    "marble_diameter": 22, "rod_diameter": 20, "button_hole_diameter": 24, "clearance": 0.3,
    "printed_disk_diameter": 140, "bearing_bore": 6, "bearing_outer_diameter": 19,
    "bearing_width": 6,
}  # fmt: skip
PAIRS = {
    "segment in segment": "segment(12); rotate(30) segment(1);",
    "spool in segment": "segment(1); translate([spool_circle_diameter / 2, 0, -20]) spool();",
    "deck in case": "translate([0, 0, board_thickness]) segment(12);"
    "translate([deck_tongue_end(), 0, 0]) closed_case();",
    "plug in spool": "spool(); plug();",
    "quarter in quarter": "quarter(12); rotate(90) quarter(3);",
    "hub in quarter": "quarter(12); rotate(45) hub();",
    "board's spool in quarter": "quarter(12); placed_spool(1);",
    "board in case": "quarter(12); translate([board_tongue_end(), 0, 0]) closed_case();",
    "plug in board's spool": "board_spool(); plug();",
    "hub in bearing": "hub(); bearing();",
    "bearing in disk": "bearing(); placed_disk();",
}


@pytest.fixture
def solid(tmp_path):
    trimesh = pytest.importorskip("trimesh")
    return lambda piece, **sizes: trimesh.load_mesh(make_stl(piece, tmp_path, **sizes))


@pytest.fixture
def sketch(tmp_path):
    def sketch(code):
        names = "board", "case", "deck", "stalk"
        uses = "".join(f"use <{PARTS / name}.scad>\n" for name in names)
        (tmp_path / "sketch.scad").write_text(f"include <{PARTS / 'common.scad'}>\n{uses}{code}")
        return Piece(tmp_path / "sketch.scad", "all")

    return sketch


def widest_overhang(mesh):
    """Twice a patch's area over its outline: the width of a strip, the radius of a disk."""
    hanging = (mesh.face_normals[:, 2] < -np.sin(STEEPEST_OVERHANG)) & (
        mesh.triangles_center[:, 2] > 0.001
    )
    if not hanging.any():
        return 0
    patches = mesh.submesh([hanging.nonzero()[0]], append=True, repair=False)
    widths = []
    for patch in patches.split(only_watertight=False, repair=False):
        on_outline = np.bincount(patch.edges_unique_inverse) == 1
        widths.append(2 * patch.area / patch.edges_unique_length[on_outline].sum())
    return max(widths)


@pytest.mark.parametrize("sizes", [{}, ANOTHER_GAME], ids=["as given", "another game"])
@pytest.mark.parametrize("name", PIECES)
def test_it_prints_as_it_lies(solid, name, sizes):
    mesh = solid(PIECES[name], **sizes)

    assert mesh.is_volume
    assert mesh.body_count == 1
    assert mesh.bounds[0, 2] == pytest.approx(0, abs=0.001)
    assert max(mesh.extents) <= BED_MM
    assert widest_overhang(mesh) <= LONGEST_BRIDGE_MM


def test_a_part_that_needs_supports_would_be_caught(solid, sketch):
    mushroom = sketch("cylinder(d = 5, h = 11); translate([0, 0, 10]) cylinder(d = 40, h = 2);")
    assert widest_overhang(solid(mushroom)) > LONGEST_BRIDGE_MM


@pytest.mark.parametrize("pair", PAIRS)
def test_parts_go_together_and_would_not_without_their_clearance(solid, sketch, pair):
    overlap = sketch(f"intersection() {{ {PAIRS[pair]} }}")
    with pytest.raises(TimediskError, match="top level object is empty"):
        solid(overlap)
    assert solid(overlap, clearance=-0.2).volume > 0


@pytest.mark.parametrize(
    ("name", "sizes", "cure"),
    [
        ("stalk-stalk", {"bore_diameter": 5}, "Use the sensor deck"),
        ("marble-half", {"marble_diameter": 14}, "smaller magnet"),
        ("deck-segment-1", {"disk_diameter": 275}, "camera alone"),
        ("case-lid", {"speaker_diameter": 50}, "smaller speaker"),
        ("board-disk", {"bead_diameter": 16}, "smaller bead"),
        ("board-disk", {"printed_disk_diameter": 230}, "printer's bed"),
        ("board-hub", {"bearing_bore": 17}, "Use a 608"),
    ],
)
def test_sizes_that_cannot_work_are_refused_with_the_cure(solid, name, sizes, cure):
    with pytest.raises(TimediskError, match=cure):
        solid(PIECES[name], **sizes)


@pytest.mark.parametrize("name", ["stalk-plug", "deck-spool", "board-spool"])
def test_the_way_round_a_narrow_bore_does_not_depend_on_that_bore(solid, name):
    assert solid(PIECES[name], bore_diameter=5).volume == pytest.approx(solid(PIECES[name]).volume)


def test_only_its_ribs_touch_the_bore_and_they_hold_the_stalk(solid, sketch):
    wood = (
        "translate([0, 0, 5]) difference() { cylinder(d = 20, h = 60); hole(bore_diameter, 60); }"
    )
    squashed = solid(sketch(f"intersection() {{ stalk(); {wood} }}"))
    assert squashed.body_count == 3
    assert 2 < squashed.volume < 10


def test_the_deck_leaves_most_of_the_silk_in_view(solid, sketch):
    """A slice is taken halfway up, and compared with a whole tube of the same wall."""
    legs = solid(
        sketch("intersection() { spool(); translate([-50, -50, 25]) cube([100, 100, 1]); }")
    )
    radii = np.hypot(*legs.vertices[:, :2].T)
    assert legs.volume < 0.3 * np.pi * (radii.max() ** 2 - radii.min() ** 2)


@pytest.mark.parametrize("sizes", [{}, ANOTHER_GAME], ids=["as given", "another game"])
def test_the_marble_has_the_brim_that_the_sums_count_on(solid, sizes):
    magnets = pytest.importorskip("hardware.magnets")
    radius = solid(PIECES["marble-half"], **sizes).bounds[1, 0]
    assert radius == pytest.approx(magnets.brim_radius(read_dimensions() | sizes), abs=0.02)


def test_the_disk_touches_nothing_but_its_bearing(solid, sketch):
    fixed = "union() { hub(); quarter(12); placed_spool(12); }"
    with pytest.raises(TimediskError, match="top level object is empty"):
        solid(sketch(f"intersection() {{ placed_disk(); {fixed} }}"))


def test_the_simulator_draws_the_printed_board_to_size(solid, sketch):
    def places(points):
        """The simulator has 12 at the top, and y downwards."""
        return -points[..., 1] - 1j * points[..., 0]

    drawn = Board().printed()
    base, disk, spool = (
        solid(sketch(code)).apply_translation([0, 0, drawn.table_top])
        for code in ("quarter(3);", "placed_disk();", "placed_spool(1);")
    )
    assert base.bounds[1, ::2] == pytest.approx([drawn.base_radius, 0], abs=0.2)
    assert disk.bounds[1] == pytest.approx([drawn.disk_radius] * 2 + [DISK_TOP + LIP], abs=0.01)
    assert places(spool.bounds.mean(0)) == pytest.approx(drawn.spool_place(1), abs=0.1)
    assert (spool.extents[0] / 2, spool.bounds[1, 2]) == pytest.approx(
        (SPOOL_RADIUS, SPOOL_TOP), abs=0.1
    )
    bottoms, face = (
        places(disk.vertices[np.isclose(disk.vertices[:, 2], height, atol=0.001)])
        for height in (DISK_TOP - POCKET_DEPTH, DISK_TOP)
    )
    for cup in map(drawn.pocket_place, NUMBERS):
        assert np.abs(bottoms - cup).min() < 0.01
        assert np.abs(face - cup).min() == pytest.approx(drawn.pocket_radius, abs=0.1)
