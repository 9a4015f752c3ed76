"""Footage that the simulator did not draw. These skip where `../shared` is absent."""

import json
import math
from collections import Counter
from functools import cache
from itertools import takewhile

import pytest
from typer.testing import CliRunner

from calibration.fit import fit_kit
from calibration.kit import Kit
from calibration.profile import Profile
from firmware.camera.video_files import Clip
from pi_app.cli.app import app
from pi_app.messages.observations import Advice, Advised, DropCalled, MarblesSeen
from pi_app.vision.watcher import Watcher
from tests.pi_app.vision.moved_footage import moved
from tests.pi_app.vision.real_overlays import REAL, with_hands, with_noise, with_shadow

SHARED = REAL.parent
TABLES = sorted(clips.parent for clips in SHARED.glob("tables/*/evenings"))
RECORDINGS = sorted(clips.parent for clips in SHARED.glob("recordings/*/drops"))
OVERLAYS = {
    "shadow": lambda frames: with_noise(with_shadow(frames)),
    "passing-shadow": lambda frames: with_noise(with_shadow(frames, period_s=5)),
    "hands": lambda frames: with_noise(with_hands(frames)),
}
MOVES = [  # degrees, shift in disk radii, and scale
    (180, 0.2, 0.9),
    (47, -0.3 + 0.1j, 0.8),
    (90, 0.1j, 1.0),
    (-120, 0.5, 0.85),
    (15, -0.6, 0.9),
    (210, 0, 1.0),
    (0, 0.7, 0.8),
    (300, 0.2, 0.75),
]
SWAPS = {  # the board that is played, and the one whose bead its profile is given
    "busy-bays": "knob-cups",
    "drilled-bays": "steep-cups",
    "knob-cups": "busy-bays",
    "small-bays": "trough-oak",
    "trough-harsh": "knob-cups",
    "trough-oak": "steep-cups",
}

pytestmark = [pytest.mark.long, pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")]
each_table = pytest.mark.parametrize("board", TABLES, ids=lambda board: board.name)


@cache
def profile_of(board):
    return fit_kit(Kit.open(board / "kit"))


def clips_of(board):
    """Gives each clip with its turns. A clip of one drop is an evening of one turn."""
    truth = json.loads((board / "truth.json").read_text())
    evenings = [
        (board / "evenings" / name, turns) for name, turns in truth.get("evenings", {}).items()
    ]
    return evenings + [(board / "drops" / name, [turn]) for name, turn in truth["drops"].items()]


def watch(profile, path, overlay=iter):
    watcher, clip = Watcher(profile), Clip(path)
    said = [
        (frame.t, each)
        for frame in overlay(clip.frames(watcher.wants))
        for each in watcher.see(frame)
    ]
    return said + [(clip.reached_s, each) for each in watcher.finish()]


def of_kind(kind, said):
    return [(t, each) for t, each in said if isinstance(each, kind)]


def calls(said):
    return [
        (t, call.candidates[0] if call.sure else "unsure") for t, call in of_kind(DropCalled, said)
    ]


def by_turn(turns, timed):
    """What is said belongs to the turn that began last."""
    starts = [0, *(turn["from_t"] for turn in turns[1:]), math.inf]
    for turn, start, end in zip(turns, starts, starts[1:], strict=False):
        yield turn, [each for t, each in timed if start <= t < end]


def result(turn, said):
    if said == ([turn["call"]] if turn["call"] else []):
        return "right"
    return "asked" if said == ["unsure"] else f"{said} for {turn['call']} at {turn['clear_t']}"


@each_table
def test_play_announces_every_drop_of_an_evening_or_asks(board, tmp_path):
    [(clip, turns)] = clips_of(board)
    profile_of(board).save(tmp_path / "profile")
    options = ["--profile", tmp_path / "profile", "--data-dir", tmp_path / "data", "--camera", clip]
    played = CliRunner().invoke(
        app, ["play", "--players", "Ada,Ben", "--target", "9", "--json", *map(str, options)]
    )
    assert played.exit_code == 0
    *lines, _ = map(json.loads, played.stdout.splitlines())
    made = [line for line in lines if "call" in line]
    assert len(made) == len(turns)
    assert sum(call["call"] == "unsure" for call in made) <= 1
    ends = [*(call["t"] for call in made[1:]), math.inf]
    for turn, call, end in zip(turns, made, ends, strict=True):
        assert call["call"] in (turn["call"], "unsure")
        heard = [line for line in lines if "say" in line and call["t"] <= line["t"] < end]
        # A question waits for the sentence that is being spoken.
        assert heard[0]["t"] == call["t"] or "?" in heard[0]["say"]


@each_table
def test_the_marbles_are_known_at_the_end_of_each_turn(board):
    [(clip, turns)] = clips_of(board)
    said = watch(profile_of(board), clip)
    seen = {}
    for turn, changes in by_turn(turns, of_kind(MarblesSeen, said)):
        seen = changes[-1].colours if changes else seen
        assert seen == {spool: colour for colour, spool in turn["marbles"].items()}, turn
    assert of_kind(Advised, said) == []


def first_turns(board, profile, count, overlay=iter):
    [(clip, turns)] = clips_of(board)
    end = turns[count]["from_t"]
    said = watch(profile, clip, lambda frames: overlay(takewhile(lambda f: f.t < end, frames)))
    return turns[:count], said


@each_table
def test_a_board_put_elsewhere_on_another_table_is_found_and_played(board):
    profile, move = profile_of(board), MOVES[TABLES.index(board) % len(MOVES)]
    turns, said = first_turns(board, profile, 6, lambda frames: moved(frames, profile, *move))
    (found_at, advised), *later = of_kind(Advised, said)
    assert advised.advice is Advice.BOARD_FOUND
    assert found_at < 10
    results = Counter(result(*each) for each in by_turn(turns, calls(said)))
    most_asked = 1 if board.name == "trough-harsh" else 0  # a known miss, which the figures give
    assert results["asked"] <= most_asked
    assert results["right"] + results["asked"] == 6
    assert later == []
    seen = {}
    for turn, changes in by_turn(turns, of_kind(MarblesSeen, said)):
        seen = changes[-1].colours if changes else seen
        assert seen == {spool: colour for colour, spool in turn["marbles"].items()}, turn


def calibrated_with_bead_of(other, board):
    own, bead = profile_of(board), profile_of(other).board.bead
    return own.model_copy(update={"board": own.board.model_copy(update={"bead": bead})})


@each_table
def test_drops_are_called_on_a_table_that_was_calibrated_with_the_next_tables_bead(board):
    """Two of these beads are not announced as new, since the old one's look still finds them."""
    other = TABLES[(TABLES.index(board) + 1) % len(TABLES)]
    turns, said = first_turns(board, calibrated_with_bead_of(other, board), 4)
    results = Counter(result(*each) for each in by_turn(turns, calls(said)))
    assert results in (Counter(right=4), Counter(right=3, asked=1))


@pytest.mark.parametrize(("played", "learned"), SWAPS.items())
def test_another_bead_is_learned_from_its_first_drop(played, learned):
    board = SHARED / "tables" / played
    turns, said = first_turns(board, calibrated_with_bead_of(board.with_name(learned), board), 4)
    [(learned_at, advised)] = of_kind(Advised, said)
    assert advised.advice is Advice.NEW_BEAD
    assert learned_at < turns[1]["from_t"]
    first, *later = (result(*each) for each in by_turn(turns, calls(said)))
    assert first in ("right", "asked")
    assert set(later) == {"right"}


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_drops_are_called_under_real_footage(overlay):
    results = Counter(
        result(turn, said)
        for board in TABLES + RECORDINGS
        for clip, turns in clips_of(board)
        for turn, said in by_turn(turns, calls(watch(profile_of(board), clip, OVERLAYS[overlay])))
    )
    print(results)
    assert results.keys() <= {"right", "asked"}
    assert results["right"] >= 0.97 * results.total()


@pytest.mark.parametrize("name", ["bead-set-down", "beasts-moved"])
def test_tidying_is_no_drop(name):
    profile = Profile.load(SHARED / "cases" / "profile.json")
    assert calls(watch(profile, SHARED / "cases" / f"{name}.mp4")) == []


def test_another_lamp_is_no_hand():
    said = watch(
        Profile.load(SHARED / "cases" / "profile.json"), SHARED / "cases" / "other-lamp.mp4"
    )
    assert [call for _, call in calls(said)] == [8]
    assert of_kind(MarblesSeen, said)[-1][1].colours
    assert of_kind(Advised, said) == []


@pytest.mark.parametrize(
    ("name", "board", "right"),
    [
        ("dim-empty-disk", "maple-cups", [[]]),
        ("dim-old-bead", "maple-cups", [[]]),
        ("dim-nine", "painted-bays", [[9], ["unsure"]]),
        ("focus-hunts", "painted-bays", [[]]),
    ],
)
def test_a_troubled_webcam_invents_and_misses_no_drop(name, board, right):
    said = watch(profile_of(SHARED / "recordings" / board), SHARED / "cases" / f"{name}.mp4")
    assert [call for _, call in calls(said)] in right
