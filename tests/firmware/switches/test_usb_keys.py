"""Named pipes stand in for the kernel's devices, and carry the same bytes."""

import errno
import os
import struct

import pytest

from firmware.switches import usb_keys
from firmware.switches.usb_keys import UsbKeys
from pi_app.messages.inputs import Pressed, Tick
from pi_app.switches import Buttons
from tests.firmware.stand_ins import Clock

KEY_A, KEY_B, KEY_ENTER, KEY_Q, KEY_F5, KEY_VOLUMEUP = 30, 48, 28, 16, 63, 115
KEY_PAGEUP, KEY_PAGEDOWN, BTN_LEFT, BTN_TOUCH = 104, 109, 0x110, 0x14A
BTN_TRIGGER, BTN_THUMB, BTN_SOUTH, BTN_EAST = 0x120, 0x121, 0x130, 0x131


class Ports:
    def __init__(self, folder):
        self.folder, self.clock, self.pipes = folder, Clock(), []
        self.buttons = Buttons(UsbKeys(hold_s=1.7, clock=self.clock))
        self.presses = []
        self.wait(0.1)

    def plug_in(self, bus="0003"):
        name = f"event{len(self.pipes)}"
        (ids := self.folder / "sys" / name / "device/id").mkdir(parents=True)
        (ids / "bustype").write_text(f"{bus}\n")
        os.mkfifo(self.folder / name)
        self.pipes.append(os.open(self.folder / name, os.O_RDWR))
        self.wait(1.1)

    def send(self, code, value, kind=1):
        scan_code, key, report = (4, 4, 458756), (kind, code, value), (0, 0, 0)
        events = (struct.pack("llHHi", 0, 0, *event) for event in (scan_code, key, report))
        os.write(self.pipes[-1], b"".join(events))

    def press(self, code, seconds=0.0):
        self.send(code, 1)
        self.wait(seconds)
        self.send(code, 0)
        return self.wait(2)

    def wait(self, seconds, poll_s=0.01):
        for _ in range(round(seconds / poll_s)):
            self.clock.sleep(poll_s)
            self.presses += [
                f"{'hold' if press.held else 'tap'} {press.button.value}"
                for press in self.buttons.step(self.clock.now, Tick())
                if isinstance(press, Pressed)
            ]
        return self.presses


@pytest.fixture
def ports(monkeypatch, tmp_path):
    monkeypatch.setattr(usb_keys, "INPUTS", tmp_path)
    monkeypatch.setattr(usb_keys, "DESCRIPTIONS", tmp_path / "sys")
    ports = Ports(tmp_path)
    ports.plug_in()
    yield ports
    ports.buttons.close()
    for pipe in ports.pipes:
        os.close(pipe)


@pytest.mark.parametrize(
    ("a", "b"),
    [(KEY_A, KEY_B), (KEY_PAGEDOWN, KEY_PAGEUP), (BTN_TRIGGER, BTN_THUMB), (BTN_SOUTH, BTN_EAST)],
    ids=["keyboard", "clicker", "arcade board", "gamepad"],
)
def test_each_kind_taps_and_holds(ports, a, b):
    ports.press(a, 0.1)
    ports.press(b, 0.1)
    ports.press(a, 2)
    assert ports.press(b, 2) == ["tap A", "tap B", "hold A", "hold B"]


@pytest.mark.parametrize("poll_s", [0.01, 0.3], ids=["idle", "overloaded"])
def test_a_press_that_is_let_go_at_once_counts(ports, poll_s):
    ports.send(KEY_ENTER, 1)
    ports.send(KEY_ENTER, 0)
    assert ports.wait(3, poll_s) == ["tap A"]


def test_bounces_and_repeats_are_one_press(ports):
    for value in (1, 0, 1, 0, 1, *[2] * 30, 0, 1, 0):
        ports.send(BTN_THUMB, value)
        ports.wait(0.01)
    assert ports.wait(1) == ["tap B"]


def test_a_clicker_that_cannot_hold_opens_the_menu_with_its_start_key(ports):
    assert ports.press(KEY_F5) == ["hold A"]


def test_other_keys_a_mouse_and_a_stick_press_nothing(ports):
    ports.send(KEY_A, 1, kind=3)
    for code in (KEY_Q, KEY_VOLUMEUP, BTN_LEFT, BTN_TOUCH):
        assert ports.press(code, 0.1) == []


@pytest.mark.parametrize(("bus", "presses"), [("0005", ["tap A"]), ("001e", [])])
def test_a_second_device_counts_unless_it_is_the_televisions_remote(ports, bus, presses):
    ports.plug_in(bus)
    assert ports.press(KEY_ENTER) == presses


def test_a_release_that_the_kernel_dropped_is_no_hold(ports):
    ports.send(KEY_A, 1)
    ports.wait(0.1)
    ports.send(3, 0, kind=0)
    assert ports.wait(3) == ["tap A"]


def test_a_device_pulled_out_with_a_key_down_lets_go_and_is_taken_back(ports, monkeypatch):
    def unplugged(file, size):
        raise OSError(errno.ENODEV, "No such device")

    ports.send(KEY_B, 1)
    ports.wait(0.1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "read", unplugged)
        assert ports.wait(3) == ["tap B"]
    ports.wait(1.1)
    assert ports.press(KEY_A) == ["tap B", "tap A"]
