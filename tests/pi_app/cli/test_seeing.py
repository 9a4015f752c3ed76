"""`score`, `look` and `bench`."""

import json
import shutil

import cv2
import pytest
from typer.testing import CliRunner

from calibration.pictures import read_picture
from firmware.camera.video_files import Clip
from pi_app.cli.app import app
from pi_app.sim.table import Table
from tests.calibration.boards import CUPS, profile_of


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("footage"), Table(CUPS)
    profile_of(CUPS).save(folder / "profile")
    table.move_marble("red", 3)
    table.still()
    table.drop(7, rattles=0, circles_s=0)
    table.roll_on(8)
    clip = cv2.VideoWriter(str(folder / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, CUPS.size)
    for frame in table.film():
        clip.write(frame.pixels)
    clip.release()
    cv2.imwrite(str(folder / "a.jpg"), table.still().pixels)
    return folder


@pytest.fixture
def timedisk(footage, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(footage, tmp_path / "here"))
    return lambda line: CliRunner().invoke(app, [*line.split(), "--profile", "profile"])


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_score_gives_a_line_for_each_call_and_takes_each_clip_by_itself(timedisk):
    result = timedisk("score ./a.avi ./a.avi --json")
    first, second, *again = lines(result)
    assert result.exit_code == 0
    assert abs(first["side"] - 63) < 15  # degrees, at which the simulator's first seat is
    both = {"file": "./a.avi", "side": first["side"]}
    assert first == {**both, "t": first["t"], "call": 7}
    assert second == {**both, "t": second["t"], "call": 8, "revises": True}
    assert 0 < first["t"] < second["t"]
    assert again == [first, second]


def test_look_gives_bead_and_marbles(timedisk):
    assert lines(timedisk("look a.jpg --json")) == [
        {"file": "a.jpg", "bead": 8, "marbles": {"red": 3}}
    ]
    assert timedisk("look a.jpg").stdout == "a.jpg: bead on 8; red on 3\n"


@pytest.mark.parametrize(("command", "good"), [("score", "a.avi"), ("look", "a.jpg")])
def test_a_bad_file_is_named_and_the_others_are_still_answered(timedisk, command, good):
    result = timedisk(f"{command} gone profile {good} --json")
    assert result.exit_code == 1
    assert {line["file"] for line in lines(result)} == {good}
    gone, other = result.stderr.splitlines()
    assert "gone" in gone
    assert "profile is not a" in other


def test_a_picture_of_another_size_is_named(timedisk):
    cv2.imwrite("small.jpg", cv2.resize(cv2.imread("a.jpg"), (320, 240)))
    assert "small.jpg is 320x240, but the profile is 640x480" in timedisk("look small.jpg").stderr


def test_a_larger_picture_of_the_same_shape_is_shrunk(timedisk):
    cv2.imwrite("large.jpg", cv2.resize(cv2.imread("a.jpg"), (2000, 1500)))
    assert timedisk("look large.jpg").stdout == "large.jpg: bead on 8; red on 3\n"


def test_annotated_copies_are_drawn_on_and_overwrite_nothing(timedisk, tmp_path):
    here = tmp_path / "here"
    timedisk("look a.jpg a.jpg --annotate .")
    timedisk("score a.avi --annotate .")
    original = read_picture(here / "a.jpg")
    for copy in ("a-seen.jpg", "a-seen-2.jpg"):
        assert (cv2.absdiff(read_picture(here / copy), original) > 80).mean() > 0.005
    assert Clip(here / "a-seen.mp4").frame_count == Clip(here / "a.avi").frame_count


@pytest.mark.long
def test_bench_counts_right_calls():
    [figures] = lines(CliRunner().invoke(app, ["bench", "--drops", "2", "--json"]))
    assert (figures["right"], figures["drops"]) == (2, 2)
