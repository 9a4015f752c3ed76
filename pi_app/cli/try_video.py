"""`timedisk try`: learn a board from one video, and call the drops in it."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firmware.errors import TimediskError
from pi_app import __version__
from pi_app.cli.common import JsonOption
from pi_app.cli.progress import progress
from pi_app.cli.score import call_as_json, print_call
from pi_app.messages.observations import DropCalled
from pi_app.vision.trying import folder as files

if TYPE_CHECKING:
    from firmware.camera import Frame
    from pi_app.vision.trying.learning import LearnedBoard


def try_video(
    video: Annotated[str, typer.Argument(metavar="VIDEO")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", readable=False, help="Where to save the results, if not in NAME-try."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Try your board with one phone video.

    Prop the phone up with the whole board in view. Spin the empty disk, and let it coast. Set the
    bead on 12, 3, 6 and 9, taking your hand away for two seconds after each. Then spin and drop
    as often as you like, for up to 30 minutes.
    """
    with progress() as show:
        _Trial(video, out or Path(f"{Path(video).stem}-try"), show, as_json=as_json).run()


class _Trial:
    def __init__(
        self, name: str, folder: Path, show: Callable[..., None], *, as_json: bool
    ) -> None:
        from pi_app.vision.trying.phone_video import PhoneVideo

        self._name, self._folder, self._show, self._as_json = name, folder, show, as_json
        self._video = PhoneVideo(Path(name))
        self._lines: list[str] = []

    def run(self) -> None:
        from pi_app.vision.trying.learning import NotLearnedError, learn_board

        video = self._video
        files.prepare_folder(self._folder, video.path)
        self._lines.append(f"{video.path.name}: {video}")
        try:
            learned = learn_board(video, self._progress)
        except NotLearnedError as error:
            raise self._failure(str(error)) from None
        placings = ", ".join(f"{n} at {each.t:.0f} s" for n, each in learned.placings.items())
        self._say("The disk coasts from {:.0f} to {:.0f} s.".format(*learned.spin_s))
        self._say(f"The bead is on {placings}.")
        self._call_drops(learned)
        self._say(
            f"Saved in {self._folder}. Check {files.NUMBERS} and {files.SEEN} against your board."
        )

    def _call_drops(self, learned: LearnedBoard) -> None:
        from calibration.pictures import write_picture
        from firmware.camera.video_files import ClipWriter
        from pi_app.vision.trying.verdict import Tally, verdict
        from pi_app.vision.trying.watching import draw_numbers, watch_drops

        folder, tally = self._folder, Tally()
        learned.profile.save(folder / files.PROFILE)
        write_picture(folder / files.NUMBERS, draw_numbers(learned))
        with closing(ClipWriter(folder / files.SEEN, self._video.fps)) as film:
            for t, observation in watch_drops(self._copied("Calling the drops"), learned, film):
                tally.add(t, observation)
                if isinstance(observation, DropCalled):
                    print_call(self._name, t, observation, as_json=self._as_json)
                    self._lines.append(f"At {t:.1f} s: {observation}")
        calls = (json.dumps(call_as_json(files.COPY, t, call)) + "\n" for t, call in tally.calls)
        (folder / files.CALLS).write_text("".join(calls))
        for line in verdict(self._video, learned, tally):
            self._say(line)
        self._save_verdict()

    def _failure(self, cause: str) -> TimediskError:
        """Save the video and the cause, which help a bug report, and return the error to raise."""
        from pi_app.vision.trying.verdict import poor_picture

        video, middle = self._video, None
        for frame in self._copied("Copying the video"):
            middle = frame if middle is None or frame.t < video.length_s / 2 else middle
        # In the dark, or in half a video, what seems to be missing is not the cause.
        poor = poor_picture(middle.pixels) if middle else ()
        causes = [*poor, *filter(None, [video.unread]), cause]
        self._lines += ["Verdict: failed. The board was not learned.", *(f"- {c}" for c in causes)]
        self._save_verdict()
        return TimediskError(f"{' '.join(causes)} The evidence is kept in {self._folder}.")

    def _copied(self, doing: str) -> Iterator[Frame]:
        """Yield every frame, and save a small copy of the video with no sound or location."""
        from firmware.camera.video_files import ClipWriter

        with closing(ClipWriter(self._folder / files.COPY, self._video.fps)) as copy:
            for frame in self._video.frames():
                self._progress(doing, frame.t)
                copy.write_at(frame.t, frame.pixels)
                yield frame

    def _progress(self, doing: str, t: float | None) -> None:
        self._show(doing, t or 0, None if t is None else self._video.length_s or None)

    def _say(self, line: str) -> None:
        print(line, file=sys.stderr if self._as_json else sys.stdout, flush=True)
        self._lines.append(line)

    def _save_verdict(self) -> None:
        text = "".join(f"{line}\n" for line in [f"timedisk {__version__}", *self._lines])
        (self._folder / files.VERDICT).write_text(text, "utf-8", "replace")
