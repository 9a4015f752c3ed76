"""What is known of the table before anybody plays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self

from pi_app.language.catalogue import ENGLISH
from pi_app.messages.cues import Manner
from pi_app.messages.inputs import Device, RecentGames


class Controls(Enum):
    """What people answer with. Until a button is pressed, only `BUTTONS` mentions the buttons."""

    BUTTONS = auto()
    SCREEN = auto()
    """The page is on this computer's own screen."""
    PHONE = auto()
    """With no buttons there is no menu, so the table says the page's address and code unasked."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fittings:
    """What the table is fitted with, and what it has learned of its board."""

    devices: frozenset[Device] = frozenset(Device)
    """The devices that are meant to be there. One that is left out is never mentioned."""
    unproven: frozenset[Device] = frozenset()
    """The devices that might not be fitted. Each is relied on only once it has been found."""
    controls: Controls = Controls.BUTTONS
    hotspot: bool = False
    """The Pi can make a Wi-Fi network of its own, so the menu offers that."""
    numbering: str | None = None
    """"counterclockwise" or "clockwise". None if uncalibrated: the players are asked."""
    marbles: tuple[str, ...] = ()
    """The colours that the camera knows."""
    learns_marbles: bool = False
    """The camera learns any other marble that is set on a spool."""

    @property
    def tells_colours(self) -> bool:
        """Whether the camera, if it sees, can tell one marble from another."""
        return self.learns_marbles or bool(self.marbles)

    def with_device_found(self, device: Device) -> Self:
        controls = Controls.BUTTONS if device is Device.BUTTONS else self.controls
        return replace(self, unproven=self.unproven - {device}, controls=controls)


@dataclass(frozen=True, slots=True, kw_only=True)
class SpeechSetup:
    """How the table speaks at first, and what it need not say again. No game sees this."""

    volume: float = 0.8
    """From 0 to 1."""
    manner: Manner = Manner.BRIEF
    speed: float = 1.0
    """The speed of speech, where 1 is the voice's usual pace."""
    language: str = ENGLISH
    greeted: bool = False
    """The table has been greeted already, so there is no chime and no hello."""
    told_of: frozenset[Device] = frozenset()
    """Faults that the players have just heard of, and need not hear of again."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Presets:
    """What has been decided about the games beforehand, so that nobody is asked."""

    players: int | tuple[str, ...] | None = None
    """The number or names of the first game's players, who then need not join."""
    game: str | None = None
    """What the first scoresheet's `game` line would say."""
    target: int | None = None
    """The first round's target spool; every round's if `unattended`."""
    unattended: bool = False
    """The game is on recorded footage, so questions take their assumed answers at once.

    A question that later play can settle is left open.
    """
    games: tuple[str, ...] = ()
    """The games on offer besides the default one, by name."""
    house_rules: Mapping[str, str] = field(default_factory=dict)
    """The house rules as a scoresheet spells them, such as {"order": "each-round"}."""
    seed: int | None = None
    """The seed of the companion's dice. None draws a fresh seed for each game."""
    remembers_players: bool = True
    """A marble keeps the name of its last player. If not, players go by their colours."""


def no_files(name: str, most_bytes: int) -> None:
    return None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class TableSetup:
    """All that a game may know of the table. It is replaced whenever any of that changes."""

    fittings: Fittings = field(default_factory=Fittings)
    presets: Presets = field(default_factory=Presets)
    past: RecentGames = field(default_factory=RecentGames)
    games_played: int = 0
    """Prompts get shorter once several games have been played."""
    seats: Mapping[str, float] = field(default_factory=dict)
    """The bearings at which the latest game's players sat, in radians."""
    read_file: Callable[[str, int], bytes | None] = no_files
    """Reads up to so many bytes of a game's file, or None if it is missing. Raises `OSError`."""
