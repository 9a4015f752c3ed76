"""`calibrate --kit` makes the wizard's checks of single pictures."""

import shutil

import cv2
import pytest
from typer.testing import CliRunner

from calibration import clarity, marbles
from calibration.kit import KitError
from calibration.profile import Profile
from calibration.top_view import grey
from pi_app.cli.app import app
from pi_app.vision.reader import BoardReader
from tests.calibration.boards import BAYS, CUPS, kit_of, profile_of
from tests.pi_app.vision.test_spool_reader import MARBLES, laid
from tests.support.harness import BOARD, first_calibration


@pytest.fixture
def kit(tmp_path):
    return shutil.copytree(kit_of(CUPS), tmp_path / "mine")


def calibrate(kit, *more):
    words = ["calibrate", "--kit", str(kit), "--data-dir", str(kit.parent), *more]
    return CliRunner().invoke(app, words)


def test_a_refit_keeps_the_marbles_of_play_and_the_correction_for_a_mirror(kit):
    old, path = profile_of(CUPS), kit.parent / "profile.json"
    layout = old.layout.model_copy(update={"numbering": "clockwise"})
    old.model_copy(update={"layout": layout}).save(path)
    for picture in kit.glob("marble-*"):
        picture.unlink()
    assert "The spools run clockwise." in calibrate(kit).stdout
    new = Profile.load(path)
    assert new.layout.marbles == old.layout.marbles
    assert BoardReader(new).look(laid(CUPS).still().pixels).seated_marbles.colours == MARBLES


@pytest.mark.long
def test_a_kit_of_another_board_takes_nothing_from_the_old_profile(kit):
    profile_of(BAYS).save(kit.parent / "profile.json")
    for picture in kit.glob("marble-*"):
        picture.unlink()
    assert "The spools run counterclockwise. Marbles: none." in calibrate(kit).stdout


@pytest.mark.long
def test_a_kit_asks_whether_it_is_mirrored_and_takes_the_answer(kit):
    assert "Do they run clockwise? Then the pictures are mirrored" in calibrate(kit).stdout
    assert "?" not in calibrate(kit, "--spools", "clockwise").stdout
    assert Profile.load(kit.parent / "profile.json").layout.numbering == "clockwise"


@pytest.mark.parametrize(
    ("really", "problem"),
    [
        ("marble-green", "marble-red: it looks too like the green marble. Use another"),
        pytest.param("empty", "marble-red: no marble shows on spool 12.", marks=pytest.mark.long),
    ],
)
def test_a_marble_that_will_not_do_is_refused(kit, really, problem):
    shutil.copy(kit / f"{really}.jpg", kit / "marble-red.jpg")
    run = calibrate(kit)
    assert isinstance(run.exception, KitError)
    assert problem in str(run.exception)
    assert not (kit.parent / "profile.json").exists()


@pytest.mark.long
def test_a_dark_kit_is_refused_for_being_dark(kit):
    for path in kit.glob("*.jpg"):
        cv2.imwrite(str(path), cv2.imread(str(path)) // 60)
    assert "it is too dark. Light the table" in str(calibrate(kit).exception)


@pytest.mark.long
def test_the_kit_is_kept_with_the_tables_profile_and_no_part_of_an_older_one(kit):
    older = shutil.copytree(kit, kit.parent / "kit")
    (kit / "marble-white.jpg").unlink()
    assert calibrate(kit).exit_code == 0
    assert {path.name for path in older.iterdir()} == {path.name for path in kit.iterdir()}


def test_blur_is_measured_in_pixels(kit):
    shades = grey(cv2.imread(str(kit / "empty.jpg")))
    blurs = [clarity.blur_in_pixels(cv2.GaussianBlur(shades, (0, 0), s)) for s in (1, 2, 3)]
    assert blurs == sorted(blurs)
    assert blurs[1] == pytest.approx(2, abs=0.5)


def test_each_marble_is_unlike_the_bare_spool_and_is_named_at_the_first_try():
    spools = Profile.load(first_calibration(BOARD).folder.profile).board.spools
    assert marbles.is_bare(spools, spools.bare[-1])
    assert len(spools.marbles) == 6
    for colour, view in spools.marbles.items():
        assert not marbles.is_bare(spools, view)
        assert marbles.colour_names(spools, view)[0] == colour
