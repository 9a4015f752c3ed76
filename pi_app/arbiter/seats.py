"""Learns each player's seat and sleeve, and how often players stand without saying so."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, lru_cache
from statistics import fmean

SPREAD = math.radians(17)
"""How far the side of a drop strays from its player's seat."""
SAME_PERSON = 3.5
"""Two sides or colours that differ by more than this many spreads are not averaged."""
WRONG_ARM = 0.01
"""The share of drops in which vision follows somebody else's arm."""
LOOK_ALIKE = 12.0
"""An arm that fits a known player this many times better than chance is probably theirs."""
CHANGED = 0.3
"""How likely one odd side or sleeve is to be a new seat or coat, and not a wrong arm."""
DROPS_KEPT = 6
"""A seat or sleeve is the mean of so many drops at most, so that it follows a shifted chair."""
MOVED = math.radians(12)
"""A seat that has shifted by less than this is not worth saving again."""
TURNS_KEPT = 200
"""The table's habit of standing is judged over this many turns, or about one game."""
FIRST_GUESS_WEIGHT = 6
"""The game's guess of how often people stand counts as so many turns at this table."""
MOST_HABIT = 0.88
"""The cap on the learned chance of a stand, so that the position alone never makes it sure."""

_Point = tuple[float, ...]
"""A side or a colour, scaled so that one person's drops scatter by about 1 in each number."""


class Trait(Enum):
    """What tells one person's arm from another's.

    `match` is how many times likelier an exact match is from the thrower than from a stranger.
    `mismatch` is the same for no likeness at all, which happens when people lean or change coats.
    """

    SIDE = math.sqrt(math.tau) / SPREAD, 0.03
    SKIN = 4.0, 0.1
    SLEEVE = 25.0, 0.05

    def __init__(self, match: float, mismatch: float) -> None:
        self.match, self.mismatch = match, mismatch


@dataclass(frozen=True)
class Arm:
    """What the camera saw of whoever threw. See `DropCalled`."""

    side: float | None = None
    sleeve: tuple[float, ...] | None = None

    @cached_property
    def traits(self) -> dict[Trait, _Point]:
        side, colours = self.side, self.sleeve or ()
        direction = () if side is None else (math.cos(side) / SPREAD, math.sin(side) / SPREAD)
        seen = {Trait.SIDE: direction, Trait.SKIN: colours[:3], Trait.SLEEVE: colours[3:]}
        return {trait: point for trait, point in seen.items() if point}


@dataclass(frozen=True, slots=True)
class KnownArms:
    samples: Mapping[str, Mapping[Trait, tuple[_Point, ...]]] = field(default_factory=dict)
    """By player, what their latest drops showed of each trait, the newest first."""

    def with_drop(self, player: str, arm: Arm) -> "KnownArms":
        """Learn from a player's drop, unless its colours show that vision followed another arm."""
        if arm.sleeve and self.knows(player):
            own = self._own_fits(arm, self.samples)
            if own[player] < 1 and max(own.values()) > LOOK_ALIKE:
                return self
        known = self.samples.get(player, {})
        seen = {t: (point, *known.get(t, ()))[:DROPS_KEPT] for t, point in arm.traits.items()}
        return KnownArms({**self.samples, player: {**known, **seen}}) if seen else self

    def knows(self, player: str) -> bool:
        return player in self.samples

    def fits(self, arm: Arm, players: Iterable[str]) -> dict[str, float]:
        """Return, by player, how many times likelier this arm is if they threw than by chance."""
        own = self._own_fits(arm, players)
        unlike_others = 1 / (
            1 + max((own[p] for p in own if self.knows(p)), default=0) / LOOK_ALIKE
        )
        own = {player: fit if self.knows(player) else unlike_others for player, fit in own.items()}
        total, others = sum(own.values()), max(len(own) - 1, 1)
        return {
            player: (1 - WRONG_ARM) * fit + WRONG_ARM * max((total - fit) / others, 1.0)
            for player, fit in own.items()
        }

    def latest_sides(self) -> frozenset[tuple[str, tuple[_Point, ...]]]:
        return frozenset((p, known.get(Trait.SIDE, ())[:1]) for p, known in self.samples.items())

    def seats(self) -> dict[str, float]:
        """Return the bearing at which each player most likely sits, in radians."""
        sides = {player: known.get(Trait.SIDE) for player, known in self.samples.items()}
        means = {player: max(_clusters(seen))[2] for player, seen in sides.items() if seen}
        return {player: math.atan2(y, x) for player, (x, y) in means.items()}

    def _own_fits(self, arm: Arm, players: Iterable[str]) -> dict[str, float]:
        """Return what `fits` would, if vision always followed the right arm."""
        traits = arm.traits
        return {
            player: math.prod(
                _likeness(trait, samples, traits[trait])
                for trait, samples in self.samples.get(player, {}).items()
                if trait in traits
            )
            for player in players
        }


@dataclass(frozen=True, slots=True)
class SeenTurn:
    """A drop that the camera called, or a stand."""

    index: int
    """Its place in the scoresheet."""
    player: str
    arm: Arm
    stand_chance: float = 0.0
    """The game's guess of how often people stand in that position."""
    stood_untold: bool = False


class Seats:
    """The turns that the camera has seen at this table. Undone turns are forgotten."""

    def __init__(self, sides: Mapping[str, float] | None = None) -> None:
        """Start from `sides`, the players' seats as they were saved before a restart."""
        self._turns: deque[tuple[SeenTurn, KnownArms]] = deque(maxlen=TURNS_KEPT)
        """Each turn, with all that was known of the arms after it."""
        for player, side in (sides or {}).items():
            self.learn(SeenTurn(-1, player, Arm(side)))

    def for_next_game(self) -> "Seats":
        """Return a copy whose turns no undo can reach."""
        seats = Seats()
        seats._turns += ((replace(turn, index=-1), arms) for turn, arms in self._turns)
        return seats

    def renamed(self, names: Mapping[str, str]) -> "Seats":
        seats = Seats()
        for turn, arms in self._turns:
            samples = {names.get(player, player): seen for player, seen in arms.samples.items()}
            player = names.get(turn.player, turn.player)
            seats._turns.append((replace(turn, player=player), KnownArms(samples)))
        return seats

    def learn(self, turn: SeenTurn) -> None:
        self._turns.append((turn, self.arms().with_drop(turn.player, turn.arm)))

    def forget(self, first: int) -> None:
        """Forget the turns from this scoresheet index on."""
        while self._turns and self._turns[-1][0].index >= first:
            self._turns.pop()

    def arms(self) -> KnownArms:
        return self._turns[-1][1] if self._turns else KnownArms()

    def habits(self) -> dict[float, float]:
        """Return how often players have stood without saying so, for each `stand_chance`."""
        stood: dict[float, list[bool]] = {}
        for turn, _ in self._turns:
            stood.setdefault(turn.stand_chance, []).append(turn.stood_untold)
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


@lru_cache(maxsize=512)
def _likeness(trait: Trait, samples: tuple[_Point, ...], point: _Point) -> float:
    """Return how many times likelier a point is from the person of these samples than by chance."""
    return trait.mismatch + trait.match * sum(
        share * math.exp(-(math.dist(point, mean) ** 2) / (2 + 2 / count))
        for share, count, mean in _clusters(samples)
    )


def _clusters(samples: tuple[_Point, ...]) -> list[tuple[float, int, _Point]]:
    """Return the chance, the size and the mean of each group that the next sample may fall in.

    A sample that matches neither of the two before it is a real change or a wrong arm. Both
    possibilities are kept until the next drop shows which it was.
    """
    near = [sample for sample in samples if math.dist(sample, samples[0]) < SAME_PERSON]
    mean = tuple(map(fmean, zip(*near, strict=True)))
    if len(samples) == 1 or any(sample in near for sample in samples[1:3]):
        return [(1.0, len(near), mean)]
    earlier = _clusters(samples[1:])
    return [(CHANGED, len(near), mean), *((s * (1 - CHANGED), n, at) for s, n, at in earlier)]
