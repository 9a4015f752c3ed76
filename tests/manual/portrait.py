"""Draws the picture of the simulator's board: python -m tests.manual.portrait docs/board.jpg"""

import sys
from pathlib import Path

import cv2

from calibration.pictures import to_jpeg
from pi_app.sim.board import Board
from pi_app.sim.table import Table

SIZE = (1200, 750)


def portrait() -> bytes:
    """Return a JPEG of the demo's table in mid-round, drawn at twice the size for smooth edges."""
    table = Table(Board(size=(2 * SIZE[0], 2 * SIZE[1]), tilt=22))
    for colour, spool in {"red": 7, "blue": 3, "green": 9, "yellow": 4}.items():
        table.move_marble(colour, spool)
    table.move_marble("purple", None)
    table.move_marble("white", None)
    table.place_bead(7)
    return to_jpeg(cv2.resize(table.still().pixels, SIZE, interpolation=cv2.INTER_AREA), 84)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(portrait())
