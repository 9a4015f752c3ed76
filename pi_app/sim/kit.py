"""Writes a simulated board's calibration kit."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from calibration.pictures import to_jpeg
from firmware.camera import Frame
from firmware.camera.video_files import ClipWriter
from pi_app.sim.board import MARBLES, NUMBERS, Board
from pi_app.sim.table import Table

LEAD_IN_S = 0.4


def write_kit(board: Board, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    table = Table(board)
    write_still(folder / "empty.jpg", table.still())
    table.wait(LEAD_IN_S)
    table.spin(board.kit_spin_speed)
    table.wait_for_disk()
    write_clip(folder / "spin.mp4", table.film(linger=0.3), board)
    for number in (12, 3, 6, 9):
        table.spin()
        table.wait_for_disk()
        table.place_bead(number)
        write_still(folder / f"bead-{number}.jpg", table.still())
    table.pick_up_bead()
    for spool in NUMBERS:
        table.move_marble(MARBLES[0], spool)
        write_still(folder / f"spool-{spool}.jpg", table.still())
    for colour in MARBLES:
        table.move_marble(colour, 12)
        write_still(folder / f"marble-{colour}.jpg", table.still())
        table.remove_marble(colour)


def write_still(path: Path, frame: Frame) -> None:
    path.write_bytes(to_jpeg(frame.pixels, 92))


def write_clip(path: Path, frames: Iterable[Frame], board: Board) -> None:
    with closing(ClipWriter(path, board.fps)) as clip:
        for frame in frames:
            clip.write(frame.pixels)
