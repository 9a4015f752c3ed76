"""Watching the drops of a video whose board has been learned, and drawing what is seen."""

from collections.abc import Iterable, Iterator

import numpy as np

from calibration.arrays import Picture
from firmware.camera import Frame
from firmware.camera.video_files import ClipWriter
from pi_app.messages.observations import DropCalled, Observation
from pi_app.vision.overlay import draw_watched
from pi_app.vision.trying.learning import LearnedBoard
from pi_app.vision.trying.placings import Placing
from pi_app.vision.watcher import Watcher


def watch_drops(
    frames: Iterable[Frame], learned: LearnedBoard, film: ClipWriter
) -> Iterator[tuple[float, Observation]]:
    """Yield all that is observed from the last placing on, and write every frame to the film."""
    # The spin and the placings get a watcher of their own, whose calls are not reported.
    before, watcher, caption = Watcher(learned.profile), Watcher(learned.profile), ""
    t = start = max(placing.t for placing in learned.placings.values())
    for frame in frames:
        t, picture = frame.t, frame.pixels
        if t >= start:
            for observation in watcher.see(frame):
                if isinstance(observation, DropCalled):
                    caption = f"called {observation} at {t:.1f} s"
                yield t, observation
            picture = draw_watched(picture, watcher, {}, caption or _part(learned, t), spools=False)
        elif t >= learned.spin_s[0]:
            before.see(frame)
            picture = draw_watched(picture, before, {}, _part(learned, t), spools=False)
        film.write_at(t, picture)
    yield from ((t, observation) for observation in watcher.finish())


def _part(learned: LearnedBoard, t: float) -> str:
    """Name the last part that had been learned from by this time."""
    parts = ["spin at {:.1f} to {:.1f} s".format(*learned.spin_s)]
    parts += [_taken(n, placing) for n, placing in learned.placings.items() if placing.t <= t]
    return parts[-1]


def _taken(number: int, placing: Placing) -> str:
    return f"taken as {number} at {placing.t:.1f} s"


def draw_numbers(learned: LearnedBoard) -> Picture:
    """Return the four placings, each with the pockets and numbers as they were learned."""
    watcher, drawn = Watcher(learned.profile), []
    for number, placing in learned.placings.items():
        watcher.see(Frame(placing.t, placing.picture, starts_afresh=True))
        caption = _taken(number, placing)
        drawn.append(draw_watched(placing.picture, watcher, {}, caption, spools=False))
    return np.vstack([np.hstack(drawn[:2]), np.hstack(drawn[2:])])
