"""Keeps the likeliest readings of the latest turns, as calls and marbles are seen."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial

from pi_app.arbiter.readings import NEGLIGIBLE, CallSighting, Reading, SheetEvent, after_call

MOST_READINGS = 40
"""This fits every number of a hidden bead for three players. More would slow every call."""

Evidence = Callable[[Reading], Iterable[Reading]]
Claim = Callable[[Reading], bool]


class Weighing:
    """The readings that are still possible. The latest call can be weighed again."""

    def __init__(self, first: Reading) -> None:
        self.readings = [first]
        """The likeliest first. Their weights add up to 1."""
        self.sighting: CallSighting | None = None
        """The latest call."""
        self._before_call = self.readings
        self._since_call: list[Evidence] = []

    def add_call(self, sighting: CallSighting) -> None:
        self._before_call, self._since_call = self.readings, []
        self.replace_call(sighting)

    def replace_call(self, sighting: CallSighting) -> None:
        """Weigh the latest call anew, and then all that has been seen since."""
        self.sighting, self.readings = sighting, self._before_call
        leading = (new.weight for old in self.readings[:1] for new in after_call(old, sighting))
        self._apply(partial(after_call, seen=sighting, least=NEGLIGIBLE * max(leading, default=0)))
        for evidence in self._since_call:
            self._apply(evidence)

    def add(self, evidence: Evidence) -> None:
        self._since_call.append(evidence)
        self._apply(evidence)

    def keep(self, claim: Claim) -> None:
        """Rule out the readings in which something that the players have said is false."""
        self.add(lambda reading: [reading] if claim(reading) else [])

    def close(self, events: Sequence[SheetEvent]) -> None:
        """Take the oldest events as certain, and leave them out. A call must be added next."""
        count = len(events)
        self.readings = [
            reading._replace(events=reading.events[count:])
            for reading in self.readings
            if reading.events[:count] == events
        ]

    def chance(self, claim: Claim) -> float:
        return sum(reading.weight for reading in self.readings if claim(reading))

    def best(self, claim: Claim) -> Reading | None:
        return next(filter(claim, self.readings), None)

    def _apply(self, evidence: Evidence) -> None:
        """Apply evidence and merge equal readings. Ignore evidence that no reading explains."""
        found = [new for old in self.readings for new in evidence(old) if new.weight]
        found.sort(key=lambda reading: -reading.weight)
        distinct: dict[Hashable, Reading] = {}
        for reading in found:
            if reading.weight < NEGLIGIBLE * found[0].weight:
                break
            if alike := distinct.get(future := _merge_key(reading)):
                distinct[future] = alike._replace(weight=alike.weight + reading.weight)
            else:
                distinct[future] = reading
        kept = sorted(distinct.values(), key=lambda reading: -reading.weight)[:MOST_READINGS]
        if total := sum(reading.weight for reading in kept):
            self.readings = [reading.weighted(1 / total) for reading in kept]


def _merge_key(reading: Reading) -> Hashable:
    """Return a key that is equal for readings which nothing seen later could tell apart."""
    state, sides = reading.position.state, reading.arms.latest_sides()
    return state, sides, reading.throw, reading.due, reading.proposal
