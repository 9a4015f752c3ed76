"""The tasks that the wizard gives the camera's process, and their results."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from calibration.layout import Numbering
from firmware.camera import Optics
from pi_app.messages.observations import Drop


@dataclass(frozen=True, slots=True)
class CheckBoard:
    """Report whether the board is where it was learned, again and again until it is."""

    unfinished: bool = False
    """Compare with the wizard's unfinished kit instead of the profile."""


@dataclass(frozen=True, slots=True)
class Focus:
    """Find focus and exposure, again and again until the picture is good."""

    afresh: bool = False
    """Wait until somebody has moved something before starting."""


@dataclass(frozen=True, slots=True)
class FilmSpin:
    pass


@dataclass(frozen=True, slots=True)
class ShowBead:
    number: int
    unlike: tuple[int, ...]
    """The numbers on which it has been shown already."""
    afresh: bool = False


@dataclass(frozen=True, slots=True)
class ShowSpool:
    spool: int
    afresh: bool = False


@dataclass(frozen=True, slots=True)
class ReadDirection:
    """Report which way the spools' numbers run in the picture, by the first two shown."""


@dataclass(frozen=True, slots=True)
class ShowMarble:
    """Take the picture of a marble on spool 12."""

    unlike: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NameMarble:
    """Keep the marble that was last shown under this colour's name."""

    colour: str
    unlike: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FitPictures:
    """Fit these pictures, and so check them against one another."""

    topic: Literal["bead", "spools"]


@dataclass(frozen=True, slots=True)
class TryOut:
    """Draft a profile from all that was learned, and use it to call trial drops."""

    marbles: tuple[str, ...]
    numbering: Numbering


Task = (
    CheckBoard
    | Focus
    | FilmSpin
    | ShowBead
    | ShowSpool
    | ReadDirection
    | ShowMarble
    | NameMarble
    | FitPictures
    | TryOut
)


class Fault(Enum):
    DARK = auto()
    BLUR = auto()
    GLARE = auto()
    NO_DISK = auto()
    TOO_NEAR = auto()
    TOO_FAR = auto()
    CUT_OFF = auto()
    CUT_OFF_NEAR = auto()
    """Near, far, left and right are as seen by whoever spun the disk."""
    CUT_OFF_FAR = auto()
    CUT_OFF_LEFT = auto()
    CUT_OFF_RIGHT = auto()
    SHORT_SPIN = auto()
    UNCLEAR_DISK = auto()
    MOVED = auto()
    OTHER_CAMERA = auto()
    HIDDEN = auto()
    NO_BEAD = auto()
    BEAD_NOT_MOVED = auto()
    WRONG_POCKET = auto()
    BEAD_IN_SPIN = auto()
    SMALL_BEAD = auto()
    NO_MARBLE = auto()
    SKIPPED_SPOOL = auto()
    WRONG_SPOOL = auto()
    WRONG_WAY = auto()
    UNSEEN_SPOOL = auto()
    SPOOL_OUT_OF_VIEW = auto()
    ALIKE = auto()
    CANNOT_SAVE = auto()


@dataclass(frozen=True, slots=True)
class Mistake:
    fault: Fault
    about: int | str = ""
    """The number, spool or marble that it concerns; for CANNOT_SAVE, the reason."""
    redo: str | None = None
    """An earlier part of the kit that has to be made again."""
    bearable: bool = False
    """The task was done all the same, and the players may choose to go on."""


@dataclass(frozen=True, slots=True)
class TaskDone:
    pass


@dataclass(frozen=True, slots=True)
class Focused:
    optics: Optics | None
    fault: Fault | None


@dataclass(frozen=True, slots=True)
class DiskTurning:
    pass


@dataclass(frozen=True, slots=True)
class DiskStopped:
    """The spin is filmed, and is now being studied."""


@dataclass(frozen=True, slots=True)
class DirectionSeen:
    numbering: Numbering


@dataclass(frozen=True, slots=True)
class MarbleShown:
    colours: tuple[str, ...]
    """Every name that it could be given, likeliest first."""


@dataclass(frozen=True, slots=True)
class TrialCalled:
    drop: Drop | None
    """None if the call was too unsure to make without asking."""


TaskResult = (
    Mistake
    | TaskDone
    | Focused
    | DiskTurning
    | DiskStopped
    | DirectionSeen
    | MarbleShown
    | TrialCalled
)


@dataclass(frozen=True, slots=True)
class TaskReport:
    task_order: int
    result: TaskResult
