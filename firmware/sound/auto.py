"""The speaker of `sound.device = "auto"` on Linux, which plays wherever a speaker may be.

The amplifier's card and the jack's exist whether or not anything is wired to them, so there is
no telling which of them is heard.
"""

import logging
import re
from collections.abc import Callable
from pathlib import Path

from firmware.board import pi_model
from firmware.errors import DeviceError
from firmware.sound import Sound, Speaker
from firmware.sound.alsa import AlsaSpeaker

CARDS = Path("/proc/asound")
AMPLIFIER = "plughw:CARD=MAX98357A"

_log = logging.getLogger(__name__)


def auto_devices() -> list[str]:
    """Return every sound card of a Pi but HDMI, or the default device on another computer.

    A Pi's own default is HDMI or the jack, even with a USB speaker plugged in.
    """
    try:
        numbers = re.findall(r"^(\d+)-00: .* : playback ", _read("pcm"), re.MULTILINE)
        names = [_read(f"card{int(number)}/id").strip() for number in numbers]
    except OSError:
        names = []
    devices = [f"plughw:CARD={name}" for name in names if "hdmi" not in name.lower()]
    return devices if devices and (pi_model() or AMPLIFIER in devices) else ["default"]


def _read(name: str) -> str:
    return (CARDS / name).read_text(encoding="ascii", errors="replace")


class AutoSpeaker:
    """A speaker that plays on all cards as they come and go, and fails only when none plays."""

    def __init__(self, open_speaker: Callable[[str], Speaker] = AlsaSpeaker) -> None:
        self._open_speaker = open_speaker
        self._speakers: dict[str, Speaker] = {}
        self._faults: dict[str, DeviceError] = {}
        self._volume = 1.0

    def play(self, sound: Sound) -> None:
        if not self._working:
            self.check()
        self._try(self._working, lambda speaker: speaker.play(sound))

    def stop(self, sound: Sound) -> None:
        for speaker in self._speakers.values():
            speaker.stop(sound)

    def set_volume(self, level: float) -> None:
        self._volume = level
        for speaker in self._speakers.values():
            speaker.set_volume(level)

    def check(self) -> None:
        devices = auto_devices()
        for gone in self._speakers.keys() - devices:
            self._speakers.pop(gone).close()
            self._faults.pop(gone, None)
        for new in devices - self._speakers.keys():
            self._speakers[new] = self._open_speaker(new)
            self._speakers[new].set_volume(self._volume)
        self._try(devices, lambda speaker: speaker.check())

    def close(self) -> None:
        for speaker in self._speakers.values():
            speaker.close()

    @property
    def _working(self) -> list[str]:
        return [device for device in self._speakers if device not in self._faults]

    def _try(self, devices: list[str], action: Callable[[Speaker], None]) -> None:
        known = set(self._faults)
        for device in devices:
            try:
                action(self._speakers[device])
            except DeviceError as error:
                self._faults[device] = error
            else:
                self._faults.pop(device, None)
        if not self._working:
            raise self._faults[devices[0]]
        for device in self._faults.keys() - known:
            _log.warning("timedisk: %s", self._faults[device])
