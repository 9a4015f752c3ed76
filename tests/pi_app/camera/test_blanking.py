import numpy as np

from calibration.profile import Profile
from calibration.top_view import project, similarity
from firmware.camera import Frame
from firmware.camera.video_files import Clip
from pi_app.camera.blanking import GREY
from pi_app.camera.frame_pipeline import FramePipeline
from pi_app.messages.camera_orders import KeepClip, Watch
from pi_app.messages.observations import DropBegun, DropCalled
from pi_app.messages.records import CallReviewed
from pi_app.storage.doubts import DoubtFolder
from pi_app.vision.watcher import Watcher
from tests.pi_app.test_format_1 import STORED
from tests.support.fakes import FakeCamera

PROFILE = STORED / "demo.json"
WHITE = 240


class CallsTheThirdFrame(Watcher):
    def see(self, frame):
        return {0: [DropBegun()], 2: [DropCalled((7, 8), sure=False)]}.get(frame.t * 4, [])


def test_a_kept_clip_shows_the_board_where_it_now_stands_and_nothing_of_the_room(tmp_path):
    watcher = CallsTheThirdFrame(Profile.load(PROFILE))
    reader = watcher.reader
    reader.pose = reader.pose @ similarity(0.5, shift=0.8)  # as a wider lens would see it
    pipeline = FramePipeline(DoubtFolder(tmp_path / "doubts", PROFILE, most_bytes=10**9))
    pipeline.use_camera(FakeCamera())
    pipeline.obey(Watch(lambda camera: watcher))
    for number in range(4):
        pipeline.see(Frame(number / 4, np.full((*reader.size[::-1], 3), WHITE, np.uint8)))
    pipeline.obey(KeepClip(0.5, CallReviewed(0, (7, 8), 8)))
    pipeline.close()

    kept = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert [path.name for path in kept] == ["01.mp4", "profile.json", "truth.json"]
    down, across = np.indices(reader.size[::-1])
    spools = np.abs(reader.board.spools.places).mean()
    distance = np.abs(project(np.linalg.inv(reader.pose), across + 1j * down)) / spools
    shades = np.array([frame.pixels.mean(axis=2) for frame in Clip(kept[0])])
    assert len(shades) == 4
    assert np.abs(shades[:, distance < 1.4] - WHITE).max() < 10
    assert np.abs(shades[:, distance > 1.8] - GREY).max() < 10
