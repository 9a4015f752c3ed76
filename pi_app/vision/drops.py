"""Calling a drop once one outcome leads by the margin, and asking the players if none does."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from pi_app.messages.observations import (
    Advice,
    Advised,
    Drop,
    DropBegun,
    DropCalled,
    DropVoid,
    Observation,
)
from pi_app.vision.moment import HandReach, Moment
from pi_app.vision.outcomes import NoCall, Outcome, OutcomeJudge, PocketJudge
from pi_app.vision.reader import CANDIDATES
from pi_app.vision.trail import Trail
from pi_app.vision.turn import BeadState, Cause, TurnModel

SURE = 0.97
"""The margin. An outcome with this share of the weight is called, and anything less is asked."""
NEGLIGIBLE = 1e-4  # of the weight; no evidence that is still to come could make it the lead
DOUBT_S = 1.5  # with the disk in full view, in which an outcome may still take the lead
SETTLED_DOUBT = 3  # that time runs this many times as fast once the bead has settled in view
HIDDEN_S = 3.0  # before the players are told that the bead is hidden; a lingering hand is gone
GIVE_UP_S = 8.0  # before they are asked for the number
LONGEST_ROLL_S = 25.0
SETTLING_S = 0.7  # before a call is due
LEAST_IN_VIEW = 0.6  # of the disk in view; under that, a throw may have gone unseen
LEFT_S = 0.2  # with no hand over the disk, between one throw and the next
THROW_S = 1.2  # a spin that comes sooner in a throw is a second push, and not the next player's
THROWING_SPEED = 2.5  # radians a second; a slower spin may be a misreading under a hand
LEAST_RADIUS = 0.042  # disk radii; a place is known no better for a smaller bead


@dataclass
class _Wait:
    """How long the players have waited, since a drop first became possible."""

    open_s: float = 0.0
    hidden_s: float = 0.0
    doubt_s: float = 0.0
    begun: bool = False
    """Whether `DropBegun` was sent."""


class DropCaller:
    def __init__(self, judge: PocketJudge, bead_radius: float) -> None:
        self._radius = max(bead_radius, LEAST_RADIUS)
        self._judge = OutcomeJudge(judge, self._radius)
        self._turn, self._wait = TurnModel(self._radius, self._judge.same_pocket), _Wait()
        self._thrower = self._turn.thrower
        self._count_outcomes()

    @property
    def bead(self) -> Trail | None:
        """The trail of the bead, if the last frame likely showed it."""
        t = self._thrower.now.t
        shown = [each for each in self._turn.hypotheses if each.trail and each.trail.t == t]
        return shown[0].trail if sum(each.weight for each in shown) > 0.5 else None

    @property
    def is_open(self) -> bool:
        """Whether there may be a drop of which the players have not been told."""
        return self._shares[NoCall.NO_DROP] + self._shares[NoCall.UNSPUN] <= SURE

    @property
    def expects_drop(self) -> bool:
        """Whether a drop may be under way: a spun disk is hard to see, or a call is pending."""
        now, spun = self._thrower.now, self._thrower.spun_at is not None
        unsure = now.hand > HandReach.AWAY or now.in_view < LEAST_IN_VIEW
        awaited = (self.is_open and (now.turning or unsure)) or (now.turning and spun and unsure)
        return awaited or self.due_at < math.inf

    @property
    def is_settling(self) -> bool:
        """Whether a call is nearly due, or is due and lacks only the margin."""
        due = sum(share for each, share in self._shares.items() if not isinstance(each, NoCall))
        return due > 1 - SURE or self.due_at - self._thrower.now.t < SETTLING_S

    @property
    def is_alert(self) -> bool:
        """Whether anything is at all likely besides the old bead lying still or being in a hand."""
        return self.expects_drop or self._shares[NoCall.NO_DROP] < SURE

    @property
    def may_have_spilled(self) -> bool:
        """Whether the base is worth searching. People also lay the bead there after a turn."""
        gone, on_disk = (
            sum(each.weight for each in self._turn.hypotheses if each.state in states)
            for states in (
                (BeadState.LOST, BeadState.SPILLED),
                (BeadState.ROLLING, BeadState.LYING),
            )
        )
        thrown = self._thrower.spun_at is not None or self._wait.begun
        return thrown and gone > NEGLIGIBLE and on_disk < max(gone, 1 - SURE)

    def step(self, moment: Moment) -> list[Observation]:
        turn, observations = self._turn, []
        wait, thrown = self._wait, moment.hand and abs(moment.speed) > THROWING_SPEED
        overdue = wait.open_s > THROW_S and (wait.begun or wait.doubt_s > LEFT_S)
        # With the bead still in view, a push is likelier a misread speed than the next throw.
        if moment.pushed and thrown and overdue and not self.bead:
            observations = self._ask()  # the next player did not wait
            turn.begin_next(kept=())
        gap_s = min(moment.t - self._thrower.now.t, 1)
        turn.weigh(moment)
        self._count_outcomes()
        lead, share = max(self._shares.items(), key=lambda each: each[1])
        if not self.is_open:
            return observations + self._no_drop()
        if share > SURE and not isinstance(lead, NoCall):
            others = (each for each in self._guesses() if each != lead)
            return observations + self._call(DropCalled((lead, *others)[:CANDIDATES], sure=True))
        return observations + self._keep_waiting(gap_s)

    def abandon(self) -> list[Observation]:
        """Ask about or void any open drop, when the footage ends or the disk is lost from sight."""
        seen = self._wait.begun or self._thrower.now.in_view > 0
        return self._ask() if self.is_open and seen else self._no_drop()

    def _count_outcomes(self) -> None:
        self._shares: dict[Outcome, float] = defaultdict(float)
        self.due_at = math.inf
        """When the bead now in view will have lain still for long enough to be called."""
        for each in self._turn.hypotheses:
            if each.weight > NEGLIGIBLE:
                outcome, due_at = self._judge.outcome(each, self._thrower.now)
                self._shares[outcome] += each.weight
                self.due_at = due_at if each.weight > 0.5 else self.due_at

    def _keep_waiting(self, gap_s: float) -> list[Observation]:
        now, wait, moving = self._thrower.now, self._wait, self._shares[NoCall.MOVING]
        was_hidden_s, undecided = wait.hidden_s, moving < 0.5 and not now.pushed
        # Time with the disk hidden is not counted, or a spin seen late would pass for the next
        # throw.
        wait.open_s += gap_s * (wait.begun or not now.hidden)
        wait.hidden_s = wait.hidden_s + gap_s if undecided else 0
        if moving + self._shares[NoCall.UNSEEN] < 1 - SURE and (wait.begun or self.bead):
            wait.doubt_s += SETTLED_DOUBT * gap_s  # the bead has settled, so waiting adds little
        elif not now.covered or wait.doubt_s > DOUBT_S / 2:  # a hand that comes back ends the turn
            wait.doubt_s += gap_s * (1 if now.covered else now.in_view)
        wait.doubt_s *= moving < 0.5
        if wait.doubt_s > DOUBT_S or wait.hidden_s > GIVE_UP_S or wait.open_s > LONGEST_ROLL_S:
            return self._ask()
        if moving > SURE and not wait.begun and not self._has_shifted():
            wait.begun = True
            return [DropBegun()]
        newly_hidden = now.covered and was_hidden_s <= HIDDEN_S < wait.hidden_s
        return [Advised(Advice.BEAD_HIDDEN)] if newly_hidden else []

    def _has_shifted(self) -> bool:
        """Return whether the likeliest change is that the old bead has moved by itself."""
        causes = (each.cause for each in self._turn.hypotheses if each.cause is not Cause.NOTHING)
        return next(causes, None) is Cause.SHIFTED

    def _guesses(self) -> tuple[Drop, ...]:
        weights: dict[Drop, float] = defaultdict(float)
        for each in self._turn.hypotheses:
            if each.cause is not Cause.NOTHING:
                for rank, drop in enumerate(self._judge.guesses(each)):
                    weights[drop] += each.weight / 2**rank
        return tuple(drop for drop, _ in Counter(weights).most_common(CANDIDATES))

    def _no_drop(self) -> list[Observation]:
        observations: list[Observation] = [DropVoid()] if self._wait.begun else []
        turn, self._wait, unspun = self._turn, _Wait(), self._shares[NoCall.UNSPUN] > SURE
        at_rest = not (self._thrower.now.turning or self._thrower.now.hand)
        best = turn.hypotheses[0]
        if unspun or (
            at_rest and best.cause is Cause.NOTHING and best.trail.t == self._thrower.now.t
        ):
            turn.begin_next()  # or else the small doubt left would grow with each later reach
        return observations + [Advised(Advice.SPIN_FIRST)] * unspun

    def _ask(self) -> list[Observation]:
        return self._call(DropCalled(self._guesses(), sure=False))

    def _call(self, call: DropCalled) -> list[Observation]:
        if self._has_shifted() and self._thrower.spun_at is None and not self._wait.begun:
            call = replace(call, revises=True)
        elif self._has_shifted():  # the spin may have flung the old bead
            call = replace(call, sure=False)
        observations: list[Observation] = [] if self._wait.begun or call.revises else [DropBegun()]
        self._wait = _Wait()
        # A bead that was asked about may still be on the disk, and is no new drop when it shows.
        self._turn.begin_next(
            kept=[BeadState.LYING] + [BeadState.ROLLING, BeadState.LOST] * (not call.sure)
        )
        self._count_outcomes()
        return [*observations, call]
