"""Devices that a test can unplug, and a watcher that sees what it is told to."""

import os
import time
from collections import deque
from pathlib import Path

import numpy as np

from firmware.camera import Frame, Optics, StuckCameraError
from firmware.errors import DeviceError
from firmware.sound import Sound
from pi_app.messages.inputs import Tick
from pi_app.messages.observations import DropCalled

GREY = np.full((48, 64, 3), 128, np.uint8)


class Unpluggable:
    fault = None
    closed = False

    def check(self):
        if self.fault:
            raise DeviceError(self.fault)

    def close(self):
        self.closed = True


class FakeCamera(Unpluggable):
    def __init__(self):
        self.frames = self.meterings = 0

    def open(self):
        self.check()
        self.closed = False
        return self

    def read(self):
        self.check()
        self.frames += 1
        return Frame(self.frames / 30, GREY)

    def meter(self, *, focus=False):
        self.meterings += 1

    def optics(self):
        return Optics()


class PromptedWatcher:
    def __init__(self):
        self.to_see = deque()

    def see(self, frame):
        seen = list(self.to_see)
        self.to_see.clear()
        return seen


class FakeSwitches(Unpluggable):
    def __init__(self, count):
        self.levels = [False] * count

    def read(self):
        self.check()
        return tuple(self.levels)


class FakeRing(Unpluggable):
    pixels = ()

    def show(self, pixels):
        self.check()
        self.pixels = tuple(pixels)


class FakeSpeaker(Unpluggable):
    def __init__(self):
        self.heard = []

    def play(self, sound):
        self.check()
        self.heard.append(sound.caption)

    def stop(self, sound):
        pass

    def set_volume(self, level):
        self.volume = level


class QuickVoice(Unpluggable):
    def __init__(self):
        self.made_ahead = []

    def sound_of(self, sentence):
        return Sound.silence(0.05, sentence)

    def set_speed(self, speed):
        self.speed = speed

    def set_language(self, code):
        self.language = code

    def prepare(self, sentences, *, soon=False):
        pass

    def prepare_in(self, code, sentences):
        self.made_ahead.append(list(sentences))


class Listener:
    def __init__(self):
        self.messages = []

    def step(self, now, message):
        self.messages.append(message)
        return ()

    def deadline(self):
        return None

    def of(self, kind):
        return [message for message in self.messages if isinstance(message, kind)]


class MoodyCamera:
    """For another process, in real time. It does what the words in a file say."""

    def __init__(self, mood: Path):
        self._mood = mood
        with mood.with_name("pids").open("a") as pids:
            print(os.getpid(), file=pids)
        print("what libcamera prints", flush=True)
        self._obey("read")

    def read(self):
        time.sleep(1 / 30)
        self._obey("read")
        return Frame(time.monotonic(), GREY)

    def meter(self, *, focus=False):
        pass

    def optics(self):
        return Optics()

    def close(self):
        self._obey("close")

    def _obey(self, call):
        mood = self._mood.read_text()
        if f"hang in {call}" in mood:
            self._mood.with_name("hung").touch()
            time.sleep(600)
        if f"give up in {call}" in mood:
            self._mood.with_name("hung").touch()
            raise StuckCameraError("The camera cannot be stopped.")
        if call == "read" and "unplugged" in mood:
            raise DeviceError("The camera is unplugged.")
        if call == "read" and "crash" in mood:
            os._exit(3)


def open_moody_camera(mood, *settings):
    return MoodyCamera(mood)


class DroppingWatcher:
    """Calls a seven soon after it is made."""

    def __init__(self, camera):
        self._frames = 0

    def see(self, frame):
        self._frames += 1
        return [DropCalled((7,), sure=True)] if self._frames == 10 else []


class CountingWatcher:
    def __init__(self, camera):
        self._frames = 0

    def see(self, frame):
        self._frames += 1
        return [self._frames]


def wait_for(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class StillTable:
    """Pins that are at rest are polled only when the table has been stepped."""

    _due = 0.0

    def step(self, now, message):
        if isinstance(message, Tick):
            self._due = now + 0.1
        return ()

    def deadline(self):
        return self._due
