"""The states of a turn, and how each frame's evidence for them is weighed.

This is a hidden Markov model, filtered forward. Each way in which the turn may have gone so far is
a `Hypothesis`. A frame lets it go on in the ways that the hand and the disk allow, and multiplies
its weight by how well it explains what was seen.
"""

import cmath
import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from pi_app.vision.moment import HandReach, Moment, Sighting
from pi_app.vision.thrower import LONGEST_GAP_S, Thrower
from pi_app.vision.trail import Trail

# Rates of the transitions between states, in times a second.
TAKING_UP_UNSEEN = 0.002  # with no hand found at the bead
SETTING_DOWN = 0.7
ROLLING_ON = 3.0  # a bead that has only just come to a place leaves it again
SHIFTING = 0.005  # a bead that has lain still moves by itself, with no hand near
VANISHING = 0.15  # a rolling bead leaves the disk unseen, or is snatched
STAYING_OFF = 4.0  # a bead that was plainly seen to go over the rim is taken as spilled
REAPPEARING, REAPPEARING_STILL = 2.0, 0.1  # a lost bead shows again, on a turning and a still disk
HOVERING = 1.0  # against the old bead, for a hand that stays over the disk after a spin
APPEARING = 0.0005  # a bead turns out to lie on the disk, though nothing was seen to bring it

# Chances of the transitions, from one look to the next.
STOPPING = 0.3
GOING_OVER = 0.4  # for a bead that rolls outward at the rim
TAKEN_BEFORE_SPIN = 0.7  # for a bead that may be lying unseen on the disk
SLIDING = 0.03  # within its pocket, as the disk is spun or stopped
NEXT_PLACE, ANY_PLACE = 0.3, 0.03  # that the bead shows where it could have rolled, or anywhere
# The chance of seeing a rolling bead in view. It is lower under a hand, where the roll begins.
SEEN_ROLLING = {HandReach.AT_RIM: 0.45, HandReach.OVER: 0.25}
SEEN_ROLLING_FREELY = 0.7
THROWN_ACROSS = 0.6  # a hand that reaches across the disk is seldom the one that throws

PAUSE_S = 0.7  # a bead that has kept to one place for longer is not rolling on
PLAIN_ODDS = 3.0  # a sighting with more is too like the bead to be passed over in silence
GLINT_WANDER = 0.09  # disk radii from one look to the next, as the disk's shape passes under it
FASTEST_ROLL = 9.0  # disk radii a second, against the disk
LEAST_WEIGHT, MOST_HYPOTHESES = 1e-7, 12


class BeadState(Enum):
    """Where the bead is."""

    IN_HAND = auto()
    """The bead is in a hand, or has been put aside off the disk."""
    ROLLING = auto()
    """The bead is rolling, or lies on the disk at a place that has not shown yet."""
    LYING = auto()
    SPILLED = auto()
    LOST = auto()
    """It went out of sight. It may have spilled, been snatched, or lie where it does not show."""


class Cause(Enum):
    """What has happened to the bead, of which the players have not been told."""

    NOTHING = auto()
    DROPPED = auto()
    DROPPED_UNSPUN = auto()
    PUT_ON = auto()
    """It came to lie on the turning disk without rolling, which may or may not be a drop."""
    SHIFTED = auto()
    """It left its place by itself."""


class Hypothesis(NamedTuple):
    weight: float
    state: BeadState
    cause: Cause = Cause.NOTHING
    trail: Trail = Trail()


class TurnModel:
    def __init__(self, bead_radius: float, same_pocket: Callable[[complex, complex], bool]) -> None:
        self._radius, self._same_pocket = bead_radius, same_pocket
        self.hypotheses = [Hypothesis(0.5, BeadState.IN_HAND), Hypothesis(0.5, BeadState.ROLLING)]
        """The likeliest comes first, and their weights add up to 1."""
        self.thrower = Thrower()
        self._earlier_sightings: tuple[Sighting, ...] = ()

    def weigh(self, moment: Moment) -> None:
        """Take the evidence of one more frame."""
        moving = tuple(each for each in moment.sightings if not self._is_glint(each, moment))
        self._earlier_sightings = moment.sightings
        self.thrower.follow(replace(moment, sightings=moving))
        stepped = self._merged(step for each in self.hypotheses for step in self._steps(each))
        after = self._merged(way for each in stepped for way in self._explanations(each))
        total = sum(each.weight for each in after)
        self.hypotheses = [
            Hypothesis(weight / total, state, cause, trail)
            for weight, state, cause, trail in after[:MOST_HYPOTHESES]
            if weight > LEAST_WEIGHT * total
        ]

    def begin_next(self, *, kept: Collection[BeadState] = (BeadState.LYING,)) -> None:
        """Start the next turn. In any state that is not `kept`, the bead is taken to be in hand."""
        self.thrower.end_turn()
        for index, (weight, state, _, trail) in enumerate(self.hypotheses):
            if state in kept and state is BeadState.LYING:
                self.hypotheses[index] = Hypothesis(weight, state, trail=trail)
            else:
                self.hypotheses[index] = Hypothesis(
                    weight, BeadState.ROLLING if state in kept else BeadState.IN_HAND
                )

    def _is_glint(self, sighting: Sighting, now: Moment) -> bool:
        """Return whether a spot that is not plainly the bead stood still while the disk turned."""
        turned = cmath.exp(1j * now.speed * (now.t - self.thrower.now.t))
        was_at = sighting.place * turned
        return (
            sighting.odds < PLAIN_ODDS
            and abs(was_at - sighting.place) > 2 * GLINT_WANDER
            and any(abs(each.place - was_at) < GLINT_WANDER for each in self._earlier_sightings)
        )

    def _steps(self, was: Hypothesis) -> Iterator[Hypothesis]:
        """Yield each state that the bead may now be in, including the one that it was in."""
        weight, state, cause, trail = was
        if cause is Cause.DROPPED_UNSPUN and self.thrower.now.turning:
            state, cause = (BeadState.LYING, Cause.NOTHING) if trail else (state, Cause.DROPPED)
        steps = [step for step in self._chances(state, cause, trail) if step.weight]
        leaving = sum(step.weight for step in steps)
        scale = weight / max(leaving + 0.1, 1)
        yield Hypothesis(weight - scale * leaving, state, cause, trail)
        yield from (Hypothesis(scale * step[0], *step[1:]) for step in steps)

    def _chances(self, state: BeadState, cause: Cause, trail: Trail) -> Iterator[Hypothesis]:
        thrower, dropped = self.thrower, cause is Cause.DROPPED
        now, gap_s = thrower.now, thrower.gap_s
        if state is BeadState.IN_HAND and not dropped:
            why = Cause.DROPPED if now.turning else Cause.DROPPED_UNSPUN
            yield Hypothesis(thrower.letting_go, BeadState.ROLLING, why)
        elif state is BeadState.LYING:
            there = now.look_at(trail.place)
            touched = now.hand and (there is None or there.by_hand)
            chance = thrower.taking_up if touched else TAKING_UP_UNSEEN * gap_s
            yield Hypothesis(chance, BeadState.IN_HAND, *((cause, trail) if dropped else ()))
            if cause not in (Cause.NOTHING, Cause.PUT_ON):
                paused = abs(trail.place_at(now.t - PAUSE_S) - trail.place) < self._radius
                chance = (SHIFTING if paused else ROLLING_ON) * gap_s * bool(there)
                yield Hypothesis(chance, BeadState.ROLLING, cause, trail)
            elif cause is Cause.NOTHING and not now.hand:
                start = Trail(trail.sightings[-1:])
                yield Hypothesis(SHIFTING * gap_s, BeadState.ROLLING, Cause.SHIFTED, start)
        elif state is BeadState.ROLLING:
            just_seen = now.t - trail.t < 1.01 * gap_s
            at_rim = just_seen and trail.is_leaving
            chance = GOING_OVER if at_rim else VANISHING * gap_s * self.thrower.not_hiding
            if dropped or (cause is Cause.SHIFTED and at_rim):
                # With a hand on the disk it may have been snatched, so its heading tells nothing.
                known = (
                    Trail(trail.sightings[-1:]) if now.covered or thrower.before.covered else trail
                )
                yield Hypothesis(chance, BeadState.LOST, cause, known)
            else:
                taken = thrower.taking_up * now.covered + TAKEN_BEFORE_SPIN * now.pushed
                yield Hypothesis(chance + taken, BeadState.IN_HAND)
            yield Hypothesis(STOPPING * (just_seen and not at_rim), BeadState.LYING, cause, trail)
        elif (
            state is BeadState.LOST and trail and trail.is_leaving and trail.last.odds > PLAIN_ODDS
        ):
            bare_s = gap_s * now.in_view * (not now.covered)
            yield Hypothesis(STAYING_OFF * bare_s, BeadState.SPILLED, cause, trail)

    def _explanations(self, was: Hypothesis) -> Iterator[Hypothesis]:
        """Yield each way in which a hypothesis explains the frame, weighed against a bare disk."""
        weight, state, cause, trail = was
        now, sightings = self.thrower.now, self.thrower.now.sightings
        unseen = 1.0
        if state is BeadState.LYING:
            there = now.look_at(trail.place)
            if there and there.odds > 0 and abs(there.place) < 1:
                yield self._seen(was, there, 1, state, cause)
                return
            unseen = math.exp(there.odds if abs(there.place) < 1 else -PLAIN_ODDS) if there else 1
            if (
                cause is Cause.NOTHING
                and self.thrower.spun_at is not None
                and now.hand >= HandReach.OVER
            ):
                unseen *= 1 - HOVERING * self.thrower.gap_s
        elif state is BeadState.ROLLING:
            chance = SEEN_ROLLING.get(min(now.hand, HandReach.OVER), SEEN_ROLLING_FREELY)
            unseen = 1 - now.in_view * chance * self.thrower.not_hiding
        elif state is BeadState.SPILLED:
            unseen, sightings = now.on_base, ()
        elif state is BeadState.LOST and now.on_base > 1:
            yield Hypothesis(weight * (now.on_base - 1), BeadState.SPILLED, cause, trail)
        if self.thrower.reaching and cause is Cause.DROPPED and state is not BeadState.LYING:
            unseen = THROWN_ACROSS
        yield Hypothesis(weight * unseen, state, cause, trail)
        for each in sightings:
            chance, to, why = self._transition_to(each, state, cause, trail)
            if chance:
                yield self._seen(was, each, chance, to, why)

    def _transition_to(
        self, sighting: Sighting, state: BeadState, cause: Cause, trail: Trail
    ) -> tuple[float, BeadState, Cause]:
        """Return the chance that a sighting is the bead, and the resulting state and cause."""
        now, anywhere = self.thrower.now, ANY_PLACE * self.thrower.gap_s
        if abs(sighting.place) >= 1:  # it is going over the rim
            going = state is BeadState.ROLLING and cause is Cause.DROPPED
            return going * (NEXT_PLACE if trail else ANY_PLACE), BeadState.LOST, cause
        if state is BeadState.LYING:
            return SLIDING * self._same_pocket(trail.place, sighting.place), state, cause
        if state is BeadState.ROLLING and cause is Cause.NOTHING:
            return ANY_PLACE, BeadState.LYING, cause
        if state is BeadState.ROLLING:
            unseen_s = now.t - trail.t
            way = abs(sighting.place - trail.place) if unseen_s < LONGEST_GAP_S else math.inf
            if way < self._radius:
                return 1, BeadState.LYING, cause
            # A faint spot in a poor view adds little to the hypothesis that the bead is unseen.
            informativeness = 1 - (1 - now.in_view) ** 2 * math.exp(-sighting.odds)
            if way < FASTEST_ROLL * unseen_s:
                return informativeness * NEXT_PLACE, state, cause
            # A bead that shows again with no hand about has had time to stop.
            return informativeness * ANY_PLACE, state if now.hand else BeadState.LYING, cause
        if state is BeadState.LOST:
            return (
                anywhere * (REAPPEARING if now.turning else REAPPEARING_STILL),
                BeadState.ROLLING,
                cause,
            )
        if cause is Cause.NOTHING and now.hand and not now.turning:
            return anywhere * SETTING_DOWN, BeadState.LYING, cause
        if cause is Cause.NOTHING and self.thrower.spun_at is not None:
            if self.thrower.came_back:
                return anywhere * SETTING_DOWN, BeadState.LYING, Cause.PUT_ON
            cause = Cause.PUT_ON if sighting.odds > PLAIN_ODDS else cause
        return anywhere * APPEARING, BeadState.LYING, cause

    def _seen(
        self, was: Hypothesis, sighting: Sighting, chance: float, state: BeadState, cause: Cause
    ) -> Hypothesis:
        shifted = state is BeadState.LYING and cause is Cause.SHIFTED
        if shifted and self._same_pocket(was.trail.start, sighting.place):
            cause = Cause.NOTHING
        weight = was.weight * chance * math.exp(sighting.odds)
        return Hypothesis(
            weight, state, cause, was.trail.with_sighting(self.thrower.now.t, sighting)
        )

    def _merged(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        """Merge hypotheses that agree, keeping the likeliest one's trail. Sort them by weight."""
        groups: dict[object, list[list[Hypothesis]]] = {}
        for each in sorted(hypotheses, key=_WEIGHT, reverse=True):
            _, state, cause, trail = each
            placed = bool(trail) and state not in (BeadState.LOST, BeadState.SPILLED)
            alike = groups.setdefault(
                (state, cause, placed, state is BeadState.ROLLING and trail.t), []
            )
            for group in alike:
                if not placed or abs(trail.place - group[0].trail.place) < self._radius:
                    group.append(each)
                    break
            else:
                alike.append([each])
        sums = (
            Hypothesis(sum(map(_WEIGHT, group)), *group[0][1:])
            for alike in groups.values()
            for group in alike
        )
        return sorted(sums, key=_WEIGHT, reverse=True)


_WEIGHT = attrgetter("weight")
