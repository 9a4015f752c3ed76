"""The game's data types: its terms, its events, its state and the outcomes of events.

A player is a seat: an index into `State.names`, which changes when somebody joins or leaves.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pi_app.messages.observations import Drop

BEASTS = 12
SPOOLS = 12
FIVER = 5
PLAYER_COUNTS = (1, 2, 3, 4, 6)
"""How many can begin a game. Five play when four begin and one joins."""
FULL_TABLE = 6
SHORT_GAME_ROUNDS = 8
TIME = "Time"
TIME_SEAT = 1


@dataclass(frozen=True, slots=True)
class Terms:
    """All that is agreed before the first event."""

    players: tuple[str, ...]
    endgame: bool = False
    """Whether this is Game 2."""
    clockwise: bool = False
    order_each_round: bool = False
    broke_plays_on: bool = False
    rounds: int | None = None
    """After this many rounds the largest herd wins. None plays to the last beast."""

    @property
    def solo(self) -> bool:
        return len(self.players) == 1

    @property
    def seats(self) -> tuple[str, ...]:
        """The seats with which the game begins."""
        return (*self.players, TIME) if self.solo else self.players

    def is_time(self, seat: int | None) -> bool:
        return self.solo and seat == TIME_SEAT

    def steps_to(self, spool: int) -> int:
        return SPOOLS - spool if self.clockwise and spool != SPOOLS else spool

    def spool_at(self, steps: int) -> int:
        """Return the spool that is so many steps from the start."""
        return self.steps_to(steps)


class Phase(StrEnum):
    TARGET = "target"
    ORDER = "order"
    TURN = "turn"
    TOSS = "toss"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Target:
    spool: int


@dataclass(frozen=True, slots=True)
class Dropped:
    seat: int
    drop: Drop
    noted: bool = True
    """False for an overshoot whose number nobody gave: `drop` is then the least it could be."""


@dataclass(frozen=True, slots=True)
class Stood:
    seat: int


@dataclass(frozen=True, slots=True)
class Tired:
    pass


class Toss(StrEnum):
    WON = "won"
    LOST = "lost"
    DECLINED = "declined"


@dataclass(frozen=True, slots=True)
class Joins:
    name: str


@dataclass(frozen=True, slots=True)
class Leaves:
    name: str


Event = Target | Dropped | Stood | Tired | Toss | Joins | Leaves


class Draw(NamedTuple):
    """An order of play that is being drawn."""

    settled: tuple[int, ...]
    """Those whose places are known, from the first."""
    groups: tuple[tuple[int, ...], ...]
    """The rest, lowest first. The first group is dropping."""
    numbers: tuple[int, ...] = ()
    """The numbers that the first group has dropped so far."""


class State(NamedTuple):
    phase: Phase
    names: tuple[str, ...]
    herds: tuple[int, ...]
    to_play: int | None = None
    winner: int | None = None
    order: tuple[int, ...] = ()
    """The order of play, once drawn. It may hold players who are sitting out."""
    rounds_ended: int = 0
    """How many rounds have ended since the game began, or since the latest lost toss."""

    # The round, in phases ORDER and TURN.
    target: int = 0
    """The target, in steps from the start."""
    playing: tuple[int, ...] = ()
    draw: Draw | None = None
    steps: tuple[int | None, ...] = ()
    """Each seat's steps from the start, or None for a marble that is off the board."""
    numbered: frozenset[int] = frozenset()
    """Those who have dropped a number."""
    fumbled: frozenset[int] = frozenset()
    """Those whose latest turn was a spill or a sloppy-drop."""
    standing: frozenset[int] = frozenset()
    """Those who have stood since the last drop."""

    @property
    def left(self) -> dict[int, int]:
        """Return the steps of each player who is still in."""
        return {seat: steps for seat, steps in enumerate(self.steps) if steps is not None}


@dataclass(frozen=True, slots=True)
class RoundOpened:
    spool: int
    steps: int
    sitting_out: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Drew:
    """A drop for the order of play."""

    seat: int
    drop: Drop


@dataclass(frozen=True, slots=True)
class DrawTied:
    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class OrderDrawn:
    order: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Moved:
    seat: int
    start: int
    end: int
    to_go: int
    displaced: int | None
    """Whoever was at `end`, and goes back to `start`."""


@dataclass(frozen=True, slots=True)
class WentOut:
    seat: int
    number: int | None


@dataclass(frozen=True, slots=True)
class TurnLost:
    seat: int
    drop: Drop


@dataclass(frozen=True, slots=True)
class RoundEnded:
    winner: int | None
    payers: tuple[int, ...] = ()
    by_standing: bool = False


@dataclass(frozen=True, slots=True)
class PlayStopped:
    """The players were tired."""

    round_void: bool


@dataclass(frozen=True, slots=True)
class GameDecided:
    """The game has its result. In Game 2 the winner has still to face the Endgame."""

    winner: int | None
    beasts: int


@dataclass(frozen=True, slots=True)
class Tossed:
    seat: int
    toss: Toss
    herds: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Joined:
    name: str
    given: tuple[int, ...]
    """How many beasts each of the other seats gives."""


@dataclass(frozen=True, slots=True)
class Departed:
    name: str
    dealt: tuple[int, ...]
    """How many beasts each remaining seat gets."""
    round_void: bool


Outcome = (
    RoundOpened
    | Drew
    | DrawTied
    | OrderDrawn
    | Moved
    | WentOut
    | TurnLost
    | Stood
    | RoundEnded
    | PlayStopped
    | GameDecided
    | Tossed
    | Joined
    | Departed
)
