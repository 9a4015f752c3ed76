"""The fit on footage from outside the project. These skip where `../shared` is absent."""

import cmath
import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.angle_reader import SURE_MARGIN, AngleReader
from calibration.fit import learn_bead, learn_disk
from calibration.kit import Kit
from calibration.top_view import TopView, disk_radius_px, grey, project
from tests.calibration.turned_kit import TurnedKit

SHARED = Path(__file__).parents[3] / "shared"
KITS = sorted(SHARED.glob("*/*/kit"))

pytestmark = [pytest.mark.long, pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")]


@pytest.mark.parametrize("folder", KITS, ids=lambda folder: folder.parent.name)
@pytest.mark.parametrize(("quarters", "mirrored"), [(1, False), (2, True)])
def test_a_kit_fits_whichever_way_the_camera_is_held(folder, quarters, mirrored):
    kit = TurnedKit(Kit.open(folder).files, quarters, mirrored)
    _, pockets = learn_bead(kit, learn_disk(kit))
    about = json.loads((folder.parent / "truth.json").read_text())["about"]
    assert pockets.kind == ("cups" if ", cups," in about else "bays")


def white_disk(picture):
    """The outline of the largest pale shape, and a mask of all within it."""
    pale = (grey(picture) > 120).astype(np.uint8)
    shapes, _ = cv2.findContours(pale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outline = max(shapes, key=cv2.contourArea)
    return outline, cv2.fillPoly(np.zeros_like(pale), [outline], (1,))


def test_a_real_plain_disk_with_one_dot_is_fitted_and_followed():
    kit = Kit({"spin": SHARED / "real" / "white-disk.mp4"})
    disk = learn_disk(kit)
    *_, last = (frame.pixels for frame in kit.spin() if frame.t > 39)
    outline, within = white_disk(last)
    roughly, axes, _ = cv2.fitEllipse(outline)
    # The paper is cut a few pixels off its axle, so the centre is the dark screw.
    about = cv2.circle(np.zeros_like(within), np.round(roughly).astype(int).tolist(), 20, (1,), -1)
    _, _, middle, _ = cv2.minMaxLoc(cv2.GaussianBlur(grey(last), (0, 0), 4), about)
    assert abs(project(disk.pose, 0) - complex(*middle)) < 3
    assert disk_radius_px(disk.pose) == pytest.approx(sum(axes) / 4, rel=0.03)

    where = cv2.erode(within, np.ones((21, 21), np.uint8))
    cv2.circle(where, middle, 40, (0,), -1)  # the screw
    view, angle_reader = (
        TopView(disk.pose, disk.picture_size),
        AngleReader(grey(disk.face.wood.astype(np.float32))),
    )
    apart, sure = [], []
    for frame in kit.spin():
        shades = grey(frame.pixels)
        _, _, dot, _ = cv2.minMaxLoc(cv2.GaussianBlur(shades, (0, 0), 3), where)
        bearing = angle_reader.read(view.of(shades))
        apart.append(cmath.rect(1, bearing.angle) / (complex(*dot) - complex(*middle)))
        sure.append(bearing.margin > SURE_MARGIN)
    errors = np.degrees(np.abs(np.angle(np.array(apart) / np.sum(apart))))
    assert np.mean(sure) > 0.95
    assert errors[sure].max() < 5
