"""The footage of doubtful calls, from the page."""

import io
import json
import zipfile
from contextlib import closing

import numpy as np
import pytest

from firmware.camera.video_files import ClipWriter
from pi_app.messages.records import CallReviewed
from pi_app.storage.doubts import DoubtFolder


def keep_clips(folder, *verdicts):
    folder.profile.write_text("a profile")
    doubts = DoubtFolder(folder.doubts, folder.profile, most_bytes=10**9)
    for verdict in verdicts:
        with closing(ClipWriter(clip := doubts.new_clip(), 16)) as writer:
            for shade in range(0, 160, 10):
                writer.write(np.full((48, 64, 3), shade, np.uint8))
        doubts.answer(clip, CallReviewed(0, (7, 8), verdict), 0.5)


def test_footage_is_listed_downloaded_and_deleted(table):
    phone = table.phone()
    assert phone.get("/api/footage").json() == []
    keep_clips(table.folder, 8, "unknown", "no drop")
    listed = phone.get("/api/footage").json()
    assert [(clip["number"], clip["settled"], clip["call"]) for clip in listed] == [
        (1, True, 8),
        (2, False, None),
        (3, True, None),
    ]
    [first] = table.folder.doubts.rglob("01.mp4")
    assert phone.get("/api/footage/1.mp4").content == first.read_bytes()

    assert phone.delete("/api/footage/1").status_code == 204
    assert (first.exists(), phone.get("/api/footage/1.mp4").status_code) == (False, 404)
    whole = zipfile.ZipFile(io.BytesIO(phone.get("/api/footage.zip").content))
    names = {name.partition("/")[2]: name for name in whole.namelist()}
    assert set(names) == {"profile.json", "truth.json", "drops/02.mp4", "drops/03.mp4"}
    assert list(json.loads(whole.read(names["truth.json"]))["drops"]) == ["03.mp4"]

    for _ in ("once", "and with nothing left"):
        assert phone.delete("/api/footage").status_code == 204
    assert not table.folder.doubts.exists()


@pytest.mark.long
def test_a_clip_is_shown_as_pictures_unless_it_is_damaged(table):
    keep_clips(table.folder, 8, 7)
    phone = table.phone()
    frames = phone.get("/api/footage/1/frames").json()
    assert [frame["t"] for frame in frames] == pytest.approx(np.arange(8) / 8, abs=0.01)
    assert len({frame["picture"] for frame in frames}) == 8
    next(table.folder.doubts.rglob("02.mp4")).write_bytes(b"cut off")
    assert "cannot be shown" in phone.get("/api/footage/2/frames").json()["error"]
