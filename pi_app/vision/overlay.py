"""Drawing what vision sees over a camera's picture."""

import cmath
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.top_view import circle, disk_radius_px, project
from firmware.camera import Frame
from firmware.camera.video_files import ClipWriter
from pi_app.messages.observations import DropCalled, MarblesSeen, Observation
from pi_app.vision.locator import Placement
from pi_app.vision.reader import BoardReader, PictureReading
from pi_app.vision.watcher import Watcher

Colour = tuple[int, int, int]

OUTLINE, BEAD, INK, SHADE = (255, 230, 90), (80, 255, 80), (255, 255, 255), (20, 20, 20)
SPOOL_RING = 0.15  # disk radii: about a spool's, which the wizard has yet to measure
_CIRCLE = circle(32)
_FINE = 4  # bits of a pixel to which lines are placed


@dataclass(frozen=True, slots=True)
class FoundSoFar:
    """What a screen marks on the picture while the board is being learned."""

    pose: Array
    spools: Mapping[int, complex]
    """The place of each spool that has been shown, by its number."""


def draw_look(picture: Picture, reader: BoardReader, look: PictureReading) -> Picture:
    return _draw(picture, reader, look.angle, look.bead, look.seated_marbles.colours, "")


def draw_watched(
    picture: Picture,
    watcher: Watcher,
    colours: Mapping[int, str],
    caption: str = "",
    *,
    spools: bool = True,
) -> Picture:
    """Draw the watcher's state on the last frame that it was given, even if it skipped that."""
    place = watcher.bead
    return _draw(picture, watcher.reader, watcher.angle, place, colours, caption, spools=spools)


def draw_learned(picture: Picture, found: FoundSoFar) -> Picture:
    """Mark the disk, and the spools that the wizard has been shown so far."""
    canvas, pose = picture.copy(), found.pose
    scale = disk_radius_px(pose) / 300
    _outline(canvas, pose, _CIRCLE, OUTLINE, 2)
    for spool, place in found.spools.items():
        _outline(canvas, pose, place + _CIRCLE * SPOOL_RING, BEAD, 2)
        _write(
            canvas,
            str(spool),
            complex(project(pose, place * (1 + 0.3 / abs(place)))),
            scale,
            centred=True,
        )
    return canvas


class AnnotatedClip:
    def __init__(self, path: Path, fps: float) -> None:
        self._writer = ClipWriter(path, fps)
        self._colours: Mapping[int, str] = {}
        self._caption = ""

    def add(self, frame: Frame, watcher: Watcher, observations: Iterable[Observation]) -> None:
        for observation in observations:
            if isinstance(observation, MarblesSeen):
                self._colours = observation.colours
            elif isinstance(observation, DropCalled):
                self._caption = f"called {observation} at {frame.t:.1f} s"
        self._writer.write(draw_watched(frame.pixels, watcher, self._colours, self._caption))

    def close(self) -> None:
        self._writer.close()


def _draw(
    picture: Picture,
    reader: BoardReader,
    angle: float | None,
    bead: complex | None,
    colours: Mapping[int, str],
    caption: str,
    *,
    spools: bool = True,
) -> Picture:
    canvas, board = picture.copy(), reader.board
    base, disk = reader.pose, reader.disk.pose
    scale = disk_radius_px(base) / 300
    outline = partial(_outline, canvas)

    def label(pose: Array, text: str, place: complex) -> None:
        _write(canvas, text, complex(project(pose, place)), scale, centred=True)

    for spool, place in enumerate(board.spools.places if spools else (), start=1):
        outline(base, place + _CIRCLE * board.spools.marble_radius * 1.3, OUTLINE)
        label(base, f"{spool} {colours.get(spool, '')}".strip(), place * (1 + 0.3 / abs(place)))
    lines = ["disk not made out"]
    if angle is not None:
        turn = cmath.rect(1, angle)
        for number, pocket in enumerate(board.pockets.outlines(), start=1):
            outline(disk, (point * turn for point in pocket), OUTLINE)
            label(disk, str(number), cmath.rect(1.09, cmath.phase(sum(pocket)) + angle))
        lines = [f"disk at {math.degrees(angle) % 360:.0f} degrees"]
        if bead is not None:
            seen = reader.view_place(bead, Placement(angle))
            outline(disk, seen + _CIRCLE * board.bead.radius * 1.5, BEAD, 2)
            call = reader.judge(bead)
            lines.append(f"bead: {call.candidates[0]}, confidence {call.confidence:.0%}")
    for row, line in enumerate([*lines, caption], start=1):
        _write(canvas, line, complex(8, row * 44 * scale), scale * 1.2, centred=False)
    return canvas


def _outline(
    canvas: Picture, pose: Array, places: Iterable[complex], colour: Colour, width: int = 1
) -> None:
    pixels = project(pose, np.array(list(places))) * 2**_FINE
    points = np.column_stack([pixels.real, pixels.imag]).astype(np.int32)
    cv2.polylines(canvas, [points], True, colour, width, cv2.LINE_AA, _FINE)


def _write(canvas: Picture, text: str, at: complex, scale: float, *, centred: bool) -> None:
    font = cv2.FONT_HERSHEY_SIMPLEX
    (width, height), _ = cv2.getTextSize(text, font, scale, 1)
    x, y = (at.real - width / 2, at.imag + height / 2) if centred else (at.real, at.imag)
    x, y = round(x), round(y)
    if text:
        cv2.rectangle(canvas, (x - 2, y - height - 2), (x + width + 2, y + 4), SHADE, -1)
        cv2.putText(canvas, text, (x, y), font, scale, INK, 1, cv2.LINE_AA)
