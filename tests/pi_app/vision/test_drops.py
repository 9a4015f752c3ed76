from dataclasses import replace
from itertools import count

import pytest

from pi_app.messages.observations import Advice, DropCalled
from pi_app.sim.table import Table
from pi_app.vision.pace import PacedWatcher
from pi_app.vision.reader import BoardReader
from pi_app.vision.spin import SpinFollower
from tests.calibration.boards import BAYS, CUPS, profile_of
from tests.pi_app.vision.watched import Watched


@pytest.fixture(params=[CUPS, BAYS], ids=["cups", "bays"])
def table(request):
    return Watched(request.param)


def test_each_kind_of_drop_is_called_once(table):
    for to in (7, "spill", "sloppy", 12, 12):
        table.drop(to)
        assert table.watch() == [to]


def test_a_bead_that_rattles_is_called_where_it_ends_while_the_disk_still_turns(table):
    table.spin(600)
    truth = table.drop(4, spin=False, rattles=3)
    assert table.watch() == [4]
    [called_at] = [t for t, each in table.timed if isinstance(each, DropCalled)]
    assert called_at < min(truth.rest_t + 0.7, table.world.disk_stops_at)


def test_drop_follows_drop_with_the_disk_never_stopping(table):
    numbers = [3, 9, 9, "spill", 1]
    for to in numbers:
        table.drop(to, circles_s=0)
        table.wait_for_bead(1.0)
        assert table.world.disk_speed(table.free_at) != 0
    assert table.watch() == numbers


def test_what_only_looks_like_a_drop_gets_no_call(table):
    table.spin()
    table.reach_across()
    table.wait_for_disk()
    table.place_bead(5)
    table.wait(1)
    table.spin()
    table.wait(1)
    table.reach_across()
    table.pick_up_bead()
    assert table.watch() == []
    assert table.advice == []


def test_a_bead_dropped_on_a_still_disk_gets_advice_and_no_call(table):
    table.place_bead(3)
    table.drop(6, spin=False)
    assert table.watch() == []
    assert table.advice == [Advice.SPIN_FIRST]
    table.drop(8)
    assert table.watch() == [8]


def test_a_called_bead_that_rolls_on_reopens_the_call(table):
    table.drop(7)
    table.roll_on(8)
    assert table.watch() == [7, 8]
    assert [call.revises for call in table.said(DropCalled)] == [False, True]


def test_a_hidden_bead_is_waited_for():
    table = Watched(CUPS)
    table.drop(10)
    table.hover(5.5)
    assert table.watch() == [10]
    assert table.advice == [Advice.BEAD_HIDDEN]


def test_a_bead_that_stays_hidden_is_asked_about_and_not_called_again():
    table = Watched(CUPS)
    table.drop(10)
    table.hover(12)
    assert table.watch() == ["unsure"]


def test_footage_that_ends_in_mid_roll_asks():
    table = Watched(CUPS)
    truth = table.drop(2, rattles=2)
    for frame in table.film():
        if frame.t < truth.rest_t:
            table.watcher.see(frame)
    [call] = [each for each in table.watcher.finish() if isinstance(each, DropCalled)]
    assert not call.sure
    assert call.candidates


def test_a_disk_that_turns_thirty_degrees_a_frame_under_a_longer_exposure_than_the_kits():
    table = Watched(replace(BAYS, spin_speed=450, exposure_s=0.02), learned_on=BAYS)
    for to in (2, 11):
        table.drop(to)
        assert table.watch() == [to]


def test_a_machine_that_falls_behind_drops_frames_and_builds_up_no_delay():
    table = Watched(CUPS)
    paced = PacedWatcher(table.watcher, slowdown=1, cpu_s=count(step=0.11).__next__)
    for to in (1, 6, 11):
        truth = table.drop(to)
        said = paced.watch(table.film(linger=2))
        [(t, call)] = [(t, each) for t, each in said if isinstance(each, DropCalled)]
        assert (call.candidates[0], call.sure) == (to, True)
        assert t < truth.rest_t + 1
    assert paced.seen < 0.65 * paced.offered


def test_a_marble_carried_over_the_coasting_disk_does_not_score_the_bead_again():
    table = Watched(CUPS, seed=12)
    table.sit(0)
    table.move_marble("red", None)
    table.wait(0.6)
    table.drop(4, rattles=0, circles_s=0)
    table.wait_for_bead(1.2)
    table.move_marble("red", 4)
    assert table.watch() == [4]


def test_a_bead_taken_off_the_coasting_disk_and_set_beside_it_is_no_spill(table):
    table.spin(700)
    table.drop(4, spin=False, circles_s=0)
    table.wait_for_bead(1)
    table.place_bead("spill")
    table.spin()
    table.reach_across()
    assert table.watch() == [4]


def test_a_bead_set_down_after_the_disk_was_stopped_by_hand_is_no_drop(table):
    table.spin()
    table.wait(1)
    table.stop_disk()
    table.place_bead(4)
    assert table.watch() == []
    assert table.advice == []


def test_a_bead_set_down_on_the_turning_disk_is_asked_about(table):
    table.spin(250)
    table.place_bead(4)
    assert table.watch(3) == ["unsure"]


def test_beasts_moved_over_a_coasting_disk_are_no_spill(table):
    table.place_bead("spill")
    table.spin()
    table.move_beasts()
    assert table.watch() == []


def test_a_bead_that_creeps_into_a_cup_is_not_called_sloppy_first():
    table = Watched(CUPS)
    for to in (3, 8):
        table.drop(to, creeps_s=2)
        assert table.watch() == [to]


@pytest.mark.long
def test_a_hard_spin_under_a_slow_rolling_shutter_is_followed_at_once():
    skewed = replace(CUPS, readout_s=0.05)
    table, spin = Table(skewed), SpinFollower(BoardReader(profile_of(skewed)).disk)
    table.spin(900)
    frames = list(table.film(linger=0))[-4:]
    found = [spin.follow(frame.t, frame.pixels, touched=False)[1] for frame in frames]
    assert None not in found
    assert found[-1].speed == pytest.approx(table.world.disk_speed(frames[-1].t), abs=1)
