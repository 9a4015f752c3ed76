"""What the arbiter and the wizard ask of the speaker and the ring."""

from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum, auto

from pi_app.language.catalogue import ENGLISH
from pi_app.language.tags import Meaning

SLOWEST, FASTEST = 0.7, 1.5
"""The limits of speech speed, where 1 is the voice's usual pace. Beyond them words are lost."""


class Manner(StrEnum):
    """How much is said in play."""

    FULL = "full"
    BRIEF = "brief"
    """This is the only manner with remarks and playful wordings."""
    PLAIN = "plain"
    """Like `BRIEF`, but with no remarks or playful wordings."""
    CHIMES = "chimes"
    """Calls are left to the chimes and the ring. Questions, answers and faults are spoken."""


class Chime(Enum):
    WAKE = auto()
    GOOD = auto()
    BAD = auto()
    QUESTION = auto()
    FANFARE = auto()
    CALL = auto()
    """It stands for a call that is not spoken and has no chime of its own."""


class OccasionKind(StrEnum):
    FIVER = "fiver"
    SPILL = "spill"
    TARGET = "target"
    ROUND = "round"
    GAME = "game"


@dataclass(frozen=True, slots=True)
class Occasion:
    """An event in a player's game, for which a family may have its own sound."""

    kind: OccasionKind
    player: str


@dataclass(frozen=True, slots=True)
class Say:
    """Say a text after all that is queued. Voices cache it sentence by sentence."""

    say_id: int
    text: str
    chime: Chime | None = None
    is_prompt: bool = False
    """Whether the text asks for something. Other texts report what has happened."""
    language: str = ENGLISH
    spoken: str | None = None
    """The text with a stand-in for each name that a voice cannot say. None if it is the same."""
    on_screen: str | None = None
    """The text without its words about the buttons, or None if that is the same."""
    in_log: str | None = None
    """The text without any password or code, or None if that is the same."""
    occasions: tuple[Occasion, ...] = ()
    """The occasions whose sounds may replace the chime, with the greatest first."""
    meanings: tuple[Meaning, ...] = ()
    """The tagged parts of what is spoken. The simulated people go by these."""


@dataclass(frozen=True, slots=True)
class Hush:
    """Cut off what is being said, and all that is queued."""


@dataclass(frozen=True, slots=True)
class HoldTone:
    """Start or stop the tone that rises while a button is held."""

    sounding: bool


class Layer(IntEnum):
    """The ring's priority stack. BOARD and TURN show together; a higher layer hides the rest."""

    BOARD = auto()
    TURN = auto()
    EVENT = auto()
    QUESTION = auto()
    FAULT = auto()


class Pattern(Enum):
    STEADY = auto()
    BREATHE = auto()
    BLINK = auto()
    SWEEP = auto()
    """The places light up one after another, and stay lit."""
    CHASE = auto()
    """One light runs through the places, again and again."""


@dataclass(frozen=True, slots=True)
class Mark:
    places: tuple[int, ...]
    """Steps counterclockwise from spool 12, which is both 0 and 12."""
    colour: str
    """A marble's colour name."""
    pattern: Pattern = Pattern.STEADY


@dataclass(frozen=True, slots=True)
class Light:
    """Replace a layer's marks. An empty tuple clears the layer."""

    layer: Layer
    marks: tuple[Mark, ...]
    seconds: float | None = None
    """How long until it clears itself; None for never."""


@dataclass(frozen=True, slots=True)
class CalmRing:
    """Turn on or off a dim and steady ring, whose light does not disturb the camera."""

    calm: bool


@dataclass(frozen=True, slots=True)
class OrientRing:
    """How the ring lies on the board."""

    twelve: float
    """The pixel, maybe between two, that points at spool 12."""
    clockwise: bool
    """Which way its pixels are counted."""


SoundCue = Say | Hush | HoldTone
RingCue = Light | CalmRing | OrientRing
Cue = SoundCue | RingCue
