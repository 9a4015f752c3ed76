"""What reaches the loop from the buttons, the halls, the speaker and the clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum


class Button(Enum):
    A = "A"
    B = "B"


@dataclass(frozen=True, slots=True)
class ButtonDown:
    """A button has gone down. A `Pressed` always follows, to say if it was a tap or a hold."""

    button: Button


@dataclass(frozen=True, slots=True)
class Pressed:
    """A tap, sent on release, or a hold, sent once it has lasted long enough."""

    button: Button
    held: bool
    down_at: float


@dataclass(frozen=True, slots=True)
class HallsFelt:
    """The debounced channels, counted from 1 in pin order, that feel a magnet."""

    channels: frozenset[int]


@dataclass(frozen=True, slots=True)
class SpeechBegan:
    say_id: int


@dataclass(frozen=True, slots=True)
class SpeechEnded:
    """Sent when a `Say` has been spoken or hushed, or had its reading time with no sound."""

    say_id: int


class Device(StrEnum):
    CAMERA = "camera"
    HALLS = "halls"
    BUTTONS = "buttons"
    RING = "ring"
    SPEAKER = "speaker"
    JOURNAL = "journal"


@dataclass(frozen=True, slots=True)
class DeviceFailed:
    device: Device
    reason: str
    """The cause and the cure, for the log and the terminal."""


@dataclass(frozen=True, slots=True)
class DeviceReturned:
    device: Device


@dataclass(frozen=True, slots=True)
class DeviceFound:
    """A device that was not known to be fitted has been detected."""

    device: Device
    wired: bool = True
    """Whether it is wired in, and so will be there next time. A USB keyboard may not be."""


@dataclass(frozen=True, slots=True)
class CameraStarting:
    """Sent every second until the camera's first frame, so that waits for it do not time out."""


@dataclass(frozen=True, slots=True)
class JournalSetAside:
    """The journal was damaged, and has been written anew from what could be read."""

    kept_as: str
    whole: bool = False
    """Whether it is sure that no event was lost."""


@dataclass(frozen=True, slots=True)
class GamesAmended:
    """A game was struck out or a name changed. These replace the same `TableSetup` fields."""

    last_sheet: str | None
    last_names: Mapping[str, str]
    previous_sheet: str | None
    previous_names: Mapping[str, str]
    new_names: Mapping[str, Mapping[str, str]]
    spellings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Notice:
    """Words from outside the game, to be said in their turn."""

    text: str


@dataclass(frozen=True, slots=True)
class PhonesChanged:
    """The first phone that could answer a question has come, or the last has gone."""

    connected: bool


@dataclass(frozen=True, slots=True)
class Tick:
    """A part's deadline has come."""


DeviceNews = DeviceFailed | DeviceReturned
SwitchInput = ButtonDown | Pressed | HallsFelt | DeviceFound | DeviceNews
SpeechInput = SpeechBegan | SpeechEnded | DeviceNews
JournalInput = JournalSetAside | GamesAmended
Input = SwitchInput | SpeechInput | CameraStarting | JournalInput | Notice | PhonesChanged | Tick
