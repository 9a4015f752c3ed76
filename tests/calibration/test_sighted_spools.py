"""Finding ten spools by sight, against what a picture of the marble on each one gives."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration import fit
from calibration.fit.sighted_spools import UnseenSpoolError, sight_spools
from calibration.kit import Kit, KitError
from calibration.pictures import read_picture
from pi_app.vision.reader import BoardReader
from pi_app.vision.spool_reader import SpoolReader
from tests.calibration.boards import BAYS, CUPS, kit_of, profile_of
from tests.calibration.test_shared_kits import KITS
from tests.pi_app.vision.test_spool_reader import MARBLES, both_boards, laid, pixel_of, point

MOST_OFF = 0.4  # marble radii; play searches further than this for a knocked spool


def unwalked(kit):
    walk = {f"spool-{spool}" for spool in range(2, 12)}
    return replace(kit, files={part: path for part, path in kit.files.items() if part not in walk})


def disk_of(board):
    learned = profile_of(board).board
    return fit.Disk(board.size, learned.pose, learned.landmarks, learned.face)


def off(sighted, walked):
    return np.abs(np.subtract(sighted.places, walked.places)).max() / walked.marble_radius


@both_boards
def test_spools_are_found_where_the_walk_finds_them_and_marbles_are_read_on_them(board):
    walked, disk = profile_of(board).board.spools, disk_of(board)
    sighted = fit.learn_spools(unwalked(Kit.open(kit_of(board))), disk)
    assert off(sighted, walked) < MOST_OFF
    seating = SpoolReader(sighted).read(laid(board).still().pixels, disk.pose)
    assert (seating.colours, seating.hidden) == (MARBLES, set())


def test_a_spool_that_is_covered_is_named_with_the_cure():
    kit, disk = Kit.open(kit_of(CUPS)), disk_of(CUPS)

    def covered(part):
        picture, pose = disk.open(kit, part)
        return cv2.circle(picture, point(pixel_of(CUPS, 5)), 25, (90, 130, 190), -1), pose

    with pytest.raises(UnseenSpoolError, match=r"spool 5 cannot be found by sight\. Add a picture"):
        sight_spools(covered, [])


@pytest.mark.parametrize("really", ["empty", "spool-6", "spool-12"])
def test_a_marble_that_is_not_beside_twelve_is_refused(really):
    kit = unwalked(Kit.open(kit_of(BAYS)))
    kit.files["spool-1"] = kit_of(BAYS) / f"{really}.jpg"
    with pytest.raises(KitError, match=r"The kit's spool-12?:"):
        fit.learn_spools(kit, disk_of(BAYS))


@pytest.mark.long
@pytest.mark.parametrize("folder", KITS, ids=lambda folder: folder.parent.name)
def test_on_footage_that_the_simulator_did_not_draw(folder):
    """With `-s` it prints how far off the worst spool is, and the marbles read in the stills."""
    kit = Kit.open(folder)
    disk = fit.learn_disk(kit)
    bead = fit.learn_bead(kit, disk)
    walked, sighted = (fit.learn_spools(each, disk) for each in (kit, unwalked(kit)))
    profiles = [fit.assemble(disk, *bead, spools) for spools in (walked, sighted)]
    assert off(sighted, walked) < MOST_OFF
    assert profiles[1].layout == profiles[0].layout
    found, placed = [0, 0], 0
    for name, truth in json.loads((folder.parent / "truth.json").read_text())["stills"].items():
        marbles = {(spool, colour) for colour, spool in truth["marbles"].items()}
        placed += len(marbles)
        for index, profile in enumerate(profiles):
            look = BoardReader(profile).look(read_picture(folder.parent / "stills" / name))
            assert look.seated_marbles.colours.items() <= marbles
            found[index] += len(look.seated_marbles.colours)
    print(f"{off(sighted, walked):.2f} radii off; of {placed}, {found} walked and by sight")
    assert found[1] >= 0.97 * placed
