"""Makes the call once one outcome of the turn leads by the margin, and asks if none comes to."""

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
from pi_app.vision.moment import Hand, Moment
from pi_app.vision.outcomes import NoCall, Outcome, OutcomeJudge, PocketJudge
from pi_app.vision.reader import CANDIDATES
from pi_app.vision.trail import Trail
from pi_app.vision.turn import Cause, State, TurnModel

SURE = 0.97
"""The margin. An outcome with this share of the weight is called, and anything less is asked."""
NEGLIGIBLE = 1e-4  # of the weight; no evidence that is still to come could make it the lead
DOUBT_S = 1.5  # with the disk in full view, in which an outcome may still take the lead
HIDDEN_S = 3.0  # then the players are told; hands that merely linger are gone by then
GIVE_UP_S = 8.0  # and then asked
LONGEST_ROLL_S = 25.0
LEFT_S = 0.2  # with no hand over the disk, between one throw and the next
THROW_S = 1.5  # a spin that follows the last one sooner is a second push, and not the next player's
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
    in_view_s: float = 0.0
    """How long the hand has been away from a bead that it likely dropped."""


class DropCaller:
    def __init__(self, judge: PocketJudge, bead_radius: float) -> None:
        self._radius = max(bead_radius, LEAST_RADIUS)
        self._judge = OutcomeJudge(judge, self._radius)
        self._turn, self._wait = TurnModel(self._radius, self._judge.same_pocket), _Wait()
        self._pushed_at = -math.inf
        self._count_outcomes()

    @property
    def bead(self) -> Trail | None:
        """The trail of the bead, if the last frame likely showed it."""
        t = self._turn.now.t
        shown = [each for each in self._turn.hypotheses if each.trail and each.trail.t == t]
        return shown[0].trail if sum(each.weight for each in shown) > 0.5 else None

    @property
    def is_open(self) -> bool:
        """Whether there may be a drop of which the players have not been told."""
        return self._shares[NoCall.NO_DROP] + self._shares[NoCall.UNSPUN] <= SURE

    @property
    def expects_drop(self) -> bool:
        """Whether a hand is at a disk that has been spun, or a dropped bead is not yet called."""
        now, spun = self._turn.now, self._turn.spun_at is not None
        return self.due_at < math.inf or (now.turning and (self.is_open or (spun and now.hand > 0)))

    @property
    def may_have_spilled(self) -> bool:
        """Whether the base is worth searching. People also lay the bead there after a turn."""
        gone, on_disk = (
            sum(each.weight for each in self._turn.hypotheses if each.state in states)
            for states in ((State.LOST, State.SPILLED), (State.ROLLING, State.LYING))
        )
        thrown = self._turn.spun_at is not None or self._wait.begun
        return thrown and gone > NEGLIGIBLE and on_disk < max(gone, 1 - SURE)

    def step(self, moment: Moment) -> list[Observation]:
        turn, said = self._turn, []
        if moment.pushed and moment.hand and abs(moment.speed) > THROWING_SPEED:
            if (
                moment.t - self._pushed_at > THROW_S
                and self._wait.in_view_s > LEFT_S
                and self.is_open
            ):
                said = self._ask()  # the next player did not wait
                turn.begin_next(taken_up=True)
            self._pushed_at = moment.t
        gap_s = min(moment.t - turn.now.t, 1)
        turn.weigh(moment)
        self._count_outcomes()
        lead, share = max(self._shares.items(), key=lambda each: each[1])
        if not self.is_open:
            return said + self._no_drop()
        if share > SURE and not isinstance(lead, NoCall):
            others = (each for each in self._guesses() if each != lead)
            return said + self._call(DropCalled((lead, *others)[:CANDIDATES], True, share))
        return said + self._keep_waiting(gap_s)

    def abandon(self) -> list[Observation]:
        """Settles what was open when the footage ended, or the camera lost sight of the disk."""
        seen = self._wait.begun or self._turn.now.in_view > 0
        return self._ask() if self.is_open and seen else self._no_drop()

    def _count_outcomes(self) -> None:
        self._shares: dict[Outcome, float] = defaultdict(float)
        self.due_at = math.inf
        """When the bead now in view will have lain still for long enough to be called."""
        for each in self._turn.hypotheses:
            if each.weight > NEGLIGIBLE:
                outcome, due_at = self._judge.outcome(each, self._turn.now)
                self._shares[outcome] += each.weight
                self.due_at = due_at if each.weight > 0.5 else self.due_at

    def _keep_waiting(self, gap_s: float) -> list[Observation]:
        now, wait, moving = self._turn.now, self._wait, self._shares[NoCall.MOVING]
        was_hidden_s, undecided = wait.hidden_s, moving < 0.5 and not now.pushed
        wait.in_view_s += (
            gap_s * now.in_view * (now.hand < Hand.OVER and self._shares[NoCall.NO_DROP] < 0.5)
        )
        wait.open_s += gap_s
        wait.hidden_s = wait.hidden_s + gap_s if undecided else 0
        wait.doubt_s = wait.doubt_s + gap_s * now.in_view if undecided and not now.covered else 0
        if wait.doubt_s > DOUBT_S or wait.hidden_s > GIVE_UP_S or wait.open_s > LONGEST_ROLL_S:
            return self._ask()
        if moving > SURE and not wait.begun and not self._has_shifted():
            wait.begun = True
            return [DropBegun()]
        newly_hidden = now.covered and was_hidden_s <= HIDDEN_S < wait.hidden_s
        return [Advised(Advice.BEAD_HIDDEN)] if newly_hidden else []

    def _has_shifted(self) -> bool:
        """Says whether the likeliest news is that the old bead has moved by itself."""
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
        said: list[Observation] = [DropVoid()] if self._wait.begun else []
        self._wait = _Wait()
        if self._shares[NoCall.UNSPUN] > SURE:
            self._turn.begin_next()
            said.append(Advised(Advice.SPIN_FIRST))
        return said

    def _ask(self) -> list[Observation]:
        return self._call(DropCalled(self._guesses(), sure=False, confidence=0.3))

    def _call(self, call: DropCalled) -> list[Observation]:
        if self._has_shifted() and self._turn.spun_at is None and not self._wait.begun:
            call = replace(call, revises=True)
        elif self._has_shifted():  # the spin may have flung the old bead
            call = replace(call, sure=False, confidence=0.3)
        said: list[Observation] = [] if self._wait.begun or call.revises else [DropBegun()]
        self._wait = _Wait()
        self._turn.begin_next()
        self._count_outcomes()
        return [*said, call]
