"""The messages that report a request's result, or its refusal."""

from collections.abc import Mapping
from dataclasses import dataclass

from pi_app.language.text import _
from pi_app.messages.cues import Manner
from pi_app.messages.requests import Tap

STALE = _("the table has moved on: look again")


@dataclass(frozen=True, slots=True)
class Refused:
    """A request was refused, and nothing has changed."""

    why: str
    ticket: int | None = None
    """The ticket of the `Tap` that asked, if one did. The loop fills it in."""


@dataclass(frozen=True, slots=True)
class TapGranted:
    """A tap was accepted. This is sent after all the other messages that the tap caused."""

    tap: Tap


@dataclass(frozen=True, slots=True)
class VolumeChanged:
    level: float


@dataclass(frozen=True, slots=True)
class BrightnessChanged:
    level: float


@dataclass(frozen=True, slots=True)
class MannerChanged:
    manner: Manner


@dataclass(frozen=True, slots=True)
class SpeedChanged:
    speed: float


@dataclass(frozen=True, slots=True)
class LanguageChanged:
    code: str


@dataclass(frozen=True, slots=True)
class OfferChanged:
    name: str
    offered: bool


@dataclass(frozen=True, slots=True)
class SettingsFault:
    """A setting in the file could not be applied, or a changed setting could not be saved."""

    name: str
    """The setting, such as "sound.volume", or else the file."""
    summary: str
    """What it means for the players."""
    reason: str
    """The cause and the cure, for whoever edits the file."""


@dataclass(frozen=True, slots=True)
class SettingSaved:
    """This ends the `SettingsFault` of that name, if there is one."""

    name: str


@dataclass(frozen=True, slots=True)
class SeatsLearned:
    """A player's seat has been found, or has moved."""

    sides: Mapping[str, float]
    """By player, the bearing from which their arm comes, as in `DropCalled`."""


@dataclass(frozen=True, slots=True)
class PhoneInvited:
    """The players are to hear the page's address and code, which the page posts as a `Notice`."""


@dataclass(frozen=True, slots=True)
class NetworkChosen:
    """The players want the Pi's own Wi-Fi network, or else the usual one."""

    own: bool


@dataclass(frozen=True, slots=True)
class WizardFinished:
    """The wizard has nothing more to ask."""


@dataclass(frozen=True, slots=True)
class Finished:
    """The program ends once all has been said."""


Outcome = (
    Refused
    | TapGranted
    | VolumeChanged
    | BrightnessChanged
    | MannerChanged
    | SpeedChanged
    | LanguageChanged
    | OfferChanged
    | SettingsFault
    | SettingSaved
    | SeatsLearned
    | PhoneInvited
    | NetworkChosen
    | WizardFinished
    | Finished
)
