"""All that a screen shows of the table, whatever the game."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pi_app.language.catalogue import ENGLISH
from pi_app.messages.observations import Drop


@dataclass(frozen=True, slots=True)
class SeatView:
    name: str
    colour: str
    """A marble's colour name."""
    place: int | None = None
    """Steps gone counterclockwise: 0 is beside spool 12, 12 is on it. None if off the board."""
    holding: str = ""
    """What the player has, in words: "6 beasts"."""
    note: str = ""
    """A few words on how they stand: "2 to go", "out"."""
    to_play: bool = False


@dataclass(frozen=True, slots=True)
class EventButton:
    """An event that may be played now, as a button."""

    label: str
    line: str
    group: str = ""
    """The heading under which it is listed with similar buttons."""
    confirm: str = ""
    """The question to ask first, if the event would throw something away."""
    name: str = ""
    """The newcomer's name with which the line begins. A screen lets them give another."""


@dataclass(frozen=True, slots=True)
class GameView:
    title: str
    seats: tuple[SeatView, ...] = ()
    spools: tuple[int, ...] = ()
    """The spools' numbers at places 1 to 12. Empty if the game is not played on them."""
    target: int | None = None
    """The target's place, in steps counterclockwise from spool 12."""
    last_event: str = ""
    state: Mapping[str, object] = field(default_factory=dict)
    """As `arbitrate --json` gives it. Empty until the game has begun."""
    played: bool = False
    """Whether anybody has dropped or rolled. Until then the history does not list the game."""
    drawing: str = ""
    """The name of the page's module that draws it. Without one, the seats are listed."""
    details: Mapping[str, object] = field(default_factory=dict)
    """Whatever else that module needs, as JSON can hold it."""
    offers: tuple[EventButton, ...] = ()
    seating: tuple[EventButton, ...] = ()
    """Who may join or leave now."""
    has_marbles: bool = False
    """Whether the seats' colours are those of marbles, by which the voice can name the players."""


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    label: str
    values: tuple[tuple[str, str], ...]
    """Pairs of a value and its label."""
    default: str
    unless: str = ""
    """The key of another option. While that one has a value, this one is not asked."""


@dataclass(frozen=True, slots=True)
class SeatChoice:
    name: str
    colour: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Form:
    """What a screen asks before it begins a game."""

    name: str
    """The game's name in the registry."""
    title: str
    rules: str
    """The name of its page of rules."""
    seat_counts: tuple[int, ...] = ()
    """How many may be named. Empty if nobody is."""
    seat_names: tuple[str, ...] = ()
    """What each seat is called, where seats differ."""
    colours: tuple[str, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    """By colour, the name that each marble was last given."""
    seats: tuple[SeatChoice, ...] = ()
    """Who is seated to begin with. A colour may be empty, and so may a role's name."""
    options: tuple[Option, ...] = ()
    note: str = ""
    """What people should know before they switch it on."""
    offered: bool | None = None
    """Whether it is switched on. None for the game that always is."""
    played_last: bool = False


@dataclass(frozen=True, slots=True)
class CallView:
    """The drop that `CorrectCall` would change."""

    spoken: str
    """As in "Red's seven". Empty while it is in doubt."""
    drop: Drop | None
    """None while it is in doubt."""
    candidates: tuple[Drop, ...]
    """The camera's guesses, likeliest first."""
    filmed: bool
    """Whether it is the camera's latest call, so that there is a picture of it."""


@dataclass(frozen=True, slots=True)
class RecentDrop:
    """A drop that `MendDrop` can change."""

    index: int
    spoken: str
    """As in "Red's seven"."""
    drop: Drop


@dataclass(frozen=True, slots=True)
class WizardStep:
    """One line of the wizard's checklist."""

    label: str
    done: bool
    picture: str = ""
    """The part of the kit that shows it."""


@dataclass(frozen=True, slots=True)
class Question:
    """The prompt as a screen shows it."""

    text: str = ""
    choices: tuple[str, ...] = ()
    """The labels that `Choose` takes, the likeliest first."""


@dataclass(frozen=True, slots=True)
class View:
    """Sent whenever any of it changes."""

    game: GameView
    prompt: str
    """What the table is waiting for, as it is spoken."""
    faults: tuple[str, ...] = ()
    revision: int = 0
    """Rises with every record."""
    awaits_buttons: bool = False
    """Whether the game waits for a press of a button, and not for a drop."""
    call: CallView | None = None
    recent: tuple[RecentDrop, ...] = ()
    """The latest comes first."""
    undo: str = ""
    """What `TakeBack` would take back, as it is spoken."""
    unfinished: bool = False
    """Whether another game would leave this one unfinished, so that a screen asks first."""
    forms: tuple[Form, ...] = ()
    steps: tuple[WizardStep, ...] = ()
    question: Question = Question()
    menu: tuple[str, ...] = ()
    """The labels of the menu's items, which `Choose` also takes."""
    language: str = ENGLISH
    """The language of its words. Names and colours are as the scoresheet has them."""
