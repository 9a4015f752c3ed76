"""A video as a phone makes it, read at no more pixels and frames than vision can use."""

import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from calibration.pictures import shrunk
from firmware.camera import Frame
from firmware.camera.video_files import Clip, CutOffError
from firmware.errors import TimediskError

LONGEST_MINUTES = 30
SHORTER_SIDE = 720  # pixels; a board that fills half of it still shows a bead 9 across
SMALLEST_SIDE = 240  # pixels; in fewer, no disk is large enough to be read
MOST_FPS = 35  # a little over 30, so that a phone's uneven 30 loses no frame


class PhoneVideo:
    """A phone's video. Opening one that is unreadable or beyond the limits raises an error."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with closing(Clip(path)) as clip:
            # A still picture opens as a clip, and is refused only once it has been read.
            list(zip(range(2), clip, strict=False))
        self.length_s = clip.stated_s
        self._filmed = "{}x{} at {:.0f} frames a second".format(*clip.size, clip.fps)
        if self.length_s > 60 * LONGEST_MINUTES:
            raise TimediskError(f"{path} is over {LONGEST_MINUTES} minutes long. Trim its end.")
        if min(clip.size) < SMALLEST_SIDE:
            raise TimediskError("{} is only {}x{}. Film at 1080p.".format(path, *clip.size))
        scale = min(SHORTER_SIDE / min(clip.size), 1)
        width, height = (2 * round(side * scale / 2 - 0.25) for side in clip.size)  # MP4's are even
        self.size = width, height
        self.fps = round(clip.fps / math.ceil(clip.fps / MOST_FPS), 2)
        self.reached_s = 0.0
        """The time of the last frame that was given."""
        self.unread: str | None = None
        """Why the last reading ended before the video did, with the cure."""

    def __str__(self) -> str:
        return f"{self._filmed}, {self.length_s:.0f} s long"

    def frames(self, start: float = 0, gap_s: float = 1 / MOST_FPS) -> Iterator[Frame]:
        """Yield frames from this time on, at least so far apart."""

        def wanted(t: float) -> bool:
            return t >= due

        due = start
        try:
            for frame in Clip(self.path).frames(wanted):
                if frame.t > 60 * LONGEST_MINUTES:  # some files do not state their length
                    self.unread = f"Only {LONGEST_MINUTES} minutes were read. Film a shorter video."
                    return
                if wanted(frame.t):  # a clip yields its first frame even if it is not wanted
                    self.reached_s, due = frame.t, frame.t + gap_s
                    yield Frame(frame.t, shrunk(frame.pixels, self.size))
        except CutOffError as error:
            self.unread = str(error)
