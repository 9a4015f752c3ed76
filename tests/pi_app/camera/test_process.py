"""Real child processes, so these wait on the real clock. They assert no timings."""

import subprocess
import sys
import time
from functools import partial

import pytest

from pi_app.camera import process
from pi_app.camera.process import CameraProcess
from pi_app.messages.camera_orders import Snapshot, TakePicture, Watch
from pi_app.messages.inputs import CameraStarting, DeviceFailed, DeviceReturned
from tests.support.fakes import CountingWatcher, Listener, MoodyCamera, is_running, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes in /proc")


class Bench(Listener):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.mood = folder, folder / "mood"
        self.mood.write_text("well")
        self.process = CameraProcess(partial(MoodyCamera, self.mood), doubts=None)
        self.process.start(self.messages.append)
        self.process.send(Watch(CountingWatcher))
        wait_for(lambda: 3 in self.messages)

    @property
    def pids(self):
        return list(dict.fromkeys((self.folder / "pids").read_text().split()))

    def recover(self):
        self.mood.write_text("well")
        wait_for(lambda: self.of(DeviceReturned))
        self.process.send(TakePicture())
        wait_for(lambda: self.of(Snapshot))


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    bench.process.stop()
    wait_for(lambda: not any(map(is_running, bench.pids)))


def test_an_unplugged_camera_is_taken_back_by_the_same_child(bench):
    bench.mood.write_text("unplugged")
    wait_for(lambda: bench.of(DeviceFailed))
    bench.recover()
    assert [fault.reason for fault in bench.of(DeviceFailed)] == ["The camera is unplugged."]
    assert len(bench.pids) == 1


@pytest.mark.long
def test_a_child_that_hangs_in_stopping_the_camera_is_replaced(bench):
    bench.mood.write_text("unplugged, and hang in close")
    wait_for((bench.folder / "hung").exists)
    bench.recover()
    assert [is_running(pid) for pid in bench.pids] == [False, True]


def test_a_child_whose_driver_gives_up_stopping_the_camera_is_replaced(bench):
    bench.mood.write_text("unplugged, and give up in close")
    wait_for((bench.folder / "hung").exists)
    bench.mood.write_text("well")
    wait_for(lambda: len(bench.pids) == 2 or bench.of(DeviceReturned))
    assert [is_running(pid) for pid in bench.pids] == [False, True]


def test_a_child_that_dies_is_replaced_and_given_its_watcher_again(bench):
    bench.mood.write_text("crash")
    wait_for(lambda: bench.of(DeviceFailed))
    bench.recover()
    assert bench.messages.count(1) == 2
    assert "process has ended" in bench.of(DeviceFailed)[0].reason


def test_stopping_does_not_wait_for_a_camera_that_will_not(bench):
    bench.mood.write_text("hang in close")
    bench.process.stop()
    wait_for(lambda: not is_running(bench.pids[0]))
    assert not bench.of(DeviceFailed)


class SlowWatcher(CountingWatcher):
    """Computes through its second frame for longer than a camera may be silent."""

    def see(self, frame):
        began = time.monotonic()
        while self._frames == 1 and time.monotonic() - began < process.HANG_S + 2:
            sum(range(1_000_000))
            time.sleep(0.01)
        return [-count for count in super().see(frame)]


@pytest.mark.long
def test_a_child_that_is_computing_is_slow_and_not_hung(bench):
    bench.process.send(Watch(SlowWatcher))
    wait_for(lambda: -3 in bench.messages or bench.of(DeviceFailed))
    assert not bench.of(DeviceFailed)


@pytest.mark.parametrize(("platform", "reason"), [("linux", process.HUNG), ("win32", process.DIED)])
def test_off_linux_a_webcam_may_take_minutes_to_open(platform, reason):
    """The child is silent and seems idle for three minutes, and then it ends."""
    script = f"""if True:
        import queue, sys, types, firmware.camera
        firmware.camera.sys = types.SimpleNamespace(platform={platform!r})
        from pi_app.camera import process
        seconds = iter(range(180, -1, -1))
        def get(timeout):
            if next(seconds):
                raise queue.Empty
        child = types.SimpleNamespace(inbox=types.SimpleNamespace(get=get), effort=lambda: 0)
        print(process._relay(child, lambda message: None))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == reason


class ColdCamera(MoodyCamera):
    def read(self):
        wait_for(lambda: self._mood.read_text() != "cold")
        return super().read()


@pytest.mark.long
def test_the_loop_hears_that_the_camera_is_starting_until_its_first_frame(tmp_path):
    mood, loop = tmp_path / "mood", Listener()
    mood.write_text("cold")
    camera = CameraProcess(partial(ColdCamera, mood), doubts=None)
    camera.start(loop.messages.append)
    try:
        wait_for((tmp_path / "pids").exists)
        loop.messages.clear()
        wait_for(lambda: len(loop.messages) > process.HANG_S / process.LOOK_S)
        assert set(loop.messages) == {CameraStarting()}
        mood.write_text("well")
        camera.send(Watch(CountingWatcher))
        wait_for(lambda: 40 in loop.messages)
        assert CameraStarting() not in loop.messages[loop.messages.index(1) :]
    finally:
        camera.stop()
