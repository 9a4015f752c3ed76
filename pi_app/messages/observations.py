"""What the camera and the halls report of the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

Drop = int | Literal["spill", "sloppy"]
"""How a drop ends: a number from 1 to 12, off the disk, or on no number."""


@dataclass(frozen=True, slots=True)
class DropBegun:
    """A new bead is on the turning disk. `DropCalled` or `DropVoid` always follows."""


@dataclass(frozen=True, slots=True)
class DropVoid:
    """What looked like the start of a drop turned out not to be one."""


@dataclass(frozen=True, slots=True)
class DropCalled:
    candidates: tuple[Drop, ...]
    """Likeliest first. Empty if the bead stayed hidden."""
    sure: bool
    """If the call is not sure, the players must be asked."""
    revises: bool = False
    """The bead last called has since moved by itself."""
    side: float | None = None
    """The bearing from which the thrower's arm came, or None if vision could not tell.

    It is in radians about the disk's centre, clockwise in the kit's pictures from their right.
    """
    sleeve: tuple[float, ...] | None = None
    """The colours of the thrower's arm, or None if vision could not tell.

    Three numbers are for the skin. Three more follow only if a sleeve came into the picture.
    They are scaled so that one person's drops scatter by about 1 in each number.
    """

    def __str__(self) -> str:
        guesses = " or ".join(map(str, self.candidates)) or "hidden"
        call = str(self.candidates[0]) if self.sure else f"unsure ({guesses})"
        return f"{call}, after all" if self.revises else call


class Advice(Enum):
    SPIN_FIRST = auto()
    BEAD_HIDDEN = auto()
    TOO_DARK = auto()
    LENS_COVERED = auto()
    MOVED_TOO_FAR = auto()
    DISK_UNREADABLE = auto()
    SEEING_AGAIN = auto()
    BOARD_FOUND = auto()
    SPOOLS_UNSEEN = auto()
    SHOW_TWELVE = auto()
    TWELVE_FOUND = auto()
    NEW_BEAD = auto()


BLINDING = frozenset(
    {Advice.TOO_DARK, Advice.LENS_COVERED, Advice.MOVED_TOO_FAR, Advice.DISK_UNREADABLE}
)
"""After one of these, nothing is called until SEEING_AGAIN."""


@dataclass(frozen=True, slots=True)
class Advised:
    advice: Advice


@dataclass(frozen=True, slots=True)
class HandsMoved:
    """A hand came over the board, or the last one left."""

    over_board: bool


@dataclass(frozen=True, slots=True)
class LightDrifted:
    """The table is still, but too bright or too dark, so the camera should meter again."""


@dataclass(frozen=True, slots=True)
class MarblesSeen:
    """The camera's view of the spools, sent when it has changed and held still."""

    colours: Mapping[int, str]
    """By spool. A hidden spool keeps what was last seen on it."""
    hidden: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class MarbleLearned:
    """The camera has met a new marble, and knows it by this colour from now on."""

    colour: str


@dataclass(frozen=True, slots=True)
class LookalikeSeen:
    """Two marbles are on the spools that the camera cannot tell apart."""

    colour: str


@dataclass(frozen=True, slots=True)
class MarblesSettled:
    """Where the marbles are, by the halls and the camera together. The arbiter goes by this."""

    colours: Mapping[int, str | None]
    """By occupied spool; None if nothing can tell whose marble it is."""


@dataclass(frozen=True, slots=True)
class ClipEnded:
    """A video file has ended. The next, if there is one, may show other people at another time."""


Observation = (
    DropBegun
    | DropVoid
    | DropCalled
    | Advised
    | HandsMoved
    | LightDrifted
    | MarblesSeen
    | MarbleLearned
    | LookalikeSeen
)
"""All that the camera's watcher sends."""
