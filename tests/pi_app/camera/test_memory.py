"""The peak memory of every process that the service runs on a Zero 2 W. `-s` prints the figures."""

import os
import pickle
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import pytest

from pi_app.camera.process import CameraProcess
from pi_app.messages.camera_orders import CallFilmed, KeepClip, SnapshotKind, TakePicture, Watch
from pi_app.messages.inputs import DeviceFailed, Tick
from pi_app.messages.records import CallReviewed
from pi_app.messages.requests import Calibrate
from pi_app.runtime.device_parts import DeviceParts
from pi_app.runtime.modes import Opening
from pi_app.sim.board import Board
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.doubts import DoubtFolder
from pi_app.web.pairing import Pairings
from tests.pi_app.camera.piped_camera import SEEN, PipedCamera
from tests.pi_app.web.served import Phone
from tests.support.fakes import wait_for
from tests.support.harness import TableHarness, profile_of

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not all(map(shutil.which, ("aplay", "espeak-ng"))), reason="needs a voice"),
]

ZERO_MB = 416
NOT_OURS_MB = 130
"""An allowance for Pi OS Lite, libcamera and the camera's buffers."""
MODULE_3 = Board(size=(1024, 576), noise=3)
PLAY = "from pi_app.cli.app import main; main()"
ADA_AND_BEN = ("--players", "Ada,Ben", "--game", "1", "--target", "12")
SETTINGS = """
camera.source = "none"
sound = {{ device = "null", voice = "espeak-ng" }}
web = {{ listen = "loopback", port = {port} }}
"""


@dataclass
class Peak:
    resident: float = 0.0
    private: float = 0.0
    """What is not a file's, so that the kernel can neither share it nor drop it."""


class Peaks(dict):
    """Each program's peak, in megabytes, by its name."""

    def note(self, pid):
        with suppress(OSError, KeyError):  # it has just ended
            lines = Path(f"/proc/{pid}/status").read_text().splitlines()
            status = {line.split(":")[0]: line.split()[1:] for line in lines}
            peak = self.setdefault(Path(f"/proc/{pid}/exe").readlink().name, Peak())
            peak.resident = max(peak.resident, int(status["VmHWM"][0]) / 1024)
            peak.private = max(peak.private, int(status["RssAnon"][0]) / 1024)

    def note_with_children(self, pid):
        self.note(pid)
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                if stat.read_text().rpartition(")")[2].split()[1] == str(pid):
                    self.note(stat.parent.name)


class FeedApart:
    """Takes the simulated feed's place, and has the real child watch each frame."""

    def __init__(self, folder):
        self.table, self.peaks = None, Peaks()
        self._due, self._reports = 0.0, SimpleQueue()
        os.mkfifo(pipe := folder.path / "frames")
        doubts = DoubtFolder(folder.doubts, folder.profile, 200_000_000)
        self._process = CameraProcess(partial(PipedCamera, pipe), doubts)
        self._process.start(self._reports.put)
        self._pid = self._process._child._process.pid
        self._pipe = pipe.open("wb")

    def deadline(self):
        return self._due

    def step(self, now, message):
        match message:
            case Tick():
                return self._show_frame(now)
            case Watch(make_watcher) if "in_thread" in make_watcher.keywords:
                message = Watch(partial(make_watcher, in_thread=True))
            case CallFilmed(clip_id):
                message = KeepClip(clip_id, CallReviewed(now, (7,), 8))
        self._process.send(message)
        return []

    def close(self):
        self._process.stop()
        self._pipe.close()

    def _show_frame(self, now):
        self._due = now + 1 / self.table.board.fps
        if int(self._due) > int(now):  # a phone is showing the camera's view
            self._process.send(TakePicture(SnapshotKind.MARKED))
        pickle.dump(self.table.camera.read(), self._pipe)
        self._pipe.flush()
        reports = []
        while (report := self._reports.get(timeout=60)) != SEEN:
            assert not isinstance(report, DeviceFailed)
            reports.append(report)
        self.peaks.note(self._pid)
        return reports


def watch_play_and_calibration(folder, monkeypatch):
    """Return the camera's peaks. Play comes first, so that its clips are held when a fit begins."""
    shutil.copy(profile_of(MODULE_3), folder.profile)
    for threads in ("OPENCV_FOR_THREADS_NUM", "OPENCV_FFMPEG_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(threads, "4")
    feed = FeedApart(folder)
    monkeypatch.setattr(DeviceParts, "_camera", lambda parts, slowdown: feed)
    options = {"board": MODULE_3, "opening": Opening.GAME, "marbles": ("red", "blue")}
    with closing(feed), TableHarness.with_owner(folder, **options) as room:
        feed.table = table = room.table
        room.wait(3)
        for number in (7, 3, 11):
            table.hover(8)  # which makes the clip as long as any can be
            table.drop(number)
            room.wait(table.free_at - table.now + 3)
        room.clock.post(Calibrate())
        room.finishes()
        room.runs_until("Who plays?")
        wait_for(lambda: any(folder.doubts.rglob("03.mp4")))  # it is saved in the background
        table.drop(4)
        room.wait(table.free_at - table.now + 3)
        assert room.calls == [7, 3, 11, 4]
        assert room.program.calibrated
    return feed.peaks


def referee_a_game(folder):
    """Return the peaks of `timedisk play` and its children, with six phones and espeak-ng."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shutil.copy(profile_of(MODULE_3), folder.profile)
    folder.settings.write_text(SETTINGS.format(port=port))
    play = subprocess.Popen(
        [sys.executable, "-c", PLAY, "play", "--data-dir", folder.path, *ADA_AND_BEN],
        env={**os.environ, "GPIOZERO_PIN_FACTORY": "mock"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
    )
    peaks = Peaks()

    def is_serving():
        peaks.note_with_children(play.pid)
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def is_played(line):
        peaks.note_with_children(play.pid)
        return phone.act("play", line=line).is_success

    def has_spoken():
        peaks.note_with_children(play.pid)
        return {"aplay", "espeak-ng"} <= peaks.keys()

    with ExitStack() as stack:
        stack.callback(play.wait)
        stack.callback(play.terminate)
        wait_for(is_serving)
        for _ in range(6):
            phone = stack.enter_context(Phone(f"http://127.0.0.1:{port}"))
            code = Pairings(folder.pairing).invite()
            phone.post("/api/pair", json={"code": code}).raise_for_status()
            stack.enter_context(phone.watching())
            for route in ("/", "/api/history", "/api/history/games.csv", "/api/rules/roulette"):
                phone.get(route).raise_for_status()
            phone.post("/api/invitation").raise_for_status()
        for line in ("Ada 1", "Ben 2", "Ada 3", "Ben 4", "Ada 2", "Ben 1"):
            wait_for(partial(is_played, line))
        wait_for(has_spoken)
        peaks.note_with_children(play.pid)
    return peaks


def test_all_our_processes_at_their_peaks_fit_a_zero(tmp_path_factory, monkeypatch):
    referee = referee_a_game(DataFolder(tmp_path_factory.mktemp("referee")))
    camera = watch_play_and_calibration(DataFolder(tmp_path_factory.mktemp("camera")), monkeypatch)
    for name, peak in [*referee.items(), ("camera", *camera.values())]:
        print(f"{name}: {peak.resident:.0f} MB resident, {peak.private:.0f} MB of it private")
    peaks = [*referee.values(), *camera.values()]
    assert sum(peak.resident for peak in peaks) < ZERO_MB - NOT_OURS_MB
