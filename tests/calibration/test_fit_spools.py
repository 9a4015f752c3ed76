"""Learning spools that stand far out, or are knocked while the kit is made."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.fit import Disk
from calibration.fit.spools import fit_spools
from calibration.kit import Kit
from calibration.landmarks import choose_landmarks
from pi_app.sim.table import Table
from pi_app.vision.spool_reader import SpoolReader
from tests.calibration.boards import CUPS, profile_of


def learn(table, folder, *, knocks):
    """The disk's own fit is not under test, so its pose is scaled from that of CUPS."""
    usual, board = profile_of(CUPS).board, table.board
    scale = board.disk_radius / CUPS.disk_radius
    pose, files = usual.pose @ np.diag([scale, scale, 1]), {}

    def keep(part):
        files[part] = folder / f"{part}.png"
        cv2.imwrite(str(files[part]), table.still().pixels)

    keep("empty")
    disk = Disk(board.size, pose, choose_landmarks(table.still().pixels, pose), usual.face)
    for spool in range(1, 13):
        table.move_marble("green", spool)
        if knocks:
            table.room.knock_spool(spool, 5)
        keep(f"spool-{spool}")
    table.remove_marble("green")
    for colour in ("red", "white", "blue"):
        table.move_marble(colour, 12)
        if knocks:
            table.room.knock_spool(12, 3)
        keep(f"marble-{colour}")
        table.remove_marble(colour)
    kit = Kit(files)
    return SpoolReader(fit_spools(lambda part: disk.open(kit, part), kit.colours)), pose


@pytest.mark.long
@pytest.mark.parametrize(
    ("circle", "knocks"), [(1.375, True), (2.1, True), (2.3, False), (3.0, False), (3.0, True)]
)
def test_marbles_are_read_on_spools_so_many_disk_radii_out(tmp_path, circle, knocks):
    ring = CUPS.disk_radius + CUPS.spool_gap
    table = Table(replace(CUPS, disk_radius=ring / circle, spool_gap=ring - ring / circle))
    reader, pose = learn(table, tmp_path, knocks=knocks)
    for first in range(4, 0, -1):
        marbles = {first: "red", first + 4: "white", first + 8: "blue"}
        for spool, colour in marbles.items():
            table.move_marble(colour, spool)
        seating = reader.read(table.still().pixels, pose)
        assert (seating.colours, seating.hidden) == (marbles, set())
