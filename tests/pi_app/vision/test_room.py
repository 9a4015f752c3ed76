from dataclasses import replace

import pytest

from firmware.camera import Frame
from firmware.errors import TimediskError
from pi_app.messages.observations import Advice, HandsMoved, LightDrifted, MarblesSeen
from pi_app.sim.scene import Lamp
from pi_app.vision.reader import BoardReader
from tests.calibration.boards import BAYS, CUPS, profile_of
from tests.pi_app.vision.watched import Watched
from tests.support.footage.recordings import ROOM_CHANGES


@pytest.mark.parametrize("upset", ROOM_CHANGES)
def test_an_upset_in_mid_roll_changes_no_call(upset):
    table = Watched(BAYS)
    table.drop(9, rattles=1)
    ROOM_CHANGES[upset](table.room)
    assert table.watch() == [9]
    assert table.advice == []


@pytest.mark.long
def test_upsets_after_a_call_make_no_other():
    table = Watched(CUPS)
    table.spin(900)
    table.drop(9, spin=False)
    table.wait_for_bead(1)
    for upset in ROOM_CHANGES.values():
        upset(table.room)
        table.wait(0.6)
    assert table.watch() == [9]


def test_lost_frames_change_no_call():
    table = Watched(CUPS)
    table.camera.lost_frames = 0.25
    for to in (5, "sloppy", 6):
        table.drop(to)
        assert table.watch() == [to]


def test_nudges_add_up_and_are_followed():
    table = Watched(CUPS)
    for to in (1, 2):
        table.room.nudge_board(mm=18, degrees=3)
        table.wait(1)
        table.drop(to)
        assert table.watch() == [to]


@pytest.mark.parametrize(
    ("spoil", "mend", "advice"),
    [
        ({"level": 0.01}, {"level": 1}, Advice.TOO_DARK),
        ({"lens_covered": True}, {"lens_covered": False}, Advice.LENS_COVERED),
    ],
)
def test_blindness_is_said_once_and_never_guessed_through(spoil, mend, advice):
    table = Watched(CUPS)
    table.room.light(**spoil)
    table.drop(4)
    assert table.watch(4) == []
    assert table.advice == [advice]
    table.room.light(**mend)
    assert table.watch() == []
    assert table.advice == [Advice.SEEING_AGAIN]
    table.drop(5)
    assert table.watch() == [5]


def test_a_board_moved_out_of_the_picture_is_said():
    table = Watched(CUPS)
    table.room.nudge_board(mm=250, degrees=15)
    table.wait(4)
    table.drop(4)
    assert table.watch(3) == []
    assert table.advice == [Advice.MOVED_TOO_FAR]


def test_a_disk_that_cannot_be_read_is_asked_about_and_then_said():
    table = Watched(replace(CUPS, painted=True, ink=0, pockets="bays"), learned_on=CUPS)
    table.drop(4)
    assert table.watch(9) == ["unsure"]
    table.drop(5)
    assert table.watch(4) == []
    assert table.advice == [Advice.DISK_UNREADABLE]


def test_a_sharp_shadow_that_stays_is_no_hand_and_no_bead():
    table = Watched(CUPS)
    table.room.light(hard_shadows=0.15)
    table.room.shade(60 + 40j)
    table.watch(2)
    for to in (2, 9):
        table.drop(to)
        assert table.watch() == [to]
        assert table.advice == []
        assert not table.said(HandsMoved)[-1].over_board


def test_a_disk_that_sits_elsewhere_is_found_by_its_own_markings():
    table = Watched(BAYS)
    table.room.shift_disk(4)
    table.drop(6)
    assert table.watch() == [6]


def test_drifted_light_asks_for_metering_once_and_only_at_rest():
    table = Watched(CUPS)
    table.watch(3)
    table.drop(3)
    table.room.light(level=0.35)
    table.wait_for_disk()
    assert table.watch(12) == [3]
    [asked_at] = [t for t, each in table.timed if isinstance(each, LightDrifted)]
    assert asked_at > table.world.disk_stops_at - 1


@pytest.mark.parametrize("after_s", [0.5, 2, 6])
def test_light_that_changes_soon_after_metering_is_metered_for(after_s):
    table = Watched(CUPS)
    table.watch(3)
    table.room.light(level=0.5)
    while not table.said(LightDrifted):
        table.watch(0.2)
    table.room.light(level=1)  # as the picture is once the camera has metered
    table.watch(after_s)
    table.room.light(level=0.5)
    table.watch(8)
    assert len(table.said(LightDrifted)) == 1


def test_light_that_changed_before_play_began_is_metered_for():
    table = Watched(CUPS)
    table.room.light(level=0.5)
    table.watch(8)
    assert len(table.said(LightDrifted)) == 1


def test_marbles_are_reported_when_the_hand_has_gone_and_not_on_their_way():
    table = Watched(BAYS)
    table.move_marble("green", 5, brushing=True)
    table.watch()
    assert table.said(MarblesSeen) == [MarblesSeen({5: "green"})]
    assert table.said(HandsMoved)[0].over_board
    assert not table.said(HandsMoved)[-1].over_board


def test_a_frame_of_another_size_is_refused():
    table = Watched(CUPS)
    with pytest.raises(TimediskError, match="is 320x240, but the profile is 640x480"):
        table.watcher.see(Frame(9, table.still().pixels[::2, ::2]))


def test_a_noisy_picture_is_not_taken_for_hands():
    table = Watched(replace(CUPS, noise=9), learned_on=CUPS)
    table.room.light(level=0.5)
    table.watch(1)
    table.watch(3)
    assert table.said(HandsMoved) == []
    table.drop(2)
    assert table.watch() == [2]


@pytest.mark.long
def test_a_knobs_shadow_under_another_lamp_is_no_bead():
    board = replace(CUPS, knob=True, painted=True, bead="black")
    table = Watched(board)
    table.room.change_lamp(
        Lamp(bearing=board.lamp_bearing + 150, elevation=42, warmth=0.9, exposure_s=0.02, noise=3)
    )
    table.room.light(hard_shadows=0.3)
    assert BoardReader(profile_of(board)).look(table.still().pixels).pocket_call is None
    table.drop(6)
    assert table.watch() == [6]


@pytest.mark.long
def test_red_and_blue_sectors_with_faint_numerals_are_followed_under_a_heads_shadow():
    table = Watched(replace(CUPS, pockets="trough", painted=True, ink=0.3))
    table.room.light(hard_shadows=0.3)
    table.room.shade(60 + 40j)
    for to in (12, 6):
        table.drop(to)
        assert table.watch(5) == [to]
