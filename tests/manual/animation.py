"""Draws the README's animation, in which the real watcher calls a simulated drop."""

import cmath
import sys

from PIL import Image, ImageDraw, ImageFont

from calibration.top_view import project
from pi_app.messages.observations import DropCalled
from pi_app.sim.board import Board
from pi_app.sim.table import Table
from pi_app.vision.watcher import Watcher
from tests.calibration.boards import profile_of

BOARD = Board(size=(800, 600), fps=25)
NUMBER = 7
SIZE = (480, 360)
KEPT_FRAME = 2  # the watcher is given every frame, and the GIF every second one
LAST_FRAME_MS = 1500
COLOURS = 96
GREEN, WHITE, BLACK = (90, 255, 90), (255, 255, 255), (0, 0, 0)


def watch_a_drop():
    """Return each frame, with the watcher's call so far and the pixel where it sees the bead."""
    table, watcher = Table(BOARD), Watcher(profile_of(BOARD))
    for colour, spool in {"red": 2, "blue": 4, "green": 9}.items():
        table.move_marble(colour, spool)
    table.still()
    table.wait(0.3)
    table.drop(NUMBER)
    frames, calls = [], []
    for frame in table.film(linger=1.6):
        calls += [seen for seen in watcher.see(frame) if isinstance(seen, DropCalled)]
        frames.append((frame.pixels, calls[-1] if calls else None, bead_pixel(watcher)))
    if [str(call) for call in calls] != [str(NUMBER)]:
        sys.exit(f"The bead fell on {NUMBER}, but the watcher called {list(map(str, calls))}.")
    return frames


def bead_pixel(watcher):
    if watcher.bead is None or watcher.angle is None:
        return None
    return complex(project(watcher.reader.disk.pose, watcher.bead * cmath.rect(1, watcher.angle)))


def draw(pixels, call, bead):
    picture = Image.fromarray(pixels[..., ::-1])
    pen = ImageDraw.Draw(picture)

    def write(text, at, anchor, size, colour):
        font = ImageFont.load_default(size)
        pen.rounded_rectangle(pen.textbbox(at, text, font, anchor, stroke_width=10), 8, BLACK)
        pen.text(at, text, colour, font, anchor)

    write("simulated", (20, picture.height - 20), "ls", 28, WHITE)
    if call:
        write(f"Called: {call}", (20, 20), "lt", 44, GREEN)
    if call and bead:
        x, y = bead.real, bead.imag
        pen.ellipse((x - 24, y - 24, x + 24, y + 24), outline=GREEN, width=4)
    return picture.resize(SIZE, Image.Resampling.LANCZOS)


def save_gif(pictures, path):
    """All frames share one palette, so that what stands still is stored only once."""
    samples = pictures[:: len(pictures) // 6]
    strip = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for row, sample in enumerate(samples):
        strip.paste(sample, (0, SIZE[1] * row))
    palette = strip.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=4)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [1000 * KEPT_FRAME / BOARD.fps] * len(rest) + [LAST_FRAME_MS]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    save_gif([draw(*frame) for frame in watch_a_drop()[::KEPT_FRAME]], sys.argv[1])
