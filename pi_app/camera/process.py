"""The parent's side of the camera's process.

picamera2 can hang for ever, in a way that not even SIGKILL ends. So nothing here waits on the
child, and it is a plain subprocess: multiprocessing would join it at exit.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from firmware.camera import Camera, time_to_open
from firmware.memory import ONE_HEAP
from pi_app.messages.camera_orders import CameraOrder, CameraReport, Watch
from pi_app.messages.inputs import CameraStarting, Device, DeviceFailed, DeviceNews
from pi_app.messages.part import Message, Post
from pi_app.storage.doubts import DoubtFolder

HANG_S = 3.0
"""A working camera is never this long between frames."""
START_S = time_to_open(30.0)
"""This is long enough for the smallest Pi to import OpenCV and open a camera from cold."""
BUSY_S = max(120.0, START_S)
"""A silent child that is computing or paging is slow, not hung, and has this long instead."""
LOOK_S = 1.0
"""The time between checks on a silent child."""
BUSY_EFFORT = 5
"""The least effort between checks that counts as busy: 50 ms of CPU, or five pages read in."""
STOP_S = 1.0
STABLE_S = 60.0
"""A child that lasted this long is replaced at once. For others the pause doubles, up to this."""
HUNG = "The camera has stopped answering. If it does not return, power off and reseat its cable."
DIED = "The camera's process has ended. If it does not return, run `timedisk doctor`."


@dataclass(frozen=True, slots=True)
class ChildConfig:
    """The first thing that a child is sent."""

    open_camera: Callable[[], Camera]
    doubts: DoubtFolder | None
    failed: bool


@dataclass(frozen=True, slots=True)
class Heartbeat:
    next_within: float


FromChild = CameraReport | DeviceNews | Heartbeat


def received(pipe: IO[bytes]) -> Iterator[Any]:
    """Yield what is unpickled until the other end has gone, which it may do in mid-message."""
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


class _Child:
    """The child process, with a thread for each pipe so that neither can block the parent."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pi_app.camera.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**ONE_HEAP, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is for the parent, which then stops the child. In a session of its own
            # it would have to share the CPU evenly with Piper, however nice that is.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows's way
        )
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self.inbox: SimpleQueue[FromChild | None] = SimpleQueue()
        """None follows the child's last message."""
        for work in (self._write, self._read):
            threading.Thread(target=work, name="camera pipe", daemon=True).start()

    def send(self, message: ChildConfig | CameraOrder) -> None:
        self._outbox.put(pickle.dumps(message))

    def effort(self) -> int:
        """Return its clock ticks of CPU plus its major page faults, or 0 with no /proc."""
        try:
            fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        except OSError:
            return 0
        major_faults, user_ticks, system_ticks = fields[9], fields[11], fields[12]  # see proc(5)
        return int(major_faults) + int(user_ticks) + int(system_ticks)

    def end(self, *, grace: float) -> None:
        self._outbox.put(b"")
        try:
            self._process.wait(grace)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as pipe:  # `_read` reports its death
            while message := self._outbox.get():
                pipe.write(message)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        try:
            for message in received(self._process.stdout):
                self.inbox.put(message)
        finally:
            self.inbox.put(None)
        self._process.wait()


class CameraProcess:
    """A supervisor that runs a `Feed` in a child process, and replaces one that hangs or dies."""

    def __init__(self, open_camera: Callable[[], Camera], doubts: DoubtFolder | None) -> None:
        self._open_camera = open_camera
        self._doubts = doubts
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self._watch: Watch | None = None
        self._stopping = threading.Event()

    def start(self, post: Post) -> None:
        self._spawn(failed=False)
        threading.Thread(target=self._supervise, args=(post,), name="camera", daemon=True).start()

    def send(self, message: Message) -> None:
        if not isinstance(message, CameraOrder):
            return
        with self._lock:
            if isinstance(message, Watch):
                self._watch = message
            if self._child:
                self._child.send(message)

    def stop(self) -> None:
        self._stopping.set()
        self._end_child(grace=STOP_S)

    def _spawn(self, *, failed: bool) -> None:
        with self._lock:
            if self._stopping.is_set():
                return
            self._child = _Child()
            self._child.send(ChildConfig(self._open_camera, self._doubts, failed))
            if self._watch:
                self._child.send(self._watch)

    def _end_child(self, *, grace: float) -> None:
        with self._lock:
            child, self._child = self._child, None
        if child:
            child.end(grace=grace)

    def _supervise(self, post: Post) -> None:
        pause = 0.0
        while True:
            started_at = time.monotonic()
            reason = _relay(child, post) if (child := self._child) else DIED
            if self._stopping.is_set():
                return
            self._end_child(grace=0)
            post(DeviceFailed(Device.CAMERA, reason))
            settled = time.monotonic() - started_at > STABLE_S
            pause = 0.5 if settled or not pause else min(2 * pause, STABLE_S)
            self._stopping.wait(pause)
            with suppress(OSError):  # short of memory, say: it counts as another death
                self._spawn(failed=True)


def _relay(child: _Child, post: Post) -> str:
    """Pass on what the child sends for as long as it lives, and return how it ended."""
    timeout_s, effort, silent_s, idle_s = START_S, 0, 0.0, 0.0
    while idle_s < timeout_s and silent_s < BUSY_S:
        try:
            message = child.inbox.get(timeout=LOOK_S)
        except Empty:
            before, effort = effort, child.effort()
            silent_s += LOOK_S
            idle_s = 0.0 if effort - before >= BUSY_EFFORT else idle_s + LOOK_S
            if timeout_s == START_S:
                post(CameraStarting())
            continue
        if message is None:
            return DIED
        silent_s = idle_s = 0.0
        if isinstance(message, Heartbeat):
            timeout_s, effort = message.next_within, child.effort()
        else:
            post(message)
    return HUNG
