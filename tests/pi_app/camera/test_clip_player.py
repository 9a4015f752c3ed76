import cv2

from pi_app.camera.clip_player import ClipPlayer
from pi_app.camera.frame_pipeline import FramePipeline
from pi_app.messages.camera_orders import Watch
from pi_app.messages.cues import Say
from pi_app.messages.inputs import SpeechEnded
from pi_app.messages.observations import ClipEnded
from pi_app.messages.outcomes import Finished
from pi_app.runtime.simulated import SimulatedClock
from tests.support.fakes import GREY, CountingWatcher, Listener


def test_every_frame_is_seen_and_each_clip_waits_for_a_watcher_and_for_silence(tmp_path):
    path = tmp_path / "a second.mp4"
    clip = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 48))
    for _ in range(10):
        clip.write(GREY)
    clip.release()
    footage, loop = ClipPlayer([path, path], FramePipeline()), Listener()
    clock = SimulatedClock(loop, [footage])

    clock.advance(5)
    footage.step(clock.now, Watch(CountingWatcher))
    clock.advance(1)
    assert 0 < len(loop.messages) < 10
    footage.step(clock.now, Say(1, "Ada, seven."))
    clock.advance(60)
    assert len(loop.messages) == 10
    footage.step(clock.now, SpeechEnded(1))
    clock.advance(60)
    assert loop.messages == [*range(1, 12), ClipEnded(), *range(12, 22), ClipEnded(), Finished()]
