"""Keyboards, presenters' clickers and arcade-button boards, which serve as the buttons A and B.

Linux gives them all as evdev devices. None is grabbed, so a keyboard still types at the console.
The `evdev` package is not used, since it must be compiled and only one struct is read here.
"""

import os
import struct
import time
from collections.abc import Callable
from pathlib import Path

INPUTS = Path("/dev/input")
DESCRIPTIONS = Path("/sys/class/input")
SCAN_S = 1.0
"""How often to look for a device that has been plugged in."""
TAP_S = 0.05
"""A clicker may let go at once, so every press is made to outlast the debouncing."""

EVENT = struct.Struct("llHHi")
"""Seconds, microseconds, type, code and value. The numbers below are from `linux/input.h`."""
EV_SYN, EV_KEY, SYN_DROPPED, BUS_CEC = 0, 1, 3, 0x1E
RELEASED, PRESSED = 0, 1

_JOYSTICK_BUTTONS = (*range(0x120, 0x140), *range(0x2C0, 0x2E8))
"""The key codes of a joystick's or a gamepad's buttons, which an arcade board also sends."""
A_KEYS = {
    "A": 30, "Enter": 28, "Keypad Enter": 96, "Space": 57, "1": 2, "Keypad 1": 79,
    "Right": 106, "Down": 108, "Page Down": 109, "Left Ctrl": 29,
}  # fmt: skip
B_KEYS = {
    "B": 48, "Backspace": 14, "2": 3, "Keypad 2": 80,
    "Left": 105, "Up": 103, "Page Up": 104, "Left Alt": 56,
}  # fmt: skip
MENU_KEYS = {"F5": 63, "Escape": 1}
"""Keys that count as holding A, for clickers that cannot hold. Their "start" key sends these."""
_BUTTON_OF = {
    **dict.fromkeys((*A_KEYS.values(), *MENU_KEYS.values(), *_JOYSTICK_BUTTONS[::2]), 0),
    **dict.fromkeys((*B_KEYS.values(), *_JOYSTICK_BUTTONS[1::2]), 1),
}


class UsbKeys:
    """Buttons A and B on any USB devices, as those come and go. Having none is no failure."""

    def __init__(self, *, hold_s: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._hold_s = hold_s
        self._clock = clock
        self._files: dict[Path, int] = {}
        self._held: dict[Path, set[int]] = {}
        self._down_until: dict[int, float] = {}
        self._scan_at = 0.0

    def read(self) -> tuple[bool, ...]:
        now = self._clock()
        if now >= self._scan_at:
            self._scan_at = now + SCAN_S
            self._open_new_devices()
        for path in list(self._files):
            self._take_events(now, path)
        down = {*self._down_until, *(_BUTTON_OF[k] for keys in self._held.values() for k in keys)}
        # A press ends only after it has been read once more, however late that reading is.
        self._down_until = {button: end for button, end in self._down_until.items() if end > now}
        return 0 in down, 1 in down

    def close(self) -> None:
        for path in list(self._files):
            self._forget(path)

    def _open_new_devices(self) -> None:
        for path in input_devices() - self._files.keys():
            try:
                self._files[path] = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            except OSError:
                continue  # udev gives a new device its group a moment later
            self._held[path] = set()

    def _take_events(self, now: float, path: Path) -> None:
        try:
            events = os.read(self._files[path], 64 * EVENT.size)
        except BlockingIOError:
            return
        except OSError:  # it has been unplugged
            self._forget(path)
            return
        for *_, kind, code, value in EVENT.iter_unpack(events):
            if (kind, code) == (EV_SYN, SYN_DROPPED):  # a release may be among what was lost
                self._held[path].clear()
            elif kind == EV_KEY and value == RELEASED:
                self._held[path].discard(code)
            elif kind == EV_KEY and value == PRESSED and code in _BUTTON_OF:
                self._held[path].add(code)
                lasts_s = self._hold_s if code in MENU_KEYS.values() else TAP_S
                self._down_until[_BUTTON_OF[code]] = now + lasts_s

    def _forget(self, path: Path) -> None:
        del self._held[path]
        os.close(self._files.pop(path))


def input_devices() -> set[Path]:
    """Return all but the remote control of a television, which a Pi hears through HDMI."""
    return {path for path in INPUTS.glob("event*") if _bus_of(path) != BUS_CEC}


def _bus_of(path: Path) -> int | None:
    try:
        return int((DESCRIPTIONS / path.name / "device/id/bustype").read_text("ascii"), 16)
    except OSError:
        return None
