import errno
import os
import sys

import pytest

from firmware.camera import Optics, StuckCameraError
from firmware.camera.pi_camera import NoCameraError, PiCamera
from firmware.errors import DeviceError
from tests.firmware.camera.module import Module


def open_camera(**choices):
    return PiCamera(**{"height": 576, "fps": 30, "mains_hz": 50} | choices)


def locked(camera):
    for _ in range(250):
        camera.read()
        if camera.optics():
            return camera.optics()
    raise AssertionError("it never locked")


@pytest.mark.parametrize(
    ("model", "mode", "picture", "top_fps"),
    [
        ("imx219", (1640, 1232), (768, 576), 41),
        ("imx708", (2304, 1296), (1024, 576), 56),
        ("imx708_wide_noir", (2304, 1296), (1024, 576), 56),
    ],
)
def test_each_module_gives_its_whole_view(monkeypatch, model, mode, picture, top_fps):
    module = Module(monkeypatch, model)
    open_camera(fps=60)
    assert module.config["sensor"] == {"output_size": mode, "bit_depth": 10}
    assert (module.config["main"]["size"], module.config["main"]["format"]) == (picture, "RGB888")
    assert module.config["controls"]["FrameRate"] == top_fps


def test_an_unknown_sensor_gets_its_smallest_uncropped_mode(monkeypatch):
    modes = [
        {"size": (1332, 990), "bit_depth": 10, "fps": 120, "crop_limits": (696, 528, 2664, 1980)},
        {"size": (2028, 1080), "bit_depth": 12, "fps": 50, "crop_limits": (0, 440, 4056, 2160)},
        {"size": (2028, 1520), "bit_depth": 12, "fps": 40, "crop_limits": (0, 0, 4056, 3040)},
        {"size": (4056, 3040), "bit_depth": 12, "fps": 10, "crop_limits": (0, 0, 4056, 3040)},
    ]
    module = Module(monkeypatch, "unheard-of", modes=modes)
    open_camera()
    assert module.config["sensor"] == {"output_size": (2028, 1520), "bit_depth": 12}


def test_the_hq_camera_is_known_without_probing_its_modes(monkeypatch):
    module = Module(monkeypatch, "imx477", modes=())
    open_camera()
    assert module.config["sensor"] == {"output_size": (2028, 1520), "bit_depth": 12}
    assert module.config["main"]["size"] == (768, 576)


def test_contrast_and_shading_do_not_follow_the_scene_however_often_it_is_opened(monkeypatch):
    module = Module(monkeypatch)
    find = module.real.Picamera2.find_tuning_algo
    for _ in range(2):
        camera = open_camera()
        assert find(module.tuning, "rpi.contrast")["ce_enable"] == 0
        assert find(module.tuning, "rpi.alsc") == {"n_iter": 0, "luminance_strength": 0.8}
        camera.close()
    module.picamera2.load_tuning_file.assert_called_with("imx708_wide.json")


def test_a_module_whose_tuning_is_not_found_keeps_its_own(monkeypatch, caplog):
    module = Module(monkeypatch)
    module.picamera2.load_tuning_file.side_effect = RuntimeError("Tuning file not found")
    assert locked(open_camera()).exposure_us
    assert not module.closed
    assert "stay adaptive" in caplog.text


def test_a_full_disk_costs_the_tuning_and_not_the_camera(monkeypatch, caplog):
    module = Module(monkeypatch)
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    module.picamera2.side_effect = [module.camera, full, module.camera]
    assert locked(open_camera()).exposure_us
    assert "stay adaptive" in caplog.text


@pytest.mark.parametrize("call", ["configure", "start", "capture_request"])
def test_a_lack_of_memory_is_not_blamed_on_the_cable(monkeypatch, call):
    module = Module(monkeypatch)
    error = OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))
    monkeypatch.setattr(getattr(module.camera, call), "side_effect", error)
    with pytest.raises(DeviceError, match="too little memory"):
        open_camera().read()


def test_a_lack_of_memory_is_not_taken_for_a_busy_camera(monkeypatch):
    error = RuntimeError("Camera __init__ sequence did not complete.")
    error.__cause__ = OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))
    Module(monkeypatch).picamera2.side_effect = error
    with pytest.raises(DeviceError, match="ENOMEM"):
        open_camera()


@pytest.mark.parametrize("lost", range(3))
@pytest.mark.parametrize("light", [4_000, 60_000])
def test_whichever_controls_are_lost_it_ends_focused_and_locked(monkeypatch, lost, light):
    module = Module(monkeypatch)
    camera = open_camera()
    locked(camera)
    sent = iter(range(1000))
    module.light, module.sharp_at, module.loses = light, 3.5, lambda controls: next(sent) == lost
    camera.meter(focus=True)
    locked(camera)
    module.light = 20_000
    for _ in range(60):
        camera.read()
    optics = camera.optics()
    assert optics.exposure_us * optics.gain == pytest.approx(light, rel=0.03)
    assert (optics.lens_position, module.state["AwbEnable"]) == (3.5, False)


def test_a_lock_that_only_seemed_to_take_is_sent_again_when_the_light_shows_it(monkeypatch):
    module = Module(monkeypatch, "imx219", light=4_000)
    module.loses = lambda controls: controls["ExposureTime"] != 0
    camera = open_camera()
    before = locked(camera)
    module.light, module.loses = 9_000, lambda controls: False
    for _ in range(5):
        camera.read()
    assert camera.optics() is None
    assert locked(camera) == before
    assert module.state["ExposureTime"]


def test_a_lock_that_never_takes_is_not_reported_as_one(monkeypatch, caplog):
    module = Module(monkeypatch, "imx219", light=60_000)
    module.loses = lambda controls: controls["ExposureTime"] != 0
    assert locked(open_camera()) == Optics(colour_gains=(1.9, 1.6))
    assert "will not hold its" in caplog.text


def test_frames_carry_the_sensors_time_and_give_their_buffers_back(monkeypatch):
    module = Module(monkeypatch)
    camera = open_camera()
    first, second = camera.read(), camera.read()
    assert second.t - first.t == pytest.approx(1 / 30)
    assert module.unreleased == 0


@pytest.mark.parametrize(
    ("mains_hz", "light", "exposure_us"),
    [
        (50, 30_000, 10_000),
        (60, 30_000, 8_333),
        (50, 120_000, 20_000),
        (50, 4_000, 4_000),
        ("both", 30_000, 9_091),
    ],
)
def test_exposure_is_locked_as_short_as_the_lamps_allow(monkeypatch, mains_hz, light, exposure_us):
    module = Module(monkeypatch, "imx219", light=light)
    optics = locked(open_camera(mains_hz=mains_hz))
    assert optics.exposure_us == pytest.approx(exposure_us, rel=0.02)
    assert optics.exposure_us * optics.gain == pytest.approx(light, rel=0.03)
    assert (module.state["AwbEnable"], module.state["ColourGains"]) == (False, (1.9, 1.6))
    assert optics.lens_position is None


@pytest.mark.parametrize("lag", [0, 5, 11, 16])
def test_a_lamp_changes_nothing_until_it_is_metered_however_late_the_camera(monkeypatch, lag):
    module = Module(monkeypatch, lag=lag)
    camera = open_camera(lens_position=2.0)
    before = locked(camera)
    module.light = 60_000
    for _ in range(30):
        camera.read()
    assert module.metadata["AnalogueGain"] == before.gain
    camera.meter()
    assert camera.optics() is None
    after = locked(camera)
    assert after.gain == module.metadata["AnalogueGain"] == pytest.approx(6, rel=0.03)
    assert module.metadata["LensPosition"] == 2.0


def test_focus_is_found_and_held_and_kept_if_a_later_search_fails(monkeypatch):
    module = Module(monkeypatch)
    camera = open_camera()
    assert locked(camera).lens_position == 2.5
    module.sharp_at = None
    camera.meter(focus=True)
    assert locked(camera).lens_position == 2.5
    assert (module.state["AfMode"], module.metadata["LensPosition"]) == (0, 2.5)


def test_restless_light_is_locked_in_the_end(monkeypatch):
    module = Module(monkeypatch, "imx219")
    camera = open_camera()
    for frame in range(140):
        module.light = 20_000 if frame % 4 < 2 else 60_000
        camera.read()
    assert 2 < camera.optics().gain < 6


def test_a_pulled_cable_is_an_error_and_closing_does_not_queue_behind_it(monkeypatch):
    module = Module(monkeypatch)
    camera = open_camera()
    module.plugged_in = False
    with pytest.raises(DeviceError, match="reseat"):
        camera.read()
    camera.close()
    assert module.closed


def test_closing_gives_up_on_a_camera_that_hangs(monkeypatch):
    monkeypatch.setattr("firmware.camera.pi_camera.CLOSE_TIMEOUT_S", 0.01)
    module = Module(monkeypatch)
    camera = open_camera()
    module.stuck.clear()
    with pytest.raises(StuckCameraError, match="hangs"):
        camera.close()
    module.stuck.set()


def test_a_camera_that_fails_to_close_is_still_held(monkeypatch):
    module = Module(monkeypatch)
    camera = open_camera()
    module.picamera2.return_value.close.side_effect = RuntimeError("Failed to stop camera")
    with pytest.raises(StuckCameraError):
        camera.close()


@pytest.mark.parametrize("attached", [[], [{"Id": "/base/axi/rp1/usb@200000-1:1.0-046d:0825"}]])
def test_no_module(monkeypatch, attached):
    Module(monkeypatch).attached = attached
    with pytest.raises(NoCameraError, match="No camera module"):
        open_camera()


def test_a_busy_module(monkeypatch):
    Module(monkeypatch).picamera2.side_effect = RuntimeError("Camera __init__ sequence did not end")
    with pytest.raises(DeviceError, match="systemctl stop timedisk"):
        open_camera()


def test_no_picamera2(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(NoCameraError, match="apt install python3-picamera2"):
        open_camera()
