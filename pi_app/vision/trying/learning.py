"""Learning a board from the start of one video: the spin, and then the four placings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path

from calibration import fit
from calibration.arrays import Picture
from calibration.fit.sighted_spools import guess_spools
from calibration.kit import BEAD_NUMBERS, Kit, KitError
from calibration.pictures import from_jpeg
from calibration.profile import Profile
from calibration.spots import bead_was_in_spin
from firmware.camera import Frame
from firmware.errors import TimediskError
from pi_app.vision.calibrating.spin_footage import Shot
from pi_app.vision.trying.phone_video import PhoneVideo
from pi_app.vision.trying.placings import LOOK_S, Placing, are_quarters, find_placings
from pi_app.vision.trying.spins import find_spins

LEARNING_MINUTES = 3  # from the start, within which the spin and the placings must come
MOST_SPINS = 3  # that are tried; the first may have been timid, or have had the bead on it
BEAD_CURE = (
    "Set the bead on 12, 3, 6 and 9 in turn, and after each take your hand right away for 2 s."
)

ShowProgress = Callable[[str, float | None], None]
"""A callback that is given what is being done, and the time reached in the video, if any."""


class NotLearnedError(TimediskError):
    def __init__(self, message: str, *, placings: int = 0) -> None:
        super().__init__(message)
        self.placings = placings
        """How many placings were found, which tells the intended spin from a false start."""


@dataclass(frozen=True)
class VideoKit(Kit):
    """A kit that is cut from a video. The paths in its `files` are only labels."""

    shots: list[Shot] = field(default_factory=list)
    stills: dict[str, Picture] = field(default_factory=dict)

    def picture(self, part: str) -> Picture:
        return self.stills[part]

    def spin(self, wanted: Callable[[float], bool] = lambda t: True) -> Iterator[Frame]:
        return (Frame(shot.t, from_jpeg(shot.jpeg)) for shot in self.shots if wanted(shot.t))


@dataclass(frozen=True)
class LearnedBoard:
    profile: Profile
    spin_s: tuple[float, float]
    placings: dict[int, Placing]
    """The placings, by the number that the bead is on."""
    turning: list[Picture]
    """A few frames from all through the spin."""


def learn_board(video: PhoneVideo, progress: ShowProgress) -> LearnedBoard:
    """Learn the board from a video, or raise `NotLearnedError` with the cause and the cure."""
    failures = []
    frames = _first_minutes(video.frames(), "Looking for the spin", progress)
    for shots in islice(find_spins(frames), MOST_SPINS):
        try:
            return _learn(video, shots, progress)
        except NotLearnedError as failure:
            # A copy, since the original's traceback holds all of the spin's frames.
            failures.append(NotLearnedError(str(failure), placings=failure.placings))
    if failures:
        raise max(failures, key=lambda failure: failure.placings)
    raise NotLearnedError(
        f"No spin was found in the first {LEARNING_MINUTES} minutes. Prop the phone up with the "
        "whole board in good light, spin the empty disk, and take your hand away while it coasts."
    )


def _learn(video: PhoneVideo, shots: list[Shot], progress: ShowProgress) -> LearnedBoard:
    start, end, empty = shots[0].t, shots[-1].t, from_jpeg(shots[-1].jpeg)
    progress("Learning the disk", None)
    try:
        disk = fit.learn_disk(VideoKit({}, shots=shots))
    except KitError as error:
        raise NotLearnedError(f"In the spin at {start:.0f} s, {error.problem}") from None
    frames = _first_minutes(
        video.frames(end, LOOK_S), "Looking for the bead on 12, 3, 6 and 9", progress
    )
    found = find_placings(frames, disk)
    if 2 * sum(bead_was_in_spin(placing.spots) for placing in found) > len(found):
        raise NotLearnedError(
            f"The bead was on the disk for the spin at {start:.0f} s. Spin the disk empty first."
        )
    if len(found) != len(BEAD_NUMBERS) or not are_quarters(found):
        raise NotLearnedError(_placings_problem(found, start), placings=len(found))
    placings = {f"bead-{n}": placing for n, placing in zip(BEAD_NUMBERS, found, strict=True)}
    stills = {part: placing.picture for part, placing in placings.items()}
    progress("Learning the bead and the numbers", None)
    try:
        bead, pockets = fit.learn_bead(
            VideoKit({part: Path(part) for part in stills}, stills=stills), disk
        )
    except KitError as error:
        message = f"At {placings[error.part].t:.0f} s, {error.problem}"
        raise NotLearnedError(message, placings=len(found)) from None
    return LearnedBoard(
        profile=fit.assemble(disk, bead, pockets, guess_spools(empty, disk.pose)),
        spin_s=(start, end),
        placings=dict(zip(BEAD_NUMBERS, found, strict=True)),
        turning=[from_jpeg(shot.jpeg) for shot in shots[:: len(shots) // 8 + 1]],
    )


def _first_minutes(frames: Iterator[Frame], doing: str, progress: ShowProgress) -> Iterator[Frame]:
    for frame in takewhile(lambda frame: frame.t < 60 * LEARNING_MINUTES, frames):
        progress(doing, frame.t)
        yield frame


def _placings_problem(found: list[Placing], spin_t: float) -> str:
    if not found:
        return (
            f"No bead was seen set down after the spin at {spin_t:.0f} s. {BEAD_CURE} "
            "If you did, use a bead that stands out more."
        )
    times = ", ".join(f"{placing.t:.0f}" for placing in found)
    if len(found) < len(BEAD_NUMBERS):
        return f"The bead was seen set down only at {times} s, and not four times. {BEAD_CURE}"
    return f"The bead was set down at {times} s, but not a quarter turn on each time. {BEAD_CURE}"
