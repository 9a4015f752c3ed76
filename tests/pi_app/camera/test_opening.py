import sys

import cv2
import pytest

from firmware.camera import Optics, webcam_finder
from firmware.camera.webcam import Webcam
from firmware.errors import DeviceError
from pi_app.camera import opening
from pi_app.cli.play_options import CameraChoice
from pi_app.settings import CameraSettings
from tests.firmware.camera.module import Module
from tests.firmware.camera.test_webcam import UsbCamera
from tests.firmware.stand_ins import be_a_pi


def test_a_pi_prefers_its_module_and_restores_its_focus(monkeypatch, tmp_path):
    be_a_pi(monkeypatch, tmp_path)
    UsbCamera(monkeypatch)
    module = Module(monkeypatch, lag=0)
    opening.open_camera(CameraSettings(), optics=Optics(lens_position=3.0)).read()
    assert module.metadata["LensPosition"] == 3.0


def test_with_no_module_a_pi_takes_a_webcam_or_gives_the_cure_for_each(monkeypatch, tmp_path):
    be_a_pi(monkeypatch, tmp_path)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    usb = UsbCamera(monkeypatch)
    assert isinstance(opening.open_camera(CameraSettings()), Webcam)
    with pytest.raises(DeviceError, match="picamera2"):
        opening.open_camera(CameraSettings(), "pi")
    usb.plugged_in = False
    with pytest.raises(DeviceError, match=r"Webcam 0 is missing.*picamera2"):
        opening.open_camera(CameraSettings())


class UsbPorts(UsbCamera):
    """Webcams by name, with the links that udev makes for them."""

    def __init__(self, monkeypatch, folder):
        super().__init__(monkeypatch)
        self.folder, self.busy = folder, set()
        monkeypatch.setattr(webcam_finder, "BY_ID", folder)
        monkeypatch.setattr(cv2, "VideoCapture", self._open)

    def attach(self, **indexes):
        self.names = {index: name for name, index in indexes.items()}
        for link in self.folder.iterdir():
            link.unlink()
        for name, index in indexes.items():
            for node in range(2):
                link = self.folder / f"usb-{name}-video-index{node}"
                link.symlink_to(f"../../video{index + node}")

    def taken_for(self, source):
        try:
            opening.open_camera(CameraSettings(source=source))
        except DeviceError:
            return None
        return self.names[self.device]

    def _open(self, device, api):
        self.device, self.plugged_in = device, device in self.names.keys() - self.busy
        return self


@pytest.fixture
def ports(monkeypatch, tmp_path):
    opening._finder_of.cache_clear()
    yield UsbPorts(monkeypatch, tmp_path)
    opening._finder_of.cache_clear()


@pytest.mark.parametrize(
    ("source", "at_first", "later"),
    [
        ("webcam", {"ours": 0}, {"ours": 2}),
        ("auto", {"ours": 8}, {"ours": 10}),
        ("webcam", {"ours": 0, "other": 2}, {"other": 0, "ours": 4}),
        ("webcam:2", {"other": 0, "ours": 2}, {"other": 0, "ours": 4}),
        ("webcam:1", {"other": 0, "ours": 2}, {"other": 2, "ours": 0}),
    ],
)
def test_a_webcam_is_taken_back_under_another_index_and_no_other_in_its_place(
    ports, source, at_first, later
):
    ports.attach(**at_first)
    assert ports.taken_for(source) == "ours"
    ports.attach(**{name: index for name, index in later.items() if name != "ours"})
    assert ports.taken_for(source) is None
    ports.attach(**later)
    assert ports.taken_for(source) == "ours"


def test_a_new_process_looks_above_the_index_but_never_past_a_busy_webcam(ports):
    ports.attach(built_in=0, ours=4)
    assert ports.taken_for("webcam:2") == "ours"
    ports.busy.add(0)
    assert ports.taken_for("webcam") is None


def test_a_lasting_path_is_a_source_in_the_settings_and_the_flag(ports):
    path = "/dev/v4l/by-id/usb-046d_HD_Pro_Webcam_C920_8A5B-video-index0"
    ports.names = {path: "ours"}
    assert ports.taken_for(path) == "ours"
    assert CameraChoice.read([path], []) == CameraChoice(source=path)
