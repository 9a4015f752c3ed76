import queue

import cv2
import numpy as np
import pytest

from firmware.camera import Frame, StuckCameraError
from firmware.errors import DeviceError, TimediskError
from pi_app.camera.feed import Feed
from pi_app.camera.frame_pipeline import FramePipeline
from pi_app.camera.newest_frame import NewestFrame
from pi_app.messages.camera_orders import Snapshot, TakePicture, TaskOrder, Watch
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned, Tick
from pi_app.messages.observations import LightDrifted, MarblesSeen
from pi_app.runtime.simulated import SimulatedClock
from tests.support.fakes import GREY, FakeCamera, Listener, PromptedWatcher, wait_for


class Bench:
    def __init__(self, watcher=None, **options):
        self.camera, self.watcher, self.loop = (
            FakeCamera(),
            watcher or PromptedWatcher(),
            Listener(),
        )
        self.feed = Feed(self.camera.open, FramePipeline(), frame_s=1 / 30, **options)
        self.clock = SimulatedClock(self.loop, [self.feed])
        self.order(Watch(lambda camera: self.watcher))

    def order(self, order):
        self.feed.step(self.clock.now, order)


def test_a_loose_plug_is_reported_once_and_the_camera_taken_back_when_it_holds():
    bench = Bench()
    for _ in range(5):
        bench.camera.fault = "Unplugged."
        bench.clock.advance(4)
        bench.camera.fault = None
        bench.clock.advance(1.5)
    assert bench.loop.messages == [DeviceFailed(Device.CAMERA, "Unplugged.")]

    bench.watcher.to_see.append(MarblesSeen({3: "red"}))
    bench.clock.advance(6)
    assert bench.loop.messages[1:] == [DeviceReturned(Device.CAMERA), MarblesSeen({3: "red"})]


def test_a_picture_that_the_watcher_refuses_is_a_camera_fault():
    class Fussy:
        def see(self, frame):
            raise TimediskError("The picture is not the profile's size.")

    bench = Bench(Fussy())
    bench.clock.advance(30)
    assert [fault.reason for fault in bench.loop.messages] == [
        "The picture is not the profile's size."
    ]


def test_the_camera_meters_again_when_the_light_has_drifted():
    bench = Bench()
    bench.clock.advance(1)
    assert bench.camera.meterings == 0
    bench.watcher.to_see.append(LightDrifted())
    bench.clock.advance(1)
    assert bench.camera.meterings == 1


def test_one_picture_answers_all_who_asked_and_none_is_made_unasked():
    bench = Bench()
    bench.order(TakePicture())
    bench.order(TakePicture())
    bench.clock.advance(2)
    [picture] = bench.loop.of(Snapshot)
    assert np.array_equal(cv2.imdecode(np.frombuffer(picture.jpeg, np.uint8), 1), GREY)


def test_another_watcher_can_take_over_and_be_given_orders():
    class Obedient(PromptedWatcher):
        def obey(self, order):
            self.to_see.append(order.number)

    bench = Bench()
    bench.order(TaskOrder(1, None))
    bench.clock.advance(1)
    bench.order(Watch(lambda camera: Obedient()))
    bench.order(TaskOrder(2, None))
    bench.clock.advance(1)
    assert bench.loop.messages == [2]


def test_a_slow_machine_drops_frames_and_its_delay_does_not_build_up():
    class Costly:
        cpu = 0.0

        def see(self, frame):
            self.cpu += 0.0125
            return [bench.clock.now]

    class Delays(Listener):
        def step(self, now, seen_at):
            return super().step(now, now - seen_at)

    watcher, delays = Costly(), Delays()
    bench = Bench(watcher, slowdown=8, cpu_clock=lambda: watcher.cpu)
    bench.clock = SimulatedClock(delays, [bench.feed])
    bench.clock.advance(10)
    assert bench.camera.frames == pytest.approx(100, abs=2)
    assert delays.messages[1:] == pytest.approx([0.1] * (len(delays.messages) - 1))


def test_a_camera_that_sticks_while_opening_is_not_tried_again_in_this_process():
    def open_camera():
        raise StuckCameraError("The camera cannot be stopped.")

    with pytest.raises(StuckCameraError):
        Feed(open_camera, FramePipeline()).step(0, Tick())


class HandFedCamera(FakeCamera):
    def __init__(self):
        super().__init__()
        self.frames_to_come = queue.SimpleQueue()
        self.reads = 0

    def read(self):
        self.reads += 1
        if isinstance(fed := self.frames_to_come.get(), Exception):
            raise fed
        return Frame(fed, GREY)


def test_a_slow_reader_gets_only_the_newest_frame_and_then_the_failure():
    camera = HandFedCamera()
    newest = NewestFrame(camera)
    for t in (1, 2, 3):
        camera.frames_to_come.put(t)
    wait_for(lambda: camera.reads == 4)
    assert newest.read().t == 3

    newest.meter()
    assert newest.optics() is None
    camera.frames_to_come.put(4)
    assert newest.read().t == 4
    camera.frames_to_come.put(DeviceError("Unplugged."))
    with pytest.raises(DeviceError, match="Unplugged"):
        newest.read()
    newest.close()
    assert (camera.meterings, camera.closed) == (1, True)
