"""What `try` concludes from the drops that it saw, in a video of one minute."""

from types import SimpleNamespace

import pytest

from calibration.pictures import read_picture
from pi_app.messages.observations import Advice, Advised, DropCalled
from pi_app.vision.trying.learning import LearnedBoard
from pi_app.vision.trying.verdict import Tally, verdict
from tests.calibration.boards import CUPS, kit_of, profile_of

SURE, UNSURE = DropCalled((7,), sure=True), DropCalled((7, 8), sure=False)


def judged(timed, *, fps=30, profile=None):
    tally = Tally()
    for t, observation in timed.items():
        tally.add(t, observation)
    learned = LearnedBoard(
        profile or profile_of(CUPS), (1, 5), {}, [read_picture(kit_of(CUPS) / "empty.jpg")]
    )
    video = SimpleNamespace(fps=fps, reached_s=60, unread=None)
    return "\n".join(verdict(video, learned, tally))


@pytest.mark.parametrize(
    ("timed", "grade", "words"),
    [
        ({}, "untested", "spin the disk and drop"),
        ({30: SURE, 31: DropCalled((8,), sure=True, revises=True)}, "good", "1 of 1"),
        ({30: SURE, 40: UNSURE, 50: SURE}, "usable", "At 40 s it would have asked"),
        ({30: SURE, 40: UNSURE}, "poor", "1 of 2"),
        ({30: SURE, 40: Advised(Advice.LENS_COVERED)}, "usable", "At 40 s the lens was covered"),
        ({30: SURE, 58: Advised(Advice.LENS_COVERED)}, "good", "1 of 1"),
        ({30: SURE, 58: Advised(Advice.SPIN_FIRST)}, "usable", "At 58 s the bead was dropped on a"),
    ],
)
def test_the_grade_follows_the_drops_and_gives_its_reason(timed, grade, words):
    said = judged(timed)
    assert said.startswith(f"Verdict: {grade}")
    assert words in said


@pytest.mark.parametrize("placed", [(3, 6, 9, 12), (6, 9, 12, 3), (12, 9, 6, 3), (9, 6, 3, 12)])
def test_numbers_that_were_placed_in_another_order_are_asked_about(placed):
    right, way = profile_of(CUPS), 1 if (placed[1] - placed[0]) % 12 == 3 else -1
    cups = right.board.pockets
    centres = tuple(cups.centres[(placed[0] + way * number - 1) % 12] for number in range(1, 13))
    board = right.board.model_copy(update={"pockets": cups.model_copy(update={"centres": centres})})
    said = judged({30: SURE}, profile=right.model_copy(update={"board": board}))
    assert said.startswith("Verdict: unconfirmed.")
    assert "Was the bead set on 12, 3, 6 and 9, in that order?" in said


def test_a_slow_video_is_named():
    assert "only 10 frames a second" in judged({30: SURE}, fps=10)
