"""`timedisk score`: call the drops in video clips."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firmware.errors import TimediskError
from pi_app.cli.annotated import AnnotateOption, name_copy
from pi_app.cli.common import DataDirOption, JsonOption, ProfileOption, complain, print_json
from pi_app.cli.progress import progress
from pi_app.messages.observations import Advice, Advised, DropCalled, Observation

if TYPE_CHECKING:
    from pi_app.vision.watcher import Watcher

ADVICE = {
    Advice.SPIN_FIRST: "the bead was dropped on a still disk. Spin the disk first.",
    Advice.BEAD_HIDDEN: "the bead is hidden. Take hands away from the disk.",
    Advice.TOO_DARK: "it is too dark to see. Light the table.",
    Advice.LENS_COVERED: "the lens seems to be covered. Uncover it.",
    Advice.MOVED_TOO_FAR: "the board has moved too far. Put it back, or calibrate again.",
    Advice.DISK_UNREADABLE: "the disk cannot be read. Light it better, or calibrate again.",
    Advice.SEEING_AGAIN: "the board is in sight again.",
    Advice.BOARD_FOUND: "the board has been found in a new place.",
    Advice.SPOOLS_UNSEEN: "some spools are out of the picture. Slide the board under the camera.",
    Advice.SHOW_TWELVE: "the base does not show which spool is 12. Set a marble on it.",
    Advice.TWELVE_FOUND: "the spool that has just got a marble is taken for 12.",
    Advice.NEW_BEAD: "that is another bead. It has been learned for this clip.",
}


def score(
    clips: Annotated[list[str], typer.Argument(metavar="CLIP...")],
    profile: ProfileOption = None,
    as_json: JsonOption = False,
    annotate: AnnotateOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Call the drops in video clips, each by itself and frame by frame as if live."""
    from calibration.profile import Profile
    from pi_app.storage.data_folder import DataFolder
    from pi_app.vision.watcher import Watcher

    watcher = Watcher(Profile.load(profile or DataFolder.find(data_dir).profile))
    failed, copies = False, set[Path]()
    with progress() as show:
        for done, name in enumerate(clips):

            def watched(share: float, name: str = name, done: int = done) -> None:
                show(name, done + share, len(clips))

            try:
                copy = name_copy(annotate, name, ".mp4", copies) if annotate else None
                _report(name, _watch(watcher, name, copy, watched), as_json=as_json)
            except TimediskError as error:
                watcher.finish()
                complain(error)
                failed = True
    raise typer.Exit(int(failed))


def _watch(
    watcher: Watcher, name: str, copy: Path | None, watched: Callable[[float], None]
) -> Iterator[tuple[float, Observation]]:
    from calibration.pictures import shrunk
    from firmware.camera.video_files import Clip
    from pi_app.vision.overlay import AnnotatedClip

    with ExitStack() as stack:
        clip = stack.enter_context(closing(Clip(Path(name))))
        film = copy and stack.enter_context(closing(AnnotatedClip(copy, clip.fps)))
        for whole in clip if film else clip.frames(watcher.wants):
            frame = replace(whole, pixels=shrunk(whole.pixels, watcher.reader.size))
            watcher.reader.check(frame.pixels, name)
            observations = watcher.see(frame)
            yield from ((frame.t, observation) for observation in observations)
            if film:
                film.add(frame, watcher, observations)
            watched(min(frame.t * clip.fps / max(clip.frame_count, 1), 1))
        yield from ((clip.reached_s, observation) for observation in watcher.finish())


def _report(name: str, observations: Iterator[tuple[float, Observation]], *, as_json: bool) -> None:
    calls = 0
    for t, observation in observations:
        if isinstance(observation, Advised):
            complain(f"{name} at {t:.1f} s: {ADVICE[observation.advice]}")
        elif isinstance(observation, DropCalled):
            calls += 1
            print_call(name, t, observation, as_json=as_json)
    if not calls and not as_json:
        print(f"{name}: no drop", flush=True)


def print_call(name: str, t: float, call: DropCalled, *, as_json: bool) -> None:
    if as_json:
        print_json(call_as_json(name, t, call))
    else:
        print(f"{name} at {t:.1f} s: {call}", flush=True)


def call_as_json(name: str, t: float, call: DropCalled) -> dict[str, object]:
    answer: dict[str, object] = {"file": name, "t": round(t, 3)}
    answer["call"] = call.candidates[0] if call.sure else "unsure"
    if not call.sure:
        answer["candidates"] = call.candidates
    answer["side"] = None if call.side is None else round(math.degrees(call.side)) % 360
    if call.revises:
        answer["revises"] = True
    return answer
