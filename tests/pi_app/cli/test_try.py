"""`try`, on videos that were acted at the simulated table, and on one that was not."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from calibration.pictures import read_picture, size_of
from firmware.camera.video_files import Clip
from firmware.errors import TimediskError
from pi_app.cli.app import app
from pi_app.sim.table import Table
from tests.calibration.boards import BAYS, CUPS
from tests.pi_app.vision.one_video import drop, film, place, spin
from tests.pi_app.vision.real_overlays import REAL

SMALL = replace(CUPS, size=(400, 300))
ONE_VIDEO = REAL.parent / "tables" / "one-video.mp4"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def timedisk(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def refusal(*words):
    result = timedisk("try", *words)
    assert isinstance(result.exception, TimediskError)
    assert result.stdout == ""
    return str(result.exception)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def calls(text):
    return [line["call"] for line in lines(text)]


def still_video(name="a.mp4", *, light=1.0):
    table = Table(SMALL)
    table.room.light(level=light)
    table.still()
    table.wait(0.5)
    return film(table, Path(name))


def test_one_video_gives_its_calls_and_a_folder_that_repeats_them():
    table = Table(SMALL)
    spin(table)
    place(table, 12, 3, 6, 9)
    drop(table, 7)
    result = timedisk("try", film(table, Path("a.mp4")), "--json")
    folder = Path("a-try")
    assert result.exit_code == 0
    assert [(line["file"], line["call"]) for line in lines(result.stdout)] == [("a.mp4", 7)]
    assert "Verdict: good." in result.stderr
    assert "Verdict: good." in (folder / "verdict.txt").read_text()
    assert calls((folder / "calls.jsonl").read_text()) == [7]
    assert size_of(read_picture(folder / "numbers.jpg")) == (800, 600)
    assert Clip(folder / "seen.mp4").frame_count == Clip(Path("a.mp4")).frame_count
    again = timedisk("score", folder / "video.mp4", "--profile", folder / "profile.json", "--json")
    assert calls(again.stdout) == [7]


def test_a_video_with_no_spin_is_kept_with_the_cause():
    assert "No spin was found" in refusal(still_video(), "--out", "out")
    assert {file.name for file in Path("out").iterdir()} == {"verdict.txt", "video.mp4"}
    assert "Verdict: failed" in Path("out/verdict.txt").read_text()


def test_darkness_is_named_before_what_it_hid():
    assert refusal(still_video(light=0.01)).startswith("The picture is too dark")


def test_what_is_no_video_makes_no_folder():
    cv2.imwrite("a.jpg", np.zeros((480, 640, 3), np.uint8))
    assert "a.jpg is not a video" in refusal("a.jpg")
    assert not Path("a-try").exists()


def test_only_an_earlier_try_is_replaced():
    video = still_video()
    Path("profile.json").write_text("the table's own")
    assert "profile.json would be overwritten" in refusal(video, "--out", ".")
    assert Path("profile.json").read_text() == "the table's own"
    assert "No spin" in refusal(video)
    Path("a-try/calls.jsonl").write_text("stale")
    assert "No spin" in refusal(video)
    assert not Path("a-try/calls.jsonl").exists()
    assert "video.mp4 would be overwritten" in refusal("a-try/video.mp4", "--out", "a-try")
    assert "cannot be written" in refusal(video, "--out", "profile.json")


@pytest.mark.long
@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        ((), "No bead was seen set down"),
        ((12, 3, 6), "and not four times"),
        ((12, 6, 3, 9), "not a quarter turn on each time"),
    ],
)
def test_placings_that_are_lacking_are_named_and_no_drop_stands_in(numbers, cause):
    table = Table(SMALL)
    spin(table)
    place(table, *numbers)
    drop(table, 9)
    assert cause in refusal(film(table, Path("a.mp4")))


@pytest.mark.long
def test_a_handled_phone_a_false_start_and_a_slip_are_passed_over():
    table = Table(BAYS)
    place(table, 5)
    spin(table)
    table.pick_up_bead()
    spin(table)
    place(table, 12, 3, 7, 6, 9)
    drop(table, 2, 11)
    result = timedisk("try", film(table, Path("a.mp4"), handling_s=3), "--json")
    assert calls(result.stdout) == [2, 11]
    assert "Verdict: good." in result.stderr


@pytest.mark.long
@pytest.mark.skipif(
    not (ONE_VIDEO.exists() and shutil.which("ffmpeg")), reason="needs ../shared and ffmpeg"
)
def test_footage_from_elsewhere_as_a_turned_hevc_video_of_uneven_rate():
    uneven = "select='lt(t,20)+mod(n,3)'"
    for words in (
        f"-i {ONE_VIDEO} -vf {uneven} -vsync vfr -c:v libx265 -preset ultrafast -tag:v hvc1 a.mov",
        "-i a.mov -c copy -metadata:s:v rotate=90 IMG.MOV",
    ):
        subprocess.run(["ffmpeg", *words.split()], check=True, capture_output=True)
    turns = json.loads(ONE_VIDEO.with_suffix(".json").read_text())["turns"]
    said = lines(timedisk("try", "IMG.MOV", "--json").stdout)
    assert [line["call"] for line in said] == [turn["call"] for turn in turns]
    for line, turn in zip(said, turns, strict=True):
        # A bead is called once it cannot leave its pocket, which may be just before it is still.
        assert -0.25 < line["t"] - turn["rest_t"] < 2
