import functools
import itertools
import os
import re
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory

from firmware.camera import Optics
from firmware.camera.video_files import VideoFiles
from firmware.errors import DeviceError
from firmware.switches.pins import PinSwitches
from pi_app import __version__, real_devices
from pi_app.cli.doctor import PARTS
from pi_app.doctor import camera, checks, computer, ring
from pi_app.doctor.context import CheckContext
from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder
from tests.firmware.camera.test_video_files import record
from tests.firmware.stand_ins import Clock, SpiBus, be_a_pi, put_on_path

HALLS = Settings().pins.halls
BARE = "pins.halls = []\nring.pixels = 0\nsound.device = 'none'\ncamera.source = 'none'\n"


def examine(part, folder, *, each_moment=lambda seconds: None, shown=None, **settings):
    clock = Clock()

    def sleep(seconds):
        clock.sleep(seconds)
        each_moment(clock.now - 100)

    show = ([] if shown is None else shown).append
    context = CheckContext(Settings(**settings), DataFolder(folder), 3, show, clock, sleep)
    return told(checks.run_check(context, part))


def told(results):
    return "\n".join(f"{result.status.value}: {result.text}" for result in results)


def doctor(folder, settings, *arguments):
    (folder / "settings.toml").write_text(settings)
    command = "from pi_app.cli.app import main; main()"
    return subprocess.run(
        [sys.executable, "-c", command, "doctor", "--data-dir", folder, *arguments],
        capture_output=True,
        text=True,
    )


def test_a_bare_table_passes_and_gets_its_report(tmp_path):
    run = doctor(tmp_path, BARE, "--wait", "0", "--report", tmp_path / "report.txt")
    assert (run.returncode, run.stderr) == (0, "")
    assert list(dict.fromkeys(line.split()[0] for line in run.stdout.splitlines())) == [*PARTS]
    assert [*checks.CHECKS] == [*PARTS]
    report = (tmp_path / "report.txt").read_text()
    assert run.stdout in report
    assert f"numpy: {np.__version__}" in report
    assert f"timedisk {__version__}" in run.stdout
    assert f"timedisk: {__version__}" in report


def test_parts_that_were_never_there_fail_only_when_they_are_asked_about(tmp_path):
    settings = "sound.device = 'none'\ncamera.source = 'none'\n"
    assert doctor(tmp_path, settings, "--wait", "0").returncode == 0
    assert "Failed: halls, ring." in doctor(tmp_path, settings, "halls", "ring").stderr


def test_with_bad_settings_no_device_is_touched(tmp_path):
    run = doctor(tmp_path, BARE + "pins.button_a = 2")
    assert run.returncode == 1
    (line,) = run.stdout.splitlines()
    assert "GPIO 2 is wanted by both button_a and button_b" in line


@pytest.mark.parametrize(
    ("dead", "stuck", "status"),
    [
        ((), (), "ok: All 12 closed and opened."),
        ((16,), (), "FAILED: Never closed: hall 5 (GPIO 16)."),
        ((), (27,), "FAILED: Closed throughout: hall 12 (GPIO 27)."),
        (HALLS, (), "note: The pins can be read, but none changed."),
    ],
)
def test_a_marble_goes_round_the_halls(monkeypatch, tmp_path, dead, stuck, status):
    pins = MockFactory()
    halls = PinSwitches(HALLS, back_end=lambda: pins)
    halls.read()
    monkeypatch.setattr(real_devices, "halls", lambda settings: halls)

    def move_marble(seconds):
        for turn, pin in enumerate(HALLS, start=1):
            closed = pin in stuck or (int(seconds * 4) == turn and pin not in dead)
            pins.pin(pin).drive_low() if closed else pins.pin(pin).drive_high()

    move_marble(0)
    shown = []
    (result,) = examine("halls", tmp_path, each_moment=move_marble, shown=shown).splitlines()
    assert result.startswith(status)
    assert any("1[+] 2[#] 3[.]" in picture for picture in shown) == (dead != HALLS)


def test_the_chase_lights_every_pixel_in_each_colour_and_ends_dark(monkeypatch, tmp_path):
    bus = SpiBus(monkeypatch)
    assert "FAILED" not in examine("ring", tmp_path, ring={"pixels": 12})
    frames = np.array([bus.pixels(write) for write in range(len(bus.writes))])
    lit = [(pixel, colour) for _, pixel, colour in np.argwhere(frames)]
    assert lit == [(pixel, colour) for colour in range(3) for pixel in range(12)]
    assert not frames[-1].any()


ORDERS = ["".join(letters) for letters in itertools.permutations("RGB")]


@pytest.mark.parametrize(("real", "in_force"), list(itertools.product(ORDERS, ["GRB", "BGR"])))
def test_what_the_owner_sees_leads_to_the_rings_colour_order(monkeypatch, tmp_path, real, in_force):
    bus = SpiBus(monkeypatch)
    advice = examine("ring", tmp_path, ring={"pixels": 12, "colour_order": in_force.lower()})
    laps = [bus.pixels(12 * lap)[0] for lap in range(3)]
    letters = [real[np.argmax([first, second, third])] for second, first, third in laps]
    seen = ", ".join(ring.COLOURS[letter] for letter in letters)
    assert re.findall(rf'"(\w+)" for {seen}', advice) == ([] if real == in_force else [real])


def test_spi_off_and_a_wandering_clock_have_their_cures(monkeypatch, tmp_path):
    be_a_pi(monkeypatch, tmp_path, "Raspberry Pi 4 Model B Rev 1.5")
    monkeypatch.setattr(ring, "BOOT_CONFIG", tmp_path / "config.txt")
    (tmp_path / "config.txt").write_text("core_freq=500\n#core_freq_min=500\n")
    bus = SpiBus(monkeypatch)
    assert "Add core_freq_min=500 to" in examine("ring", tmp_path)
    bus.error = FileNotFoundError()
    assert examine("ring", tmp_path).startswith("FAILED: SPI is off.")


def test_a_missing_speaker_fails_with_aplays_reason(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr("firmware.sound.alsa.OPEN_S", 30)
    put_on_path(monkeypatch, tmp_path, "aplay", "echo No such card >&2")
    assert examine("speaker", tmp_path, sound={"device": "usb"}).startswith(
        'FAILED: The sound device "usb" does not play (No such card)'
    )


@pytest.mark.parametrize(
    ("vcgencmd", "alarm", "status"),
    [
        ("echo throttled=0x0", "0", "ok: No under-voltage"),
        ("echo throttled=0x50000", "0", "FAILED: The voltage"),
        ("echo throttled=0x80008", "0", "FAILED: The Pi has slowed"),
        ("exit 1", "1", "FAILED: The voltage"),
        ("exit 1", None, "note: The voltage cannot be read"),
    ],
)
def test_power(monkeypatch, tmp_path, vcgencmd, alarm, status):
    be_a_pi(monkeypatch, tmp_path)
    put_on_path(monkeypatch, tmp_path, "vcgencmd", vcgencmd)
    monkeypatch.setattr(computer, "SENSORS", tmp_path)
    if alarm:
        (tmp_path / "hwmon2").mkdir()
        (tmp_path / "hwmon2/name").write_text("rpi_volt\n")
        (tmp_path / "hwmon2/in0_lcrit_alarm").write_text(f"{alarm}\n")
    assert examine("power", tmp_path).startswith(status)


@pytest.mark.parametrize(
    ("flags", "status"),
    [("0x0", "note: A Zero cannot sense under-voltage"), ("0x80008", "FAILED: The Pi has slowed")],
)
def test_a_zero_is_not_cleared_of_what_it_cannot_sense(monkeypatch, tmp_path, flags, status):
    be_a_pi(monkeypatch, tmp_path, "Raspberry Pi Zero 2 W Rev 1.0")
    put_on_path(monkeypatch, tmp_path, "vcgencmd", f"echo throttled={flags}")
    monkeypatch.setattr(computer, "SENSORS", tmp_path)
    assert examine("power", tmp_path).startswith(status)


def test_a_folder_that_takes_nothing(tmp_path):
    assert "games will not be saved" in examine("storage", tmp_path / "gone")


def test_a_cut_off_profile(tmp_path):
    (tmp_path / "profile.json").write_text('{"version": 1, "lay')
    assert examine("profile", tmp_path).startswith("FAILED")


def board():
    pixels = np.full((480, 640, 3), (90, 140, 190), np.uint8)
    for spool in range(12):
        centre = 320 + 200 * np.cos(spool * np.pi / 6), 240 + 200 * np.sin(spool * np.pi / 6)
        cv2.circle(pixels, (int(centre[0]), int(centre[1])), 20, (30, 40, 60), -1)
    return pixels


@pytest.mark.parametrize(
    ("spoil", "fps", "fault"),
    [
        (lambda pixels: pixels, 30, None),
        (lambda pixels: pixels, 15, "640 x 480 at 15 frames a second, not 30"),
        (lambda pixels: pixels // 6, 30, "too dark"),
        (lambda pixels: cv2.rectangle(pixels, (0, 0), (160, 480), (255,) * 3, -1), 30, "burnt"),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 4), 30, "Blurred by"),
        (lambda pixels: np.full_like(pixels, 128), 30, "nothing in view"),
    ],
)
def test_the_picture_is_judged(spoil, fps, fault):
    snapshot = camera.CameraSample(spoil(board()), Optics(10_000, 2.0, None, 2.5), fps)
    results = told(camera.judge(snapshot, wanted_fps=30))
    assert results.count("FAILED") == bool(fault)
    assert (fault or "focused at 40 cm") in results


def test_an_exposure_that_is_not_locked_is_pointed_out():
    results = told(camera.judge(camera.CameraSample(board(), Optics(), 30), wanted_fps=30))
    assert "note: The exposure could not be locked" in results


def test_the_picture_comes_from_another_process(tmp_path):
    snapshot = camera.sample_in_subprocess(
        functools.partial(VideoFiles, [record(tmp_path / "a.mp4")])
    )
    assert (snapshot.pixels.shape, snapshot.fps) == ((48, 64, 3), pytest.approx(25))


@pytest.mark.parametrize(
    ("opener", "timeout", "fault"),
    [
        (functools.partial(time.sleep, 60), 0.05, "hangs"),
        (functools.partial(os._exit, 1), 60, "crash"),
    ],
)
def test_a_camera_cannot_take_the_doctor_with_it(opener, timeout, fault):
    with pytest.raises(DeviceError, match=fault):
        camera.sample_in_subprocess(opener, timeout)
