"""Computes how likely each call and marble move is, under each account of the latest turns.

A `Reading` is one such account. Each `after_` function takes a reading and one thing that was
seen, and yields a reading for every way to explain it, with its weight multiplied by how likely
that way is. The likelihoods of an arm are in `seats.py`, and all others are here.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from pi_app.arbiter.call import Call
from pi_app.arbiter.seats import KnownArms
from pi_app.games.protocol import MarbleMove, Position
from pi_app.messages.observations import Drop

# What people do, for each drop that the camera calls

OUT_OF_TURN = 0.02
"""Somebody drops out of turn, or for fun."""
SECOND_TRY = 0.01
"""Whoever has just dropped drops again."""
SECOND_TRY_AFTER_MISS = 0.04
"""The same after a spill or a sloppy-drop, since newcomers do not know the turn is lost."""
MISSED_DROP = 0.002
"""The camera missed a drop of one particular number or kind."""
UNCLEARED = 0.1
"""All stood, and the next round began before any marble had gone back."""
UNWITNESSED_STAND = 0.02
"""The cap on a stand's chance before any seat or marble is seen. It avoids a question."""
PROPOSED_BY_DROP = 0.3
"""A target is proposed by a drop, and not by a marble or a tap."""
TARGET_IN_VAIN = 0.5
"""The table named a target although the round was not over."""

# What people do with marbles, relative to 1 for a correct move

LIFTED = 0.04
"""A marble leaves the spool that it belongs on: it is knocked, toyed with or lost from sight."""
LAST_LIFTED = 0.002
"""The last marble on the spools does so."""
ANY_SPOOL = 0.1
"""A marble that is astray, or that proposes a target, is set on one spool of the twelve."""
PROPOSED_WHERE_DUE = 0.1
"""After an overshoot ends a round, a marble that looks like its last move names a target."""
IDLY_SET = 0.001
"""A marble that has no move to make is brought from off the spools, and set on any one of them."""
OFF_BY_ONE = 0.04
"""A marble that is due to move is miscounted by one spool."""
MISCOUNTED = 0.003
"""It is set on any one other spool."""
SAME_DISTANCE = 0.3
"""A marble that was on the wrong spool goes on from there by the right number."""
LATE = (0.2, 0.1)
"""A marble has yet to move when the next drop is called, and still when the one after is."""
LATE_IF_UNSEEN = 0.6
"""The chance of being late for a marble that, unlike others, has not been seen to keep up."""
NEVER_MOVED = 0.03
"""All stand and clear the spools, although a marble has yet to make its move."""
LEFT_ASTRAY = 0.3
"""A marble that was set down for no reason is still there at another call."""

NEGLIGIBLE = 1e-6
"""A reading this much less likely than the best is dropped, since it would hardly ever recover."""

ANYBODY = ""
"""The owner of a marble that may be that of any player whose colour is not known."""


@dataclass(frozen=True, slots=True)
class SheetEvent:
    """A line of the scoresheet, with the call that caused or revealed it."""

    line: str
    call: Call | None = field(default=None, compare=False)


class Throw(NamedTuple):
    """The player and the drop that a reading assigns to a call."""

    player: str
    drop: Drop
    puts_out: bool


class DueMove(NamedTuple):
    """A move that a marble should make, and how many calls have come since it fell due."""

    move: MarbleMove
    calls_since: int = 0


@dataclass(frozen=True, slots=True)
class CallSighting:
    """A call, and all else that was known when it came."""

    call: Call
    drops: Mapping[Drop, float]
    """The probability of each drop that it may have been, if it was a turn."""
    no_drop: float
    """The chance that nobody meant it as a turn, whoever's arm it was."""
    may_be_no_turn: bool
    """False once the players have said that it counts."""
    proposes: bool
    """The table took it to propose a target."""
    spools: Mapping[int, str]
    """By steps from the start, the owner of each marble on the spools."""
    owners_seen: frozenset[str]
    """The players whose marbles have lately been seen to follow the game."""
    habits: Mapping[float, float]
    """How often this table stands without saying so, by a position's `stand_chance`."""


class Reading(NamedTuple):
    """One account of the latest turns, with its weight against the other accounts."""

    position: Position
    arms: KnownArms
    weight: float = 1.0
    events: tuple[SheetEvent, ...] = ()
    throw: Throw | None = None
    """What the latest call was, or None if it was nobody's turn."""
    earlier: int = 0
    """How many of the events came before the latest call."""
    due: tuple[DueMove, ...] = ()
    """The moves that marbles have yet to be seen to make."""
    astray: frozenset[str] = frozenset()
    """The owners of marbles that have been seen to leave their places."""
    proposal: int | None = None
    """The spool that was last proposed as the target."""

    @property
    def history(self) -> tuple[SheetEvent, ...]:
        return self.events[: self.earlier]

    def weighted(self, likelihood: float) -> "Reading":
        return self._replace(weight=self.weight * likelihood)

    def with_event(
        self, position: Position, likelihood: float, call: Call | None = None
    ) -> "Reading":
        """Return the reading with one more event, which leads to this position."""
        return self._replace(
            position=position,
            weight=self.weight * likelihood,
            events=(*self.events, SheetEvent(position.line, call)),
            due=(*self.due, *map(DueMove, position.moves)),
            proposal=None,
        )

    def owner(self, player: str) -> str:
        """Return the name under which a player's marble is seen."""
        return player if self.position.marbles[player] else ANYBODY

    def owners_on_spools(self) -> set[str]:
        """Return the owners of the marbles that should be on spools."""
        return set(map(self.owner, self.position.steps))

    def unmoved_owners(self, *, calls: int) -> set[str]:
        """Return the owners of marbles whose moves are overdue by at least `calls` calls."""
        places = self.position.steps
        overdue = (move for move, calls_since in self.due if calls_since >= calls)
        return {self.owner(m.player) for m in overdue if places.get(m.player) == m.end}

    def belongs(self, owner: str, steps: int) -> bool:
        """Return whether this owner's marble should be so many steps from the start."""
        places = self.position.steps.items()
        return any(at == steps and self.owner(player) == owner for player, at in places)


def after_call(reading: Reading, seen: CallSighting, least: float = 0.0) -> Iterator[Reading]:
    """Yield each account of a call: a turn, after any stands or a missed drop, or no turn.

    To save time, a turn that would weigh less than `least` is not played out.
    """
    throwers = reading.position.throwers
    fits = reading.arms.fits(seen.call.arm, dict.fromkeys(throwers.values()))
    anybody, last = fmean(fits.values()), reading.throw
    reading = _with_late_marbles(reading, seen)._replace(throw=None, earlier=len(reading.events))
    if seen.proposes and reading.position.between_rounds:
        numbers = (drop for drop in seen.drops if isinstance(drop, int))
        yield reading.weighted(PROPOSED_BY_DROP * anybody)._replace(proposal=next(numbers, None))
        return

    no_turn = seen.no_drop * anybody
    if seen.may_be_no_turn:
        no_turn += OUT_OF_TURN * anybody
        if last:
            again = SECOND_TRY if isinstance(last.drop, int) else SECOND_TRY_AFTER_MISS
            no_turn += again * fits[throwers[last.player]]
    yield reading.weighted(no_turn)

    unguessed = min(seen.drops.values()) if len(seen.drops) > 1 else None
    for start in (reading, *_after_missed_drop(reading)):
        for ready in _ready_to_drop(start, seen):
            player = ready.position.player
            fit = fits[throwers[player]]
            drops = {d: c for d, c in seen.drops.items() if ready.weight * c * fit >= least}
            if drops:
                ready = ready._replace(arms=ready.arms.with_drop(throwers[player], seen.call.arm))
            for drop, chance in drops.items():
                after = ready.position.after_drop(drop)
                if after.puts_out and chance == unguessed:
                    after = ready.position.after_overshoot() or after  # no number is made up
                played = ready.with_event(after, chance * fit, seen.call)
                yield played._replace(throw=Throw(player, drop, after.puts_out))


def after_target(reading: Reading, spool: int) -> Iterator[Reading]:
    """Yield the reading once the table has named a target."""
    if reading.position.between_rounds:
        yield reading.with_event(reading.position.after_target(spool), 1.0)
    else:
        yield reading.weighted(TARGET_IN_VAIN)


def after_lifting(
    reading: Reading, owner: str, steps: int, *, last: bool, at: float, owners_seen: frozenset[str]
) -> Iterator[Reading]:
    """Yield each explanation of a marble leaving a spool. `last` means that none is left."""
    is_awaited = any(
        due.move.end == steps and reading.owner(due.move.player) == owner for due in reading.due
    )
    if is_awaited or not reading.belongs(owner, steps):
        is_put_away = owner not in reading.owners_on_spools()
        yield reading._replace(astray=reading.astray - {owner}) if is_put_away else reading
        return
    yield reading.weighted(LAST_LIFTED if last else LIFTED)._replace(
        astray=reading.astray | {owner}
    )
    if unmoved := reading.unmoved_owners(calls=0):
        reading = reading.weighted(NEVER_MOVED if unmoved & owners_seen else LATE_IF_UNSEEN)
    clearing = Call(at, (), sure=False)  # the stands share it, so one undo takes them all back
    while chance := reading.position.stand_chance:
        reading = reading.with_event(reading.position.after_stand(), chance, clearing)
    if not reading.position.player:
        yield reading


def after_setting(reading: Reading, owner: str, spool: int, came_from: int) -> Iterator[Reading]:
    """Yield each explanation of a marble being set on a spool. `came_from` is in steps."""
    steps = reading.position.steps_to(spool)
    own = [due for due in reading.due if reading.owner(due.move.player) == owner]
    made = next((due for due in own if due.move.end == steps), None)
    if made or reading.belongs(owner, steps):
        left = tuple(due for due in reading.due if due is not made)
        reading = reading._replace(due=left, astray=reading.astray - {owner})
        yield reading
        if reading.position.between_rounds and reading.position.puts_out:
            yield reading.with_event(reading.position.after_target(spool), PROPOSED_WHERE_DUE)
        return
    astray = reading._replace(astray=reading.astray | {owner})
    if reading.position.between_rounds:
        yield astray.weighted(ANY_SPOOL)._replace(proposal=spool)
        return
    if meant := next((due for due in reversed(own) if due.move.end), None):
        start, end = meant.move.start, meant.move.end
        likelihood = OFF_BY_ONE if abs(steps - end) == 1 else MISCOUNTED
        likelihood = SAME_DISTANCE if steps - came_from == end - start else likelihood
        yield astray.weighted(likelihood)._replace(
            due=tuple(d for d in reading.due if d is not meant)
        )
        return
    yield astray.weighted(ANY_SPOOL if owner in reading.astray else IDLY_SET)
    for missed in _after_missed_number(reading, owner, steps):
        yield from after_setting(missed, owner, spool, came_from)


def _after_missed_number(reading: Reading, owner: str, steps: int) -> Iterator[Reading]:
    """Yield the reading after any stands and the missed drop that would take a marble there."""
    while (position := reading.position).player:
        number = steps - position.steps.get(position.player, 0)
        if reading.owner(position.player) == owner and number > 0:
            # The missed drop explains the lifting, so cancel the penalty for that.
            likelihood = MISSED_DROP / LIFTED if owner in reading.astray else MISSED_DROP
            missed = reading.with_event(position.after_drop(number), likelihood)
            if missed.belongs(owner, steps):
                yield missed
            return
        if not position.stand_chance:
            return
        reading = reading.with_event(position.after_stand(), position.stand_chance)


def _ready_to_drop(reading: Reading, seen: CallSighting) -> Iterator[Reading]:
    """Yield the reading after each run of stands that leaves somebody to drop."""
    while True:
        position = reading.position
        if position.between_rounds and (spool := reading.proposal or position.target):
            reading = reading.with_event(position.after_target(spool), 1.0, seen.call)
            continue
        if not position.player:
            return
        chance = seen.habits.get(position.stand_chance, position.stand_chance)
        if not (seen.owners_seen or reading.arms.knows(position.throwers[position.player])):
            chance = min(chance, UNWITNESSED_STAND)
        yield reading.weighted(1 - chance)
        if not chance:
            return
        after = position.after_stand()
        reading = reading.with_event(
            after, chance if after.player else chance * UNCLEARED, seen.call
        )


def _after_missed_drop(reading: Reading) -> Iterator[Reading]:
    """Yield the reading after each kind of missed drop that sets no marble down."""
    position = reading.position
    if position.player and reading.weight * MISSED_DROP > NEGLIGIBLE:
        for after in (position.after_drop("spill"), position.after_overshoot()):
            if after and after.player != position.player:
                yield reading.with_event(after, MISSED_DROP)


def _with_late_marbles(reading: Reading, seen: CallSighting) -> Reading:
    """Weigh the moves that should have been made, or undone, by the time of another call."""
    left_astray = (reading.astray - reading.owners_on_spools()) & set(seen.spools.values())
    weight = reading.weight * LEFT_ASTRAY ** len(left_astray)
    for move, calls_since in {due.move.player: due for due in reading.due}.values():
        owner = reading.owner(move.player)
        if move.end:
            is_late = seen.spools.get(move.end) != owner
        elif owner == ANYBODY:
            is_late = seen.spools.get(move.start) == owner
        else:
            is_late = owner in seen.spools.values()
        is_current = reading.position.steps.get(move.player, 0) == move.end
        if is_late and is_current and seen.owners_seen and calls_since < len(LATE):
            weight *= LATE[calls_since] if owner in seen.owners_seen else LATE_IF_UNSEEN
    due = (DueMove(move, calls + 1) for move, calls in reading.due if calls < len(LATE))
    return reading._replace(weight=weight, due=tuple(due))
