import cmath
import math
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.fit import fit_kit, learn_bead, learn_disk
from calibration.kit import Kit, KitError
from calibration.pictures import read_picture
from calibration.top_view import lean, project
from firmware.errors import TimediskError
from pi_app.sim.art.sketch import Sheet
from pi_app.sim.board import DISK_TOP, NUMBERS, Board
from pi_app.sim.lens import Lens
from pi_app.sim.scene import Nudge
from pi_app.sim.table import Table
from tests.calibration.boards import BAYS, CUPS, kit_of, profile_of
from tests.calibration.turned_kit import TurnedKit
from tests.support.footage.evening import Evening


@pytest.fixture
def kit(tmp_path):
    return shutil.copytree(kit_of(CUPS), tmp_path / "kit")


@pytest.mark.parametrize("board", [CUPS, BAYS], ids=["cups", "bays"])
def test_a_kit_tells_what_kind_of_board_it_is(board):
    profile = profile_of(board)
    learned = profile.board
    assert learned.pockets.kind == board.pockets
    assert profile.layout.numbering == board.numbering
    assert set(profile.layout.marbles) == {"red", "blue", "green", "yellow", "purple", "white"}
    assert learned.bead.radius == pytest.approx(board.bead_radius / board.disk_radius, rel=0.25)
    tilt = np.degrees(np.arctan(abs(lean(learned.pose, board.size))))
    assert tilt == pytest.approx(board.tilt, abs=3)


def check_pose(board, pose):
    true = Lens(board, Nudge()).pixel(board.disk_radius * np.array([0, 1, 1j, -1, -1j]), DISK_TOP)
    centre, *rim = project(np.linalg.inv(pose), true)
    assert abs(centre) < 0.005
    assert np.ptp(np.abs(rim)) < 0.01


def test_a_disk_whose_cups_have_highlights_that_stay_with_the_lamp_is_fitted(monkeypatch):
    matt = Sheet.shade

    def polished(sheet, heights, cast):
        light, glints = matt(sheet, heights, cast)
        down, right = np.gradient(heights * sheet.scale)
        off_lamp = np.abs(right + 1j * down - 0.3 * cast / abs(cast))
        shine = 0.45 + 1.3 * np.exp(-((off_lamp / 0.35) ** 2))
        return np.where(heights < -0.3, shine, light).astype(np.float32), glints

    monkeypatch.setattr(Sheet, "shade", polished)
    board = replace(CUPS, seed=33, ink=0.15, bead="steel", tilt=4, noise=2, fps=30, readout_s=0.015)
    kit = Kit.open(kit_of(board))
    disk = learn_disk(kit)
    check_pose(board, disk.pose)
    assert learn_bead(kit, disk)[1].kind == "cups"


@pytest.mark.long
@pytest.mark.parametrize("seed", range(108, 118))
def test_the_printed_disk_is_fitted_under_any_lamp_though_its_cups_are_only_shading(seed):
    board = replace(Board.from_seed(seed), fps=15, spin_speed=300, size=(640, 480)).printed()
    check_pose(board, learn_disk(Kit.open(kit_of(board))).pose)


def test_missing_parts_are_named(kit):
    (kit / "spin.mp4").unlink()
    (kit / "spool-7.jpg").unlink()
    with pytest.raises(TimediskError, match=r"lacks spin\.mp4, spool-7\.jpg"):
        Kit.open(kit)


def test_a_kit_with_no_walk_needs_spools_one_and_twelve(kit):
    for spool in range(1, 12):
        (kit / f"spool-{spool}.jpg").unlink()
    with pytest.raises(TimediskError, match=r"lacks spool-1\.jpg\. "):
        Kit.open(kit)


def test_names_may_be_in_capitals_and_pictures_may_be_pngs(kit):
    cv2.imwrite(str(kit / "Bead-3.PNG"), read_picture(kit / "bead-3.jpg"))
    (kit / "bead-3.jpg").unlink()
    assert Kit.open(kit).picture("bead-3").shape == (480, 640, 3)


def blamed(kit):
    with pytest.raises(KitError) as refusal:
        fit_kit(Kit.open(kit))
    return refusal.value


def test_a_bead_on_the_wrong_number_is_named(kit):
    table = Table(CUPS)
    table.place_bead(7)
    cv2.imwrite(str(kit / "bead-6.jpg"), table.still().pixels)
    assert str(blamed(kit)).startswith("The kit's bead-6: the bead is not on 6.")


@pytest.mark.parametrize(
    ("part", "instead"), [("bead-9", "empty"), ("spool-5", "empty"), ("spool-5", "spool-6")]
)
def test_a_picture_of_something_else_is_named(kit, part, instead):
    shutil.copy(kit / f"{instead}.jpg", kit / f"{part}.jpg")
    assert blamed(kit).part == part


def test_a_picture_of_another_size_is_named(kit):
    cv2.imwrite(str(kit / "bead-3.jpg"), cv2.resize(read_picture(kit / "bead-3.jpg"), (320, 240)))
    with pytest.raises(TimediskError, match=r"bead-3\.jpg is 320x240, but the spin is 640x480"):
        fit_kit(Kit.open(kit))


def film_spin(kit, frames):
    clip = cv2.VideoWriter(str(kit / "spin.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 15, CUPS.size)
    for frame in frames:
        clip.write(frame)
    clip.release()


@pytest.mark.parametrize("act", [lambda t: t.wait(2), Table.reach_across, lambda t: t.spin(60)])
def test_a_spin_that_does_not_go_round_is_named(kit, act):
    table = Table(CUPS)
    act(table)
    table.wait_for_disk()
    film_spin(kit, (frame.pixels for frame in table.film(linger=0.5)))
    assert blamed(kit).part == "spin"


def test_a_spin_of_mere_noise_is_named(kit):
    film_spin(kit, np.random.default_rng(0).integers(0, 255, (20, 480, 640, 3), np.uint8))
    assert blamed(kit).part == "spin"


@pytest.mark.parametrize("columns", [np.s_[:380], np.s_[240:]], ids=["much", "a-little"])
def test_a_disk_that_the_picture_cuts_off_is_refused(kit, columns):
    whole = Kit.open(kit)

    class Cropped(Kit):
        def spin(self):
            return (replace(f, pixels=f.pixels[:, columns].copy()) for f in whole.spin())

    with pytest.raises(KitError, match="cuts off the disk"):
        learn_disk(Cropped(whole.files))


@pytest.mark.long
def test_a_kit_from_a_phone_held_upright_fits():
    kit = TurnedKit(Kit.open(kit_of(CUPS)).files, quarters=1)
    _, pockets = learn_bead(kit, learn_disk(kit))
    assert pockets.radius == pytest.approx(profile_of(CUPS).board.pockets.radius, abs=0.015)


@pytest.mark.long
@pytest.mark.parametrize(
    "changes",
    [
        {"pockets": "trough", "disk_wood": "oak", "numerals": "roman", "unevenness": 3},
        {"pockets": "flat", "unevenness": 1.5},
        {"pockets": "flat", "numerals": "roman"},
        {"pockets": "flat", "painted": True, "numerals": "roman"},
        {"pockets": "bays", "painted": True, "ink": 0.25, "exposure_s": 0.016},
        {"pockets": "bays", "tilt": 50},
        {"pockets": "trough", "painted": True},
        {"pockets": "trough", "painted": True, "ink": 0.25},
    ],
    ids=[
        "trough",
        "flat",
        "flat-roman",
        "flat-painted",
        "faint",
        "steep",
        "painted",
        "painted-faint",
    ],
)
def test_ten_degrees_either_side_of_a_numeral_is_surely_that_number(changes):
    board = replace(CUPS, noise=2, **changes)
    kit = Kit.open(kit_of(board))
    disk = learn_disk(kit)
    bead, pockets = learn_bead(kit, disk)
    # The face is learned as the spin left it, so only its turn against the truth is unknown.
    lens, to_places = Lens(board, Nudge()), np.linalg.inv(disk.pose)
    true = np.array([board.pocket_place(number) for number in NUMBERS])
    places = project(to_places, lens.pixel(true, DISK_TOP))
    middles = np.array([np.mean(outline) for outline in pockets.outlines()])
    places *= cmath.rect(1, cmath.phase((middles / places).sum()))
    for number, place in zip(NUMBERS, places, strict=True):
        for degrees in (-10, 0, 10):
            lie, depth = pockets.depths(place * cmath.rect(1, math.radians(degrees)))[0]
            assert (lie, depth > 0.35 * bead.radius) == (number, True)
        innermost = 1 - (board.pocket_radius - board.bead_radius - 1) / board.pocket_ring
        assert pockets.depths(place * innermost)[0][0] == number
        assert pockets.depths(place * 0.7)[0][0] == "sloppy"


@pytest.mark.long
def test_wide_numerals_on_a_flat_face_are_not_taken_for_the_edge_of_a_trough():
    board = Evening(96).board
    assert (board.pockets, board.numerals) == ("flat", "roman")
    kit = Kit.open(kit_of(board))
    _, pockets = learn_bead(kit, learn_disk(kit))
    innermost = board.pocket_ring - (board.pocket_radius - board.bead_radius - 1)
    assert pockets.inner < (innermost - board.bead_radius / 2) / board.disk_radius
