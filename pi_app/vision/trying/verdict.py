"""Saying in plain words how well a video went, with the cure for whatever was poor."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from calibration import aim, clarity
from calibration.arrays import Picture
from calibration.numerals import numerals_agree
from calibration.top_view import grey
from pi_app.messages.observations import Advice, Advised, DropCalled, Observation
from pi_app.vision.trying.learning import LearnedBoard
from pi_app.vision.trying.phone_video import PhoneVideo

LEAST_FPS = 14  # play looks at a rolling bead 15 times a second
LAST_SECONDS = 6  # in which a hand comes to stop the recording, and may cover or move the phone
NUMBERS_QUESTION = (
    "Was the bead set on 12, 3, 6 and 9, in that order? Look at numbers.jpg. If its numbers are "
    "your disk's, the calls hold. If not, every call is wrong: film it again."
)
TROUBLES = {
    Advice.SPIN_FIRST: "the bead was dropped on a still disk, which does not count. Spin first.",
    Advice.BEAD_HIDDEN: "the bead was hidden. Take your hand away after each drop.",
    Advice.TOO_DARK: "it was too dark to see. Keep the light on.",
    Advice.LENS_COVERED: "the lens was covered. Keep clear of the phone.",
    Advice.MOVED_TOO_FAR: "the board or the phone had moved too far. Keep both still.",
    Advice.DISK_UNREADABLE: "the disk could not be read. Light it better, or spin more gently.",
}


@dataclass
class Tally:
    """What was observed of the drops, each with its time in the video."""

    calls: list[tuple[float, DropCalled]] = field(default_factory=list)
    advice: list[tuple[float, Advice]] = field(default_factory=list)

    def add(self, t: float, observation: Observation) -> None:
        if isinstance(observation, DropCalled):
            self.calls.append((t, observation))
        elif isinstance(observation, Advised):
            self.advice.append((t, observation.advice))

    @property
    def final_calls(self) -> list[tuple[float, DropCalled]]:
        """The last call about each drop."""
        drops: list[tuple[float, DropCalled]] = []
        for t, call in self.calls:
            drops[len(drops) - call.revises :] = [(t, call)]
        return drops


def verdict(video: PhoneVideo, learned: LearnedBoard, tally: Tally) -> list[str]:
    """Return the verdict's first line, and then a line for each thing that was poor."""
    poor = [*poor_picture(learned.turning[-1]), *_poor_aim(learned), *_poor_play(video, tally)]
    drops = tally.final_calls
    if not drops:
        grade = "untested. The board was learned, but no drop was seen."
        poor.append("After the bead on 9, spin the disk and drop the bead on it a few times.")
    else:
        sure = sum(call.sure for _, call in drops)
        grade = "usable, but it could be better." if poor else "good."
        grade = "poor." if 2 * sure <= len(drops) else grade
        grade += f" The board was learned. Drops called without asking: {sure} of {len(drops)}."
    if not numerals_agree(learned.profile.seen_by_camera()[0]):
        grade = "unconfirmed. The disk's numerals do not seem to lie as they were learned."
        poor.insert(0, NUMBERS_QUESTION)
    return [f"Verdict: {grade}", *(f"- {line}" for line in poor)]


def poor_picture(picture: Picture) -> Iterator[str]:
    shades = grey(picture)
    if clarity.is_dark(shades):
        yield "The picture is too dark. Light the table."
    elif clarity.is_blurred(shades):
        yield "The picture is blurred. Wipe the lens, and tap the disk on the screen to focus."


def _poor_aim(learned: LearnedBoard) -> Iterator[str]:
    board, size = learned.profile.seen_by_camera()
    if aim.is_too_far(board.pose) or aim.is_too_far_for(board.bead.radius, board.pose):
        yield "The bead is small in the picture. Bring the phone nearer."
    if aim.overhang(board.pose, size, np.array(board.spools.places)):
        yield "Some spools are out of view, so a spill may be missed. Show the whole board."
    if clarity.has_glare([grey(picture) for picture in learned.turning], board.pose):
        yield "Glare hides some of the numbers. Move the lamp to one side."


def _poor_play(video: PhoneVideo, tally: Tally) -> Iterator[str]:
    if video.fps < LEAST_FPS:
        yield f"There are only {video.fps:.0f} frames a second. Film at 30, in more light."
    if unsure := [t for t, call in tally.final_calls if not call.sure]:
        yield (
            f"At {_listed(unsure)} s it would have asked the players. Unless the bead lay on an "
            "edge or under a hand, use more light or a bead that stands out more."
        )
    for advice, trouble in TROUBLES.items():
        # A hand at the phone can cause any of these but a drop on a still disk.
        end = math.inf if advice is Advice.SPIN_FIRST else video.reached_s - LAST_SECONDS
        if times := [t for t, each in tally.advice if each is advice and t < end]:
            yield f"At {_listed(times)} s {trouble}"
    if video.unread:
        yield video.unread


def _listed(times: list[float]) -> str:
    return ", ".join(f"{t:.0f}" for t in times)
