import itertools
import sys

import cv2
import numpy as np
import pytest

from firmware.camera import Optics
from firmware.camera.webcam import Webcam
from firmware.errors import DeviceError
from tests.firmware.stand_ins import Clock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="controls need Video4Linux")


class UsbCamera:
    """Like many, it forgets the exposure that it chose when told to hold it."""

    def __init__(self, monkeypatch, *, obeys=True, chooses=150, takes=None):
        self.chooses, self.takes = chooses, takes
        self.controls = {cv2.CAP_PROP_EXPOSURE: 600, cv2.CAP_PROP_POS_MSEC: 1000}
        self.obeys, self.plugged_in = obeys, True
        monkeypatch.setattr(cv2, "VideoCapture", lambda index, api: self)

    @property
    def automatic(self):
        return self.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == 3

    def isOpened(self):  # noqa: N802
        return self.plugged_in

    def set(self, control, value):
        if self.obeys or control != cv2.CAP_PROP_EXPOSURE:
            self.controls[control] = value
        return True

    def get(self, control):
        return self.controls[control]

    def read(self):
        self.controls[cv2.CAP_PROP_POS_MSEC] += 40
        exposure = self.chooses if self.automatic else self.controls[cv2.CAP_PROP_EXPOSURE]
        burnt = self.takes and exposure not in self.takes
        level = 255 if burnt else min(120 * (exposure / self.chooses) ** 0.5, 255)
        return self.plugged_in, np.full((24, 32, 3), level, np.uint8)

    def release(self):
        pass


def test_it_locks_at_the_brightness_that_it_chose_and_lets_go_at_the_end(monkeypatch):
    usb = UsbCamera(monkeypatch)
    camera = Webcam(0, height=480, fps=25)
    assert camera.optics() is None
    frames = [camera.read() for _ in range(100)]
    assert frames[1].t - frames[0].t == pytest.approx(0.04)
    assert not usb.automatic
    assert frames[-1].pixels.mean() == pytest.approx(120, rel=0.12)
    assert camera.optics().exposure_us == usb.controls[cv2.CAP_PROP_EXPOSURE] * 100
    camera.close()
    assert usb.automatic


def left_of_the_flicker(exposure_us, mains_hz):
    return abs(np.sinc(2 * mains_hz * exposure_us / 1e6))


@pytest.mark.parametrize("chosen", [80, 125, 150, 260, 330])
@pytest.mark.parametrize(
    ("setting", "mains_hz", "most"),
    [(50, 50, 0.01), (60, 60, 0.01), ("both", 50, 0.1), ("both", 60, 0.1)],
)
def test_the_locked_exposure_shows_no_bands(monkeypatch, tmp_path, chosen, setting, mains_hz, most):
    usb = UsbCamera(monkeypatch, chooses=chosen)
    camera = Webcam(str(tmp_path / "video0"), height=480, fps=30, mains_hz=setting)
    frames = [camera.read() for _ in range(100)]
    assert camera.optics().exposure_us == usb.controls[cv2.CAP_PROP_EXPOSURE] * 100 <= 1e6 / 30
    assert left_of_the_flicker(camera.optics().exposure_us, mains_hz) < most
    assert frames[-1].pixels.mean() == pytest.approx(120, rel=0.2)


def test_in_bright_light_the_exposure_stays_short(monkeypatch):
    UsbCamera(monkeypatch, chooses=20)
    camera = Webcam(0, height=480, fps=30)
    assert [camera.read() for _ in range(100)][-1].pixels.mean() == pytest.approx(120, rel=0.12)


def test_one_that_takes_only_a_few_exposures_keeps_the_one_that_worked(monkeypatch):
    usb = UsbCamera(monkeypatch, chooses=156, takes=[156])
    usb.controls[cv2.CAP_PROP_EXPOSURE] = 156
    camera = Webcam(0, height=480, fps=30)
    assert [camera.read() for _ in range(100)][-1].pixels.mean() == 120
    assert camera.optics().exposure_us == 15_600


@pytest.mark.parametrize(("mains_hz", "choices"), [(50, [1]), (60, [2]), ("both", [])])
def test_the_webcam_is_told_the_mains_frequency(monkeypatch, tmp_path, mains_hz, choices):
    v4l2, calls = pytest.importorskip("videodev2"), []
    UsbCamera(monkeypatch)
    monkeypatch.setattr("fcntl.ioctl", lambda file, *call: calls.append(call))
    (tmp_path / "video0").touch()
    Webcam(str(tmp_path / "video0"), height=480, fps=30, mains_hz=mains_hz)
    controls = (v4l2.v4l2_control(v4l2.V4L2_CID_POWER_LINE_FREQUENCY, n) for n in choices)
    assert calls == [(v4l2.VIDIOC_S_CTRL % 2**32, bytes(control)) for control in controls]


def test_one_that_cannot_be_locked_stays_automatic(monkeypatch):
    usb = UsbCamera(monkeypatch, obeys=False)
    camera = Webcam(0, height=480, fps=25)
    for _ in range(100):
        camera.read()
    assert usb.automatic
    assert camera.optics() == Optics()


def test_unplugged(monkeypatch):
    usb = UsbCamera(monkeypatch)
    camera = Webcam(0, height=480, fps=25)
    usb.plugged_in = False
    with pytest.raises(DeviceError, match="Plug it in again"):
        camera.read()
    with pytest.raises(DeviceError, match="Webcam 1 is missing"):
        Webcam(1, height=480, fps=25)


class Replay(UsbCamera):
    """Gives these pictures at 25 a second. None is a failed read, and an error is raised."""

    def __init__(self, monkeypatch, pictures):
        super().__init__(monkeypatch)
        self.pictures, self.clock = iter(pictures), Clock()
        self.webcam = Webcam(0, height=480, fps=25, clock=self.clock)

    def read(self):
        self.clock.sleep(0.04)
        if isinstance(picture := next(self.pictures), Exception):
            raise picture
        return picture is not None, picture

    def watch(self, seconds):
        until = self.clock.now + seconds
        while self.clock.now < until:
            self.webcam.read()


def still_table(count):
    """The least noise there can be: a few pixels of each picture are one grey level off."""
    dice, table = np.random.default_rng(1), np.tile(np.arange(64, 192, dtype=np.uint8), (96, 1))
    for _ in range(count):
        yield cv2.cvtColor(table + (dice.random(table.shape) < 0.002), cv2.COLOR_GRAY2BGR)


@pytest.mark.parametrize("failures", [[None], [cv2.error("!buf.empty()")], [None] * 20])
def test_failed_reads_are_only_skipped_frames(monkeypatch, failures):
    before, after = still_table(2)
    replay = Replay(monkeypatch, [before, *failures, after])
    assert replay.webcam.read().pixels is before
    assert replay.webcam.read().pixels is after


@pytest.mark.parametrize("buffers", [1, 2])
def test_a_frozen_picture_is_a_fault_within_ten_seconds(monkeypatch, buffers):
    live = list(still_table(50))
    replay = Replay(monkeypatch, itertools.chain(live, itertools.cycle(live[-buffers:])))
    replay.watch(2)
    with pytest.raises(DeviceError, match="frozen"):
        replay.watch(10)


@pytest.mark.parametrize(
    "pictures",
    [
        pytest.param(lambda: still_table(1000), id="still"),
        pytest.param(lambda: itertools.repeat(np.zeros((96, 128, 3), np.uint8)), id="dark"),
        pytest.param(lambda: (p for p in still_table(20) for _ in range(75)), id="key frames"),
    ],
)
def test_a_table_at_rest_is_not_frozen(monkeypatch, pictures):
    replay = Replay(monkeypatch, pictures())
    replay.watch(30)
    assert replay.webcam.read()
