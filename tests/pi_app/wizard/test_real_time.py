"""With the real threads and the real camera process."""

import threading
import time
from dataclasses import dataclass
from functools import partial

import pytest

from calibration.pictures import read_picture
from firmware.camera import Frame, Optics
from pi_app.messages.calibration_tasks import FitPictures, TaskDone, TaskReport
from pi_app.messages.camera_orders import TaskOrder
from pi_app.messages.cues import Say
from pi_app.runtime.devices import Devices
from pi_app.runtime.modes import Opening
from pi_app.runtime.program import Program
from pi_app.sim.table import Table
from pi_app.storage.data_folder import DataFolder
from pi_app.vision.calibrating.draft_kit import DraftKit
from pi_app.vision.calibrating.watcher import CalibrationWatcher
from tests.support.harness import BOARD


class SlowFit:
    def __init__(self):
        self.may_end = threading.Event()

    def __call__(self):
        assert self.may_end.wait(30)


@pytest.fixture
def studying(tmp_path, monkeypatch):
    monkeypatch.setattr(DraftKit, "spools", fit := SlowFit())
    table = Table(BOARD)
    calibration_watcher = CalibrationWatcher(
        tmp_path / "profile.json", tmp_path / "draft", table.camera, in_thread=True
    )
    calibration_watcher.obey(TaskOrder(1, FitPictures("spools")))
    return calibration_watcher, table.still(), fit


def next_reports(calibration_watcher, frame):
    while not (reports := calibration_watcher.see(frame)):
        time.sleep(0.001)
    return reports


def test_frames_and_so_heartbeats_go_on_while_a_fit_lasts(studying):
    calibration_watcher, frame, fit = studying
    assert [calibration_watcher.see(frame) for _ in range(100)] == [[]] * 100
    fit.may_end.set()
    assert next_reports(calibration_watcher, frame) == [TaskReport(1, TaskDone())]


def test_a_fit_that_was_overtaken_does_not_answer_the_next_assignment(studying):
    calibration_watcher, frame, fit = studying
    calibration_watcher.see(frame)
    calibration_watcher.obey(TaskOrder(2, FitPictures("spools")))
    fit.may_end.set()
    assert next_reports(calibration_watcher, frame) == [TaskReport(2, TaskDone())]
    assert calibration_watcher.see(frame) == []


class StillCamera:
    def __init__(self, picture):
        self._pixels = read_picture(picture)

    def read(self):
        time.sleep(0.03)
        return Frame(time.monotonic(), self._pixels)

    def meter(self, *, focus=False):
        pass

    def optics(self):
        return Optics(lens_position=2.5)

    def close(self):
        pass


@dataclass
class Ear:
    said: str = ""

    def step(self, now, message):
        self.said += f"{message.text} " if isinstance(message, Say) else ""
        return ()

    def deadline(self):
        return None


@pytest.mark.long
@pytest.mark.usefixtures("calibrated")
@pytest.mark.parametrize(("known", "words"), [(True, "Who plays?"), (False, "spin the disk")])
def test_the_calibration_watcher_answers_from_the_cameras_own_process(tmp_path, known, words):
    folder, ear = DataFolder(tmp_path), Ear()
    if not known:
        folder.profile.unlink()
    devices = Devices(camera=partial(StillCamera, folder.kit / "bead-3.jpg"))
    give_up = time.monotonic() + 60
    with Program(folder, devices, listeners=[ear], opening=Opening.WIZARD) as program:
        program.run(until=lambda: words in ear.said or time.monotonic() > give_up)
    assert words in ear.said
    assert "not working" not in ear.said
    assert known or '"lens_position": 2.5' in (tmp_path / "kit.unfinished/notes.json").read_text()
