"""What is known of the table before anybody plays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from pi_app.language.catalogue import ENGLISH
from pi_app.messages.cues import Manner
from pi_app.messages.inputs import Device


def no_files(name: str, most_bytes: int) -> None:
    return None


@dataclass(frozen=True, slots=True, kw_only=True)
class TableSetup:
    devices: frozenset[Device] = frozenset(Device)
    """The devices that are meant to be there. One that is left out is never mentioned."""
    unproven: frozenset[Device] = frozenset()
    """Those that may never have been fitted. Until one is found, it is not counted on."""
    screen_only: bool = False
    """People answer on the page. Until a button is pressed, none is spoken of."""
    invites_phone: bool = False
    """With no buttons there is no menu, so the table says the page's address and code unasked."""
    hotspot: bool = False
    """The Pi can make a Wi-Fi network of its own, so the menu offers that."""
    numbering: str | None = None
    """"counterclockwise" or "clockwise". None if uncalibrated: the players are asked."""
    marbles: tuple[str, ...] = ()
    """The colours that the camera knows."""
    learns_marbles: bool = False
    """The camera learns any other marble that is set on a spool."""
    house_rules: Mapping[str, str] = field(default_factory=dict)
    """As a scoresheet spells them: {"order": "each-round"}."""
    volume: float = 0.8
    """From 0 to 1."""
    manner: Manner = Manner.BRIEF
    """As it is at the start. A game asks its `Host` for the present one."""
    speed: float = 1.0
    """Of speech, where 1 is the voice's usual pace."""
    language: str = ENGLISH
    asks_language: bool = False
    """Nobody has chosen one, so a table that has no board yet asks."""
    last_sheet: str | None = None
    """The latest game's scoresheet, unless that is struck out. It is offered back if unfinished."""
    last_names: Mapping[str, str] = field(default_factory=dict)
    """By their folded names on that sheet, the names that its players have been given since."""
    seats: Mapping[str, float] = field(default_factory=dict)
    """The bearings at which its players last sat, in radians."""
    previous_sheet: str | None = None
    """The scoresheet of the game before that, into which an undo can go back."""
    previous_names: Mapping[str, str] = field(default_factory=dict)
    headings: tuple[str, ...] | None = ()
    """Those of earlier games, oldest first, which name the marbles. None keeps to the colours."""
    new_names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By heading, the like of `last_names`."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """By folded name, how to spell it for the voice."""
    games_played: int = 0
    """Old hands get shorter prompts."""
    games: tuple[str, ...] = ()
    """The games on offer besides the default one, by name."""
    read_file: Callable[[str, int], bytes | None] = no_files
    """Reads up to so many bytes of a game's file, or None if it is missing. Raises `OSError`."""
    seed: int | None = None
    """The seed of the companion's dice. None draws a fresh seed for each game."""
    greeted: bool = False
    """The table has been greeted already, so there is no chime and no hello."""
    told_of: frozenset[Device] = frozenset()
    """Faults that the players have just heard of, and need not hear of again."""

    players: int | tuple[str, ...] | None = None
    """The number or names of the first game's players, who then need not join."""
    game: str | None = None
    """What a scoresheet's `game` line would say, instead of asking."""
    target: int | None = None
    """The first round's target spool; every round's if `unattended`."""
    unattended: bool = False
    """Recorded footage: a question that play cannot settle takes its assumed answer at once."""

    def with_device_found(self, device: Device) -> Self:
        """Return the setup as it is once this device has been found."""
        screen_only = self.screen_only and device is not Device.BUTTONS
        return replace(self, unproven=self.unproven - {device}, screen_only=screen_only)
