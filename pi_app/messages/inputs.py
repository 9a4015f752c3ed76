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
class RecentGame:
    sheet: str | None = None
    """Its scoresheet, or None if there is no such game or it is struck out."""
    new_names: Mapping[str, str] = field(default_factory=dict)
    """The present names of its players, by their folded names on the sheet."""


@dataclass(frozen=True, slots=True)
class RecentGames:
    """What the table remembers. It is sent again when a game is struck out or a name changes."""

    last: RecentGame = RecentGame()
    """The latest game, which is offered back if it is unfinished."""
    previous: RecentGame = RecentGame()
    """The game before that, into which an undo can go back."""
    headings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Recent games' headings, oldest first, each with its players' present names."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """By folded name, how to spell it for the voice."""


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
JournalInput = JournalSetAside | RecentGames
Input = SwitchInput | SpeechInput | CameraStarting | JournalInput | Notice | PhonesChanged | Tick
