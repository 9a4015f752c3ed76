"""What the arbiter gives the journal. A game is its scoresheet, so the journal knows no rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pi_app.messages.observations import Drop


@dataclass(frozen=True, slots=True)
class GameBegun:
    heading: str
    """The scoresheet's settings, a line each."""


@dataclass(frozen=True, slots=True)
class HeadingChanged:
    """A house rule was adopted in play: the latest game's heading is now this one."""

    heading: str


@dataclass(frozen=True, slots=True)
class Played:
    line: str
    """One event of the latest game's scoresheet, `undo` included."""


@dataclass(frozen=True, slots=True)
class Seated:
    """The people who now have these names have joined the latest game."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SheetRewritten:
    """The latest game's heading and lines are replaced, to give its players their new names."""

    names: Mapping[str, str]
    """Every player's new name, by the one that the scoresheet had."""
    heading: str
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class GameWithdrawn:
    """The latest game has been taken back whole, so the one before it is the latest again."""


@dataclass(frozen=True, slots=True)
class GameResumed:
    """An unfinished game is the latest again, and is played on."""

    number: int
    scoresheet: str
    new_names: Mapping[str, str] = field(default_factory=dict)
    """By their folded names on the scoresheet, what its players are called now."""


@dataclass(frozen=True, slots=True)
class GameStruck:
    """A game no longer counts in the history, or with `struck` false, counts again."""

    number: int
    struck: bool


@dataclass(frozen=True, slots=True)
class PlayerRenamed:
    identity: str
    new_name: str


@dataclass(frozen=True, slots=True)
class NameSpelled:
    """A person's name is spoken as it is spelled here, or with `spelling` empty, as it is shown."""

    identity: str
    spelling: str


@dataclass(frozen=True, slots=True)
class PlayersMerged:
    """One person's games count as another's, or with `into` None, as their own again."""

    identity: str
    into: str | None


@dataclass(frozen=True, slots=True)
class TimeTold:
    """A phone has told the time, which dates the games if the computer's clock is not set."""

    seconds: float
    """Since 1970."""


Amendment = GameResumed | GameStruck | PlayerRenamed | NameSpelled | PlayersMerged | TimeTold
"""A record about games that are in the journal already. It changes no scoresheet."""
Record = GameBegun | HeadingChanged | Played | Seated | SheetRewritten | GameWithdrawn | Amendment

PlayersVerdict = Drop | Literal["no drop", "unknown"]


@dataclass(frozen=True, slots=True)
class CallReviewed:
    """The players settled a doubtful call or corrected one, so its footage is worth keeping."""

    called_at: float
    """The time with which the arbiter was given the `DropCalled`."""
    candidates: tuple[Drop, ...]
    verdict: PlayersVerdict
