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
    """The devices that might not be fitted. Each is relied on only once it has been found."""
    screen_only: bool = False
    """People answer on the page, so the buttons are not mentioned until one is pressed."""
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
    """The house rules as a scoresheet spells them, such as {"order": "each-round"}."""
    volume: float = 0.8
    """From 0 to 1."""
    manner: Manner = Manner.BRIEF
    """The manner at the start. A game asks its `Host` for the present one."""
    speed: float = 1.0
    """The speed of speech, where 1 is the voice's usual pace."""
    language: str = ENGLISH
    asks_language: bool = False
    """No language has been chosen, so a table that is not yet calibrated asks for one."""
    last_sheet: str | None = None
    """The latest game's scoresheet, unless that is struck out. It is offered back if unfinished."""
    last_names: Mapping[str, str] = field(default_factory=dict)
    """The present names of that sheet's players, by their folded names on the sheet."""
    seats: Mapping[str, float] = field(default_factory=dict)
    """The bearings at which its players last sat, in radians."""
    previous_sheet: str | None = None
    """The scoresheet of the game before that, into which an undo can go back."""
    previous_names: Mapping[str, str] = field(default_factory=dict)
    headings: tuple[str, ...] | None = ()
    """Earlier games' headings, oldest first, to name the marbles. With None, colours do."""
    new_names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each heading, its players' present names, as in `last_names`."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """By folded name, how to spell it for the voice."""
    games_played: int = 0
    """Prompts get shorter once several games have been played."""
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
    """The game is on recorded footage, so questions take their assumed answers at once.

    A question that later play can settle is left open.
    """

    def with_device_found(self, device: Device) -> Self:
        """Return the setup as it is once this device has been found."""
        screen_only = self.screen_only and device is not Device.BUTTONS
        return replace(self, unproven=self.unproven - {device}, screen_only=screen_only)
