from dataclasses import replace

import numpy as np
import pytest

from calibration.spools import spool_views
from pi_app.camera.watchers import watch_board
from pi_app.messages.observations import Advice, Advised, MarblesSeen
from pi_app.sim.art import backdrop
from pi_app.vision.base_rotation import BaseRotationFinder
from tests.calibration.boards import BAYS, CUPS, profile_of
from tests.pi_app.vision.watched import Watched


def moved_with_red_on_four(board, mm, degrees):
    table = Watched(board)
    table.move_marble("red", 4)
    table.watch()
    table.room.nudge_board(mm, degrees)
    assert table.watch(3) == []
    return table


@pytest.mark.parametrize(
    ("board", "mm", "degrees"),
    [(CUPS, 0, 180), (CUPS, 4, 30), (BAYS, 10, 75)],
    ids=["half a turn", "one spool", "painted"],
)
def test_a_turned_board_is_found_and_no_marble_seems_to_have_moved(board, mm, degrees):
    table = moved_with_red_on_four(board, mm, degrees)
    assert table.advice == [Advice.BOARD_FOUND]
    assert {tuple(seen.colours.items()) for seen in table.said(MarblesSeen)} == {((4, "red"),)}
    table.drop(7)
    table.move_marble("green", 11)
    assert table.watch() == [7]
    assert table.said(MarblesSeen)[-1] == MarblesSeen({4: "red", 11: "green"})


def test_spools_outside_the_picture_are_said_and_drops_are_called():
    table = moved_with_red_on_four(CUPS, 90, 40)
    assert table.advice == [Advice.BOARD_FOUND, Advice.SPOOLS_UNSEEN]
    table.drop(4)
    assert table.watch() == [4]


def test_a_new_place_is_kept_over_a_restart(tmp_path):
    path, table = tmp_path / "profile.json", Watched(CUPS)
    profile_of(CUPS).save(path)
    table.move_marble("red", 4)
    table.room.nudge_board(20, 100)
    table.still()
    for advice in ([Advice.BOARD_FOUND], []):
        table.watcher = watch_board(path, table.camera, learns=True)
        table.watch(3)
        assert table.advice == advice
        assert table.said(MarblesSeen)[-1] == MarblesSeen({4: "red"})


@pytest.mark.long
@pytest.mark.parametrize("degrees", [120, 157])
def test_a_turned_board_keeps_its_marbles_under_a_camera_at_the_tables_side(degrees):
    table = moved_with_red_on_four(replace(CUPS, tilt=38, fill=0.84), 0, degrees)
    assert table.advice == [Advice.BOARD_FOUND]
    assert {tuple(seen.colours.items()) for seen in table.said(MarblesSeen)} == {((4, "red"),)}


@pytest.mark.long
def test_a_turned_board_whose_spools_have_one_colour_is_numbered_by_its_grain(monkeypatch):
    monkeypatch.setattr(backdrop, "THREADS", backdrop.THREADS[:1] * 12)
    table = moved_with_red_on_four(replace(CUPS, seed=124), 0, 30)
    assert table.advice == [Advice.BOARD_FOUND]
    assert {tuple(seen.colours.items()) for seen in table.said(MarblesSeen)} == {((4, "red"),)}


def test_the_thread_numbers_spools_that_have_gone_round_on_a_base_that_has_not():
    learned = profile_of(CUPS).board
    places = np.roll(learned.spools.places, -5)
    picture = Watched(CUPS).still().pixels
    bare = spool_views(picture, learned.pose, tuple(places))
    # As if each spool had stood five places on when the kit was made.
    finder = BaseRotationFinder(
        learned.landmarks, learned.pose, learned.spools.model_copy(update={"bare": bare})
    )
    turn = finder.find(picture, learned.pose, np.array(learned.spools.places))
    assert (turn.spools, turn.sure) == (5, True)


@pytest.mark.long
@pytest.mark.parametrize(("mm", "degrees"), [(0, 30), (0, 60), (10, 90), (0, 150), (0, 180)])
def test_a_printed_base_turned_by_whole_spools_puts_no_marble_on_another_spool(mm, degrees):
    table = moved_with_red_on_four(CUPS.printed(), mm, degrees)
    assert table.advice[0] is Advice.BOARD_FOUND
    asked = Advice.SHOW_TWELVE in table.advice
    seen = [each.colours for each in table.said(MarblesSeen)]
    assert seen[-1] == ({} if asked else {4: "red"})
    assert all(colours in ({}, {4: "red"}) for colours in seen)


@pytest.mark.long
def test_a_base_that_cannot_show_its_turn_is_numbered_by_a_marble_that_is_no_move():
    """Such a board, turned by three spools, looks as if all its marbles had gone round at once."""
    board = replace(CUPS.printed(), spools_numbered=False)
    before, table = Watched(board), Watched(board)
    for each, turned in ((before, 0), (table, 3)):
        each.move_marble("red", 4 + turned)
        each.move_marble("white", 8 + turned)
        each.watch()
    table.watcher = before.watcher
    table.watch(4)
    assert table.advice == [Advice.BOARD_FOUND, Advice.SHOW_TWELVE]
    assert not any(seen.colours for seen in table.said(MarblesSeen))
    table.drop(7)
    table.move_marble("blue", 10)
    assert table.watch() == [7]
    assert table.said(Advised | MarblesSeen) == [Advised(Advice.SHOW_TWELVE)]
    table.move_marble("green", 3)
    table.watch(3)
    assert table.advice == [Advice.TWELVE_FOUND]
    assert table.said(MarblesSeen)[-1].colours == {4: "red", 7: "blue", 8: "white", 12: "green"}
