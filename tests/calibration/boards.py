"""Simulated boards with their kits and profiles, each made once for all the tests that use it."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from calibration.fit import fit_kit
from calibration.kit import Kit
from pi_app.sim.board import Board
from pi_app.sim.kit import write_kit

CUPS = Board(fps=15)
BAYS = Board(
    seed=4,
    fps=15,
    pockets="bays",
    painted=True,
    bead="steel",
    unevenness=3,
    tilt=25,
    numbering="clockwise",
    disk_numbering="clockwise",
    glass_marbles=True,
)
_scratch = TemporaryDirectory(prefix="timedisk-kits-")


@cache
def kit_of(board):
    folder = Path(_scratch.name) / str(abs(hash(board)))
    write_kit(board, folder)
    return folder


@cache
def profile_of(board):
    return fit_kit(Kit.open(kit_of(board)))
