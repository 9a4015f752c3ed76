"""Marbles that are learned in play."""

import cmath
from dataclasses import replace
from functools import partial

import cv2
import pytest

from calibration.fit import fit_kit
from calibration.kit import Kit
from calibration.profile import Profile
from calibration.top_view import disk_radius_px
from firmware.camera.video_files import Clip
from pi_app.messages.observations import LookalikeSeen, MarbleLearned, MarblesSeen
from pi_app.sim.board import MARBLES
from pi_app.vision.calibrating.new_marbles import LearningMarbleWatcher
from pi_app.vision.calibrating.profile_updates import save_marble
from pi_app.vision.reader import BoardReader
from pi_app.vision.watcher import Watcher
from tests.calibration.boards import CUPS, profile_of
from tests.calibration.test_sighted_spools import unwalked
from tests.pi_app.test_format_1 import STORED
from tests.pi_app.vision.test_marbles import picture
from tests.pi_app.vision.test_shared_footage import TABLES, by_turn, clips_of, of_kind
from tests.pi_app.vision.test_shared_footage import profile_of as shared_profile
from tests.pi_app.vision.test_spool_reader import OTHER_LAMP, both_boards, laid, pixel_of, point


def knowing(profile, *colours):
    spools = profile.board.spools
    spools = spools.model_copy(update={"marbles": {c: spools.marbles[c] for c in colours}})
    return Profile(
        layout=profile.layout.model_copy(update={"marbles": colours}),
        board=profile.board.model_copy(update={"spools": spools}),
    )


class Learning:
    def __init__(self, *known, board=CUPS):
        self.kept, self.t = {}, 0.0
        reader = BoardReader(knowing(profile_of(board), *known))
        self.watcher = LearningMarbleWatcher(reader, keep=self.kept.__setitem__)

    def show(self, pixels, seconds=2.0):
        said = []
        for _ in range(round(seconds * 4)):
            said += self.watcher.step(self.t, pixels)
            self.t += 0.25
        return said


def test_a_marble_is_learned_once_and_then_known_on_any_spool():
    table = Learning()
    table.show(picture())
    assert table.show(picture(green=4)) == [MarbleLearned("green"), MarblesSeen({4: "green"})]
    assert table.show(picture(green=9))[-1] == MarblesSeen({9: "green"})
    assert list(table.kept) == ["green"]


def test_a_new_marble_is_never_reported_as_the_known_one_that_is_likest():
    table = Learning("red", "yellow")
    table.show(picture(red=2, yellow=3))
    assert table.show(picture(red=2, yellow=3, orange=7)) == [
        MarbleLearned("orange"),
        MarblesSeen({2: "red", 3: "yellow", 7: "orange"}),
    ]


@pytest.mark.parametrize("left_there", [{"steel": 1}, {}], ids=["left there", "taken off"])
def test_a_thimble_is_forgotten_once_a_round_has_gone_by_and_a_marble_that_plays_is_not(left_there):
    table = Learning()
    table.show(picture(red=4))
    assert MarbleLearned("grey") in table.show(picture(red=4, steel=1), 3)
    moves = [picture(red=spool, **left_there) for spool in (5, 6)]
    said = [each for pixels in moves * 11 for each in table.show(pixels, 1)]
    assert not [each for each in said if isinstance(each, MarbleLearned)]
    assert {colour: view is not None for colour, view in table.kept.items()} == {
        "red": True,
        "grey": False,
    }


def test_a_lookalike_is_reported_once_and_not_learned():
    table = Learning("white")
    table.show(picture(white=2))
    said = table.show(picture(white=2, ivory=6)) + table.show(picture(6, white=2, ivory=6))
    said += table.show(picture(white=2, ivory=6))
    assert [each for each in said if isinstance(each, LookalikeSeen)] == [LookalikeSeen("white")]
    assert not table.kept


def test_a_marble_that_only_touches_a_spool_is_not_learned():
    table = Learning()
    for pixels, seconds in ((picture(), 1), (picture(red=4), 0.25), (picture(), 2)):
        table.show(pixels, seconds)
    assert not table.kept


@pytest.mark.parametrize("skin", [(150, 175, 225), (90, 130, 190), (40, 60, 100)])
def test_a_resting_fingertip_is_not_learned(skin):
    table, pixels, learned = Learning(), picture(), profile_of(CUPS).board
    width = round(2 * learned.spools.marble_radius * disk_radius_px(learned.pose))
    for spool in range(1, 13):
        tip = pixel_of(CUPS, spool)
        cv2.line(pixels, point(tip), point(tip + cmath.rect(2 * width, spool)), skin, width)
    table.show(pixels)
    assert not table.kept


@pytest.mark.long
@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_the_marbles_of_an_evening_that_the_simulator_did_not_draw(table):
    """A whole kit's profile learns nothing more. One of two spools and no marble learns each."""
    kit, [(clip, turns)] = Kit.open(table / "kit"), clips_of(table)
    parts = {part: path for part, path in unwalked(kit).files.items() if "marble" not in part}
    colours = {colour for turn in turns for colour in turn["marbles"]}
    for profile, new in (
        (shared_profile(table), set()),
        (fit_kit(replace(kit, files=parts)), colours),
    ):
        kept, seen = {}, {}
        watcher = Watcher(profile, partial(LearningMarbleWatcher, keep=kept.__setitem__))
        said = [(f.t, each) for f in Clip(clip).frames(watcher.wants) for each in watcher.see(f)]
        assert (kept.keys(), of_kind(LookalikeSeen, said)) == (new, [])
        for turn, changes in by_turn(turns, of_kind(MarblesSeen, said)):
            seen = changes[-1].colours if changes else seen
            assert seen == {spool: colour for colour, spool in turn["marbles"].items()}, turn


@both_boards
def test_known_marbles_under_another_lamp_are_not_learned_anew(board):
    table, scene = Learning(*MARBLES, board=board), laid(board)
    scene.room.change_lamp(OTHER_LAMP)
    scene.room.light(level=0.55)
    scene.room.shift_spools(5)
    assert len(table.show(scene.still().pixels, 4)[-1].colours) == len(MARBLES)
    assert not table.kept


def test_a_profile_of_the_first_release_gains_the_marble_and_loses_nothing(tmp_path):
    path, old = tmp_path / "profile.json", Profile.load(STORED / "demo.json")
    path.write_bytes((STORED / "demo.json").read_bytes())
    save_marble(path, "pink", old.board.spools.marbles["red"])
    new = Profile.load(path)
    assert new.layout.marbles == (*old.layout.marbles, "pink")
    assert knowing(new, *old.layout.marbles).model_dump_json() == old.model_dump_json()


def test_a_profile_that_cannot_be_saved_to_is_left_alone_and_said(tmp_path, caplog):
    path = tmp_path / "profile.json"
    path.write_text("{")
    save_marble(path, "pink", profile_of(CUPS).board.spools.marbles["red"])
    assert "is not a whole profile" in caplog.text
    assert path.read_text() == "{"
