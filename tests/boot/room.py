"""The simulator's board and people, round a booted machine.

They know only what its speaker plays and what its log says was spoken. It knows only pictures
from a V4L2 device, and levels on GPIO lines.
"""

import pickle
import re
from collections.abc import Callable

import cv2
import numpy as np

from pi_app.messages.inputs import Button
from pi_app.settings import Settings
from pi_app.sim.table import Table
from tests.boot.machine import Machine
from tests.boot.meanings import understood

FRAMES_AHEAD = 6
RATE = 44_100
LOUD = 300
BREATH_S = 1.0
"""A silence shorter than this may be the slow machine making its next sentence."""


class Room:
    def __init__(self, machine: Machine, table: Table, people=()) -> None:
        self.table, self.people = table, list(people)
        self.heard: list[str] = []
        self.recording = bytearray()
        self._loud_at = table.now
        self._unended = b""
        self._closed: set[int] = set()
        self._port = machine.room.makefile("rwb")
        assert pickle.load(self._port) == "plugged in"
        self._send((table.board.size, table.board.fps))
        for _ in range(FRAMES_AHEAD):
            self._show()

    @property
    def silence(self) -> float:
        return self.table.now - self._loud_at - BREATH_S

    def go_on(self, until: Callable[[], object], seconds: float) -> None:
        """Let up to so many of the machine's seconds pass."""
        deadline = self.table.now + seconds
        while not until():
            assert self.table.now < deadline, f"waited in vain after {self.heard[-5:]}"
            self._listen(*pickle.load(self._port))
            for people in self.people:
                if self.table.free_at <= self.table.now:
                    people.act(self)
            self._show()

    def go_on_until_heard(self, pattern: str, seconds: float) -> None:
        begun = len(self.heard)
        self.go_on(lambda: any(re.search(pattern, line) for line in self.heard[begun:]), seconds)

    def _listen(self, samples: bytes, log: bytes) -> None:
        self.recording += samples
        if np.any(np.frombuffer(samples, np.int16) > LOUD):
            self._loud_at = self.table.now
        *lines, self._unended = (self._unended + log).split(b"\n")
        for line in map(bytes.decode, lines):
            if line[:1].isalnum():  # the rest is a drawing of the board
                print(f"{self.table.now:6.1f} {line}")
                self.heard.append(line)
                self._loud_at = self.table.now + BREATH_S  # its sound is yet to be made
                for heard in understood(line):
                    for people in self.people:
                        people.hear(heard)

    def _show(self) -> None:
        table, pins = self.table, Settings().pins
        table.advance(table.now + 1 / table.board.fps)
        pressed = table.world.button.at(table.now)
        levels = (*table.world.halls(table.now), *(button is pressed for button in Button))
        wired = zip((*pins.halls, pins.button_a, pins.button_b), levels, strict=True)
        were, self._closed = self._closed, {pin for pin, closed in wired if closed}
        jpeg = cv2.imencode(".jpg", table.camera.read().pixels)[1].tobytes()
        self._send((jpeg, {pin: pin in self._closed for pin in were | self._closed}))

    def _send(self, message: object) -> None:
        pickle.dump(message, self._port)
        self._port.flush()
