import json

import numpy as np
import pytest

from firmware.camera import Frame
from firmware.camera.video_files import Clip
from pi_app.camera import call_clips as clips_module
from pi_app.camera.call_clips import CallClips
from pi_app.messages.camera_orders import CallFilmed, KeepClip
from pi_app.messages.observations import DropBegun, DropCalled, HandsMoved
from pi_app.messages.records import CallReviewed
from pi_app.storage.doubts import DoubtFolder

FPS = 20


class Studio:
    """Each moment of a drop has its own brightness, so that a clip shows what it holds."""

    def __init__(self, folder, most_bytes=10**9):
        self.profile = folder / "profile.json"
        self.profile.write_text("the profile")
        self.folder = folder / "doubts"
        self.call_clips = CallClips(
            DoubtFolder(self.folder, self.profile, most_bytes), lambda: np.asarray
        )
        self.frames = 0

    def film(self, seconds, brightness, *seen):
        told = []
        for _ in range(round(seconds * FPS)):
            self.frames += 1
            pixels = np.full((48, 64, 3), brightness, np.uint8)
            told += self.call_clips.film(Frame(self.frames / FPS, pixels), seen)
            seen = ()
        return told

    def drop(self):
        self.film(15, 20)
        self.film(1, 70, HandsMoved(over_board=True))
        self.film(2, 120, HandsMoved(over_board=False), DropBegun())
        filmed, call = self.film(5, 170, DropCalled((7, 8), sure=False))
        assert isinstance(filmed, CallFilmed)
        assert call.candidates == (7, 8)
        return filmed.clip_id

    def review(self, clip_id, verdict):
        self.call_clips.keep(KeepClip(clip_id, CallReviewed(0, (7, 8), verdict)))

    def finish(self):
        self.call_clips.close()
        [board] = self.folder.iterdir()
        return board, json.loads((board / "truth.json").read_text())


@pytest.fixture(autouse=True)
def _frames_come_faster_than_any_camera(monkeypatch):
    monkeypatch.setattr(clips_module, "MOST_WAITING", 10_000)


def test_a_corrected_call_is_kept_as_a_test_with_its_profile(tmp_path):
    studio = Studio(tmp_path)
    clip_id = studio.drop()
    studio.drop()
    studio.review(clip_id, 8)
    board, truth = studio.finish()

    assert (board / "profile.json").read_text() == "the profile"
    [(name, case)] = truth["drops"].items()
    assert (name, case["call"], case["tags"]) == ("01.mp4", 8, ["corrected"])
    moments = [(f.t, round((f.pixels.mean() - 20) / 50)) for f in Clip(board / "drops" / name)]
    begins = {moment: t for t, moment in reversed(moments)}
    assert 0.4 < begins[1] < 1
    assert begins[3] - begins[1] == pytest.approx(3, abs=0.06)
    assert case["rest_t"] == pytest.approx(begins[3], abs=0.06)
    assert moments[-1][0] - begins[3] == pytest.approx(1.5, abs=0.06)


def test_a_call_that_nobody_disputes_leaves_nothing_on_disk(tmp_path):
    studio = Studio(tmp_path)
    studio.drop()
    studio.call_clips.close()
    assert not studio.folder.exists()


def test_an_idle_table_is_not_filmed(tmp_path, monkeypatch):
    compressed = []
    monkeypatch.setattr(clips_module, "to_jpeg", lambda pixels, quality: compressed.append(pixels))
    studio = Studio(tmp_path)
    studio.film(60, 20)
    studio.call_clips.close()
    assert compressed == []


def test_second_thoughts_mend_the_answer_and_an_unknown_one_is_not_made_up(tmp_path):
    studio = Studio(tmp_path)
    clip_id = studio.drop()
    studio.review(clip_id, "unknown")
    studio.review(clip_id, "no drop")
    studio.review(studio.drop(), "unknown")
    _, truth = studio.finish()
    assert {name: case["call"] for name, case in truth["drops"].items()} == {"01.mp4": None}
    assert list(truth["unanswered"]) == ["02.mp4"]


def test_the_oldest_clips_go_to_stay_under_the_cap(tmp_path):
    studio = Studio(tmp_path, most_bytes=12_000)
    for _ in range(8):
        studio.review(studio.drop(), 7)
    board, truth = studio.finish()
    names = sorted(clip.name for clip in (board / "drops").iterdir())
    assert names == list(truth["drops"])
    assert names[0] > "01.mp4"
    assert names[-1] == "08.mp4"
    assert sum(file.stat().st_size for file in board.rglob("*") if file.is_file()) <= 12_000


def test_only_so_much_footage_is_held(tmp_path, monkeypatch):
    monkeypatch.setattr(clips_module, "MOST_HELD_BYTES", -1)
    studio = Studio(tmp_path)
    for clip_id, verdict in [(studio.drop(), 1), (studio.drop(), 2)]:
        studio.review(clip_id, verdict)
    _, truth = studio.finish()
    assert [case["call"] for case in truth["drops"].values()] == [2]


def test_a_folder_that_cannot_be_written_is_reported_and_stops_nothing(tmp_path, caplog):
    studio = Studio(tmp_path)
    studio.folder.write_text("in the way")
    studio.review(studio.drop(), 8)
    studio.call_clips.close()
    assert "was not kept" in caplog.text
