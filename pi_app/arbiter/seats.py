"""Learns each player's seat and sleeve from their drops, and how often they stand untold."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import fmean

SPREAD = math.radians(17)
"""How far the side of a drop strays from its player's seat."""
SAME_PERSON = 2.3
"""In spreads. Two sides or sleeves that are further apart than this are not averaged."""
SIDE_MATCH = math.sqrt(math.tau) / SPREAD
"""How many times likelier a side is at a player's seat than it would be by chance."""
SLEEVE_MATCH = 6.0
"""The same for a sleeve. A family wears about so many colours that can be told apart."""
MISMATCH = 0.03
"""The same for a side or sleeve that is nothing like theirs: people lean, and take coats off."""
WRONG_ARM = 0.02
"""The share of drops in which vision follows somebody else's arm."""
LOOK_ALIKE = 8.0
"""An arm that fits a known player by this much is only half as likely to be a stranger's."""
CHANGED = 0.3
"""How likely one odd side or sleeve is to be a new seat or coat, and not a wrong arm."""
DROPS_KEPT = 6
"""A seat or sleeve is the mean of so many drops at most, so that it follows a shifted chair."""
MOVED = math.radians(12)
"""A seat that has shifted by less than this is not worth saving again."""
TURNS_KEPT = 200
"""About a game's worth, over which the table's habit of standing is judged."""
FIRST_GUESS_WEIGHT = 6
"""The game's guess of how often people stand counts as so many turns at this table."""
MOST_HABIT = 0.88
"""However often people stand, the position alone is never enough to be sure that they have."""

_Point = tuple[float, ...]
"""A side or a sleeve, scaled so that one person's drops scatter by about 1 in each number."""


@dataclass(frozen=True, slots=True)
class Arm:
    """What the camera saw of whoever threw. See `DropCalled`."""

    side: float | None = None
    sleeve: tuple[float, ...] | None = None

    @property
    def direction(self) -> _Point | None:
        side = self.side
        return None if side is None else (math.cos(side) / SPREAD, math.sin(side) / SPREAD)


@dataclass(frozen=True, slots=True)
class KnownArms:
    """Each player's latest sides and sleeves, the newest first."""

    sides: Mapping[str, tuple[_Point, ...]] = field(default_factory=dict)
    sleeves: Mapping[str, tuple[_Point, ...]] = field(default_factory=dict)

    def with_drop(self, player: str, arm: Arm) -> "KnownArms":
        return KnownArms(
            _with_sample(self.sides, player, arm.direction),
            _with_sample(self.sleeves, player, arm.sleeve),
        )

    def knows(self, player: str) -> bool:
        return player in self.sides or player in self.sleeves

    def fits(self, arm: Arm, players: Iterable[str]) -> dict[str, float]:
        """Return, by player, how many times likelier this arm is if they threw than by chance."""
        direction = arm.direction
        own = {
            player: _likeness(self.sides.get(player), direction, SIDE_MATCH)
            * _likeness(self.sleeves.get(player), arm.sleeve, SLEEVE_MATCH)
            for player in players
        }
        unlike_others = 1 / (
            1 + max((own[p] for p in own if self.knows(p)), default=0) / LOOK_ALIKE
        )
        own = {player: fit if self.knows(player) else unlike_others for player, fit in own.items()}
        total, others = sum(own.values()), max(len(own) - 1, 1)
        return {
            player: (1 - WRONG_ARM) * fit + WRONG_ARM * max((total - fit) / others, 1.0)
            for player, fit in own.items()
        }

    def seats(self) -> dict[str, float]:
        """Return the bearing at which each player most likely sits, in radians."""
        means = {player: max(_clusters(sides))[2] for player, sides in self.sides.items()}
        return {player: math.atan2(y, x) for player, (x, y) in means.items()}


@dataclass(frozen=True, slots=True)
class SeenTurn:
    """A drop that the camera called, or a stand that came to light by one."""

    index: int
    """Its place in the scoresheet."""
    player: str
    arm: Arm
    stand_chance: float = 0.0
    """The game's guess of how often people stand in that position."""
    stood: bool = False


class Seats:
    """The turns that the camera has seen at this table. Undone turns are forgotten."""

    def __init__(self, sides: Mapping[str, float] | None = None) -> None:
        """`sides` are the players' seats as they were before a restart."""
        known = (SeenTurn(-1, player, Arm(side)) for player, side in (sides or {}).items())
        self._turns = deque(known, maxlen=TURNS_KEPT)

    def for_next_game(self) -> "Seats":
        """Return a copy whose turns no undo can reach."""
        seats = Seats()
        seats._turns += (replace(turn, index=-1) for turn in self._turns)
        return seats

    def learn(self, turn: SeenTurn) -> None:
        self._turns.append(turn)

    def forget(self, first: int) -> None:
        """Unlearn the turns from this index on."""
        while self._turns and self._turns[-1].index >= first:
            self._turns.pop()

    def arms(self) -> KnownArms:
        arms = KnownArms()
        for turn in self._turns:
            arms = arms.with_drop(turn.player, turn.arm)
        return arms

    def habits(self) -> dict[float, float]:
        """Return how often a drop has followed an untold stand, by the game's guess of it."""
        stood: dict[float, list[bool]] = {}
        for turn in self._turns:
            stood.setdefault(turn.stand_chance, []).append(turn.stood)
        return {
            guess: min(
                (sum(turns) + guess * FIRST_GUESS_WEIGHT) / (len(turns) + FIRST_GUESS_WEIGHT),
                MOST_HABIT,
            )
            for guess, turns in stood.items()
        }


def have_moved(before: Mapping[str, float], now: Mapping[str, float]) -> bool:
    """Return whether any of these seats is new, or is no longer where it was."""
    return any(
        player not in before or abs(math.remainder(side - before[player], math.tau)) > MOVED
        for player, side in now.items()
    )


def _with_sample(
    known: Mapping[str, tuple[_Point, ...]], player: str, sample: _Point | None
) -> Mapping[str, tuple[_Point, ...]]:
    if not sample:
        return known
    return {**known, player: (sample, *known.get(player, ()))[:DROPS_KEPT]}


@lru_cache(maxsize=256)
def _likeness(samples: tuple[_Point, ...] | None, point: _Point | None, match: float) -> float:
    """Return how many times likelier a point is from the person of these samples than by chance."""
    if not (samples and point):
        return 1.0
    likeness = MISMATCH
    for share, count, mean in _clusters(samples):
        likeness += share * match * math.exp(-_misfit(point, mean, 1 + 1 / count) / 2)
    return likeness


def _misfit(one: _Point, other: _Point, variance: float = 1.0) -> float:
    """Return the squared distance in spreads, over the numbers that both points have.

    Each number beyond the first two adds about 1 by chance alone, which is taken off.
    """
    squares = [(a - b) ** 2 / variance for a, b in zip(one, other, strict=False)]
    return max(sum(squares) - max(len(squares) - 2, 0), 0.0)


def _clusters(samples: tuple[_Point, ...]) -> list[tuple[float, int, _Point]]:
    """Return the chance, the size and the mean of each group that the next sample may fall in.

    A sample that neither of the two before it bears out is a change or a wrong arm. Until the
    next drop tells which, both are allowed for.
    """
    near = [sample for sample in samples if _misfit(sample, samples[0], 2.0) < SAME_PERSON**2]
    places = range(max(map(len, near)))
    mean = tuple(fmean(sample[at] for sample in near if at < len(sample)) for at in places)
    if len(samples) == 1 or any(sample in near for sample in samples[1:3]):
        return [(1.0, len(near), mean)]
    earlier = _clusters(samples[1:])
    return [(CHANGED, len(near), mean), *((s * (1 - CHANGED), n, at) for s, n, at in earlier)]
