"""The devices that a program is given, real or simulated, and the parts that work them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from firmware.camera import Camera
from firmware.ring import Ring
from firmware.sound import Speaker
from firmware.switches import Switches
from firmware.voice import Voices
from pi_app.dialogue.table_setup import Controls
from pi_app.messages.inputs import Device, DeviceFound, Tick
from pi_app.messages.part import Message, Part, Posted, earliest, is_due
from pi_app.switches import Buttons, Halls


@dataclass(frozen=True, slots=True, kw_only=True)
class Devices:
    """The table's devices. One that is None is not expected, and is never reported missing."""

    camera: Callable[[], Camera] | None = None
    """Opens the camera. With no `table`, it is pickled and called in the camera's process."""
    clips: Sequence[Path] = ()
    """Video files to play in place of a camera."""
    halls: Switches | None = None
    buttons: Switches | None = None
    keys: Switches | None = None
    """USB or terminal keys, which also act as the buttons, but may come and go."""
    ring: Ring | None = None
    speaker: Speaker | None = None
    voice: Voices | None = None
    unproven: frozenset[Device] = frozenset()
    """The devices that might not be fitted. Each is driven, but trusted only once found."""
    controls: Controls = Controls.BUTTONS
    hotspot: bool = False
    """The Pi can make a Wi-Fi network of its own."""
    page_may_speak: bool = False
    """A browser says the words that no speaker does, so they take as long as speech."""
    table: Part | None = None
    """A simulated world behind the camera and the pins. It shares their thread."""
    fps: float = 30.0
    """The rate at which to read a camera that gives a frame whenever it is asked."""

    @property
    def configured(self) -> frozenset[Device]:
        given = {
            Device.CAMERA: self.camera or self.clips,
            Device.HALLS: self.halls,
            Device.BUTTONS: self.buttons or self.keys,
            Device.RING: self.ring,
            Device.SPEAKER: self.speaker,
            Device.JOURNAL: True,
        }
        return frozenset(device for device, there in given.items() if there)

    def switch_banks(self) -> list[Halls | Buttons]:
        def found_message(device: Device, *, wired: bool = True) -> DeviceFound | None:
            return DeviceFound(device, wired) if device in self.unproven else None

        banks = (
            self.halls and Halls(self.halls, found_message(Device.HALLS)),
            self.buttons and Buttons(self.buttons, found_message(Device.BUTTONS)),
            self.keys and Buttons(self.keys, found_message(Device.BUTTONS, wired=False)),
        )
        return [bank for bank in banks if bank]


class Pins:
    def __init__(self, banks: Sequence[Halls | Buttons]) -> None:
        self._banks = banks

    @property
    def at_rest(self) -> bool:
        return all(bank.at_rest for bank in self._banks)

    def step(self, now: float, message: Message) -> Sequence[Posted]:
        if not isinstance(message, Tick):
            return ()
        return [news for bank in self._banks for news in bank.step(now, message)]

    def deadline(self) -> float | None:
        return earliest(bank.deadline() for bank in self._banks)


class SimulatedSensors:
    """Steps a simulated table, and then its pins and camera, so that all see the same moment."""

    def __init__(self, table: Part, pins: Pins, feed: Part | None) -> None:
        self._table = table
        self._pins = pins
        self._feed = feed

    def step(self, now: float, message: Message) -> Sequence[Posted]:
        if not isinstance(message, Tick):
            self._table.step(now, message)
            return self._feed.step(now, message) if self._feed else ()
        news = [*self._table.step(now, message), *self._pins.step(now, message)]
        if self._feed and is_due(self._feed.deadline(), now):
            news += self._feed.step(now, message)
        return news

    def deadline(self) -> float | None:
        # Only the table moves a pin, so between its steps there is nothing to poll for.
        pins = None if self._pins.at_rest else self._pins
        return earliest(part.deadline() for part in (self._table, pins, self._feed) if part)
