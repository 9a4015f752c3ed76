"""What a hypothesis about a turn would mean for the players, if it were true."""

import math
from collections.abc import Callable
from enum import Enum, auto

from pi_app.messages.observations import Drop
from pi_app.vision.moment import Moment
from pi_app.vision.reader import PocketCall
from pi_app.vision.thrower import LONGEST_GAP_S
from pi_app.vision.trail import RestingPlace, Trail
from pi_app.vision.turn import BeadState, Cause, Hypothesis

SETTLED_S = 0.42  # a rattling bead can pause in the wrong pocket for 0.4 s
CIRCLING_S = 0.9  # to and fro in one pocket; a bead that only pauses there has left by then
CAUGHT_S, STILL_S = 0.6, 0.1  # in a pocket after a rebound, and motionless at one place in it
SLOPPY_S = 1.0  # on flat wood nothing holds it
CREEPING = 0.2  # bead radii a second: about a millimetre, and more than a still bead's jitter
CREEPING_S = 4.0  # for which a bead on no number is watched, if it could creep to one meanwhile
ON_SLOPE = 1.4  # bead radii from a pocket, where the spin may be all that holds it
BESIDE, BESIDE_S = 3.0, 1.5  # bead radii from which it may yet roll in, and for how long
HOLDING_SPEED = 1.0  # radians a second
ROLLED = 3.0  # bead radii; a bead that is set down by hand shifts by less
WIDEST_POCKET = 0.55  # disk radii

PocketJudge = Callable[[complex], PocketCall]


class NoCall(Enum):
    """The outcomes that are neither a number, a spill nor a sloppy-drop."""

    NO_DROP = auto()
    UNSPUN = auto()
    """The bead was dropped on a still disk."""
    MOVING = auto()
    """It is in view, and has not lain still for long enough."""
    UNSEEN = auto()
    UNCLEAR = auto()
    """It lies on an edge, was not plainly dropped, or was taken up before it had come to rest."""


Outcome = Drop | NoCall


class OutcomeJudge:
    def __init__(self, judge: PocketJudge, bead_radius: float) -> None:
        self._judge, self._radius = judge, bead_radius

    def outcome(self, hypothesis: Hypothesis, now: Moment) -> tuple[Outcome, float]:
        """Return the outcome, and for a bead that is `MOVING` the time when it could be called."""
        _, state, cause, trail = hypothesis
        if cause is Cause.NOTHING:
            return NoCall.NO_DROP, math.inf
        if cause is Cause.DROPPED_UNSPUN:
            rolled = (
                state is BeadState.LYING and abs(trail.place - trail.start) > ROLLED * self._radius
            )
            return NoCall.UNSPUN if rolled else NoCall.NO_DROP, math.inf
        if state is BeadState.SPILLED:
            return "spill", math.inf
        if state is BeadState.LOST or not trail:
            return NoCall.UNSEEN, math.inf
        rest = trail.rest(self._radius)
        call = self._judge(rest.place)
        pocket = call.candidates[0]
        taken_up = state is BeadState.IN_HAND
        due_at = rest.since + SETTLED_S if taken_up else self._due_at(trail, rest, call, now)
        if trail.t >= due_at and (state is not BeadState.ROLLING or trail.t == now.t):
            return (
                pocket if call.sure and cause is not Cause.PUT_ON else NoCall.UNCLEAR,
                math.inf,
            )
        if not taken_up and now.t - trail.t < LONGEST_GAP_S:
            return NoCall.MOVING, due_at
        return NoCall.UNCLEAR if taken_up else NoCall.UNSEEN, math.inf

    def guesses(self, hypothesis: Hypothesis) -> tuple[Drop, ...]:
        """Return what to offer the players, likeliest first."""
        _, state, _, trail = hypothesis
        near = self._judge(trail.place).candidates if trail else ()
        return ("spill", *near) if state in (BeadState.SPILLED, BeadState.LOST) else near

    def same_pocket(self, one: complex, other: complex) -> bool:
        """Return whether a bead that goes from one place to the other keeps its call."""
        if abs(one - other) > WIDEST_POCKET or (pocket := self._pocket(one)) != self._pocket(other):
            return False
        return pocket != "sloppy" or abs(one - other) < ROLLED * self._radius

    def _pocket(self, place: complex) -> Drop:
        return self._judge(place).candidates[0]

    def _due_at(self, trail: Trail, rest: RestingPlace, call: PocketCall, now: Moment) -> float:
        """Return when a resting bead may be called. Off a sure number it waits, as it may creep."""
        pocket = call.candidates[0]
        if call.sure and pocket != "sloppy":
            came_at = trail.rebounded_since(lambda at: self._pocket(at) == pocket, self._radius)
            caught_at = max(came_at + CAUGHT_S, min(rest.since + STILL_S, came_at + CIRCLING_S))
            return min(rest.since + SETTLED_S, caught_at)
        if "sloppy" not in call.candidates[:2]:
            return rest.since + SLOPPY_S  # between two numbers, the players know best
        creeping = rest.drift > max(CREEPING, call.depth / CREEPING_S)
        if creeping or (call.depth < ON_SLOPE and abs(now.speed) > HOLDING_SPEED):
            return rest.since + CREEPING_S
        return rest.since + (BESIDE_S if call.depth < BESIDE and now.turning else SLOPPY_S)
