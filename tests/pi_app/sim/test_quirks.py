import cmath
import json
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from pi_app.sim.board import DISK_TOP, NUMBERS, Board
from pi_app.sim.lens import Lens
from pi_app.sim.scene import Lamp, Nudge
from pi_app.sim.table import Table
from tests.support.footage.evening import Evening
from tests.support.footage.quirks import BOARD_QUIRKS, PLAY_QUIRKS, quirks_of
from tests.support.footage.recordings import write_evening

SMALL = Board(size=(320, 240), fps=15)


def on_disk(table, t):
    return table.world.place_on_disk(table.world.bead.at(t).place, t)


def lies_on(table, t):
    board, bead = table.board, table.world.bead.at(t)
    if bead is None or abs(place := on_disk(table, t)) > board.disk_radius:
        return "spill"
    nearest = min(NUMBERS, key=lambda number: abs(place - board.pocket_place(number)))
    in_cup = abs(place - board.pocket_place(nearest)) < board.pocket_radius
    in_ring = abs(abs(place) - board.pocket_ring) < board.pocket_radius
    return nearest if (in_cup if board.pockets == "cups" else in_ring) else "sloppy"


def brightness_at(frame, place):
    pixel = Lens(SMALL, Nudge()).pixel(place, DISK_TOP)
    return frame.pixels[round(pixel.imag), round(pixel.real)].mean()


@pytest.mark.parametrize("first", [1, 9])
def test_eight_seeds_have_every_quirk_between_them(first):
    found = {quirk for seed in range(first, first + 8) for quirk in quirks_of(seed)}
    assert found == {*BOARD_QUIRKS, *PLAY_QUIRKS}


@pytest.mark.parametrize("seed", range(1, 17))
def test_each_turn_of_an_evening_ends_as_its_truth_says(seed):
    evening = Evening(seed, turns=24)
    table, world = evening.table, evening.table.world
    for turn, following in zip(evening.turns, evening.turns[1:], strict=False):
        end = following.from_t - 0.9
        if turn.call:
            assert turn.from_t < turn.rest_t <= turn.clear_t < following.from_t - 1
            assert lies_on(table, turn.clear_t + 0.9) == turn.call
        if "marble-moved" not in following.tags:
            for colour, spool in turn.marbles.items():
                assert world.marbles[colour].at(end).place == world.spool_place(spool, end)


@pytest.mark.parametrize("pockets", ["trough", "flat"])
def test_with_no_frets_a_bead_rests_up_to_ten_degrees_off_its_numeral(pockets):
    table = Table(Board(pockets=pockets))
    places = [on_disk(table, table.drop(5).rest_t) for _ in range(20)]
    off = [abs(cmath.phase(place / table.board.pocket_place(5))) for place in places]
    assert 6 < math.degrees(max(off)) <= 10


def test_a_creeping_bead_is_slow_and_outside_its_cup_until_the_last():
    table = Table()
    rest_t = table.drop(7, creeps_s=2).rest_t
    assert 2 < abs(on_disk(table, rest_t - 1) - on_disk(table, rest_t - 2)) < 8
    assert [lies_on(table, rest_t - ago) for ago in (2, 0.5, 0)] == ["sloppy", "sloppy", 7]


def test_another_hand_is_drawn_and_takes_none_of_the_first_one_s_time():
    table = Table(SMALL)
    empty = table.camera.read().pixels
    with table.other_hand(3):
        table.lean(5)
    assert table.free_at == 0
    table.advance(2)
    assert cv2.absdiff(empty, table.camera.read().pixels).max() > 60


def test_a_head_s_shadow_leaves_its_share_of_the_light_until_it_goes():
    table = Table(SMALL)
    usual = brightness_at(table.still(), 30j)
    table.room.light(hard_shadows=0.2)
    for place, left in ((0j, 0.2), (None, 1)):
        table.room.shade(place)
        table.wait(5)
        assert brightness_at(table.still(), 30j) / usual == pytest.approx(left, abs=0.02)


def test_a_shifted_disk_is_drawn_where_it_sits():
    table = Table(SMALL)
    before = table.still()
    table.room.shift_disk(4)
    after = table.still()
    shift = table.world.setting.at(after.t).disk_shift
    beyond_rim = shift / 4 * (SMALL.disk_radius + 1.5)
    assert brightness_at(after, beyond_rim) > brightness_at(before, beyond_rim) + 25


def test_another_lamp_brings_its_exposure_and_a_webcam_s_noise():
    table = Table(replace(SMALL, noise_blur=1))
    table.room.change_lamp(Lamp(bearing=40, elevation=40, warmth=1, exposure_s=0.02, noise=2))
    one, other = (table.still().pixels[..., 1].astype(float) for _ in range(2))
    noise = (one - other) / math.sqrt(2)
    assert table.camera.optics().exposure_us == 20_000
    assert noise.std() == pytest.approx(2, abs=0.2)
    assert np.corrcoef(noise[:, 1:].ravel(), noise[:, :-1].ravel())[0, 1] > 0.5


def test_a_loose_mount_rings_for_a_second_after_a_spin():
    table = Table(SMALL)
    steady = table.camera.read().pixels[:30]
    table.room.loosen_mount(2)
    table.spin()
    shaken = [f.t for f in table.film(2) if cv2.absdiff(f.pixels[:30], steady).mean() > 0.5]
    assert 0.6 < shaken[-1] - table.world.spun_at < 1


def test_an_exposure_that_will_not_lock_makes_up_for_a_dimmer_lamp():
    table = Table(SMALL)
    table.camera.exposure_locks = False
    usual = table.still().pixels.mean()
    table.room.light(level=0.5)
    first, *_, last = (frame.pixels.mean() / usual for frame in table.film(2))
    assert first < 0.7
    assert last > 0.9


def test_an_evening_s_folder_has_a_turn_for_each_drop(tmp_path):
    write_evening(Evening(1, turns=2, quirks=[], board=SMALL), tmp_path, stills=1)
    truth = json.loads((tmp_path / "truth.json").read_text())
    first, second = truth["evenings"]["01.mp4"]
    clip = cv2.VideoCapture(str(tmp_path / "evenings/01.mp4"))
    assert first["from_t"] < second["from_t"] < clip.get(cv2.CAP_PROP_FRAME_COUNT) / SMALL.fps
    assert list(truth["stills"]) == ["01.jpg"]
