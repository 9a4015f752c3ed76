"""Deciding, moment by moment, whether a drop was made and how it ended. No pixels here.

A throw opens when a hand is at the turning disk. It was a drop if a bead that is not the old one
then comes to rest, or is seen to have left the disk.
"""

import math
from dataclasses import dataclass
from typing import Protocol

from pi_app.messages.observations import (
    Advice,
    Advised,
    Drop,
    DropBegun,
    DropCalled,
    DropVoid,
    Observation,
)
from pi_app.vision.moment import BeadCandidate, Moment
from pi_app.vision.reader import Verdict
from pi_app.vision.turn import GONE, SETTLED_S, UNSEEN_S, LastSeen, TurnEvidence

SLOPPY_S = 1.0  # on flat wood nothing holds it
DOUBT_S = 1.5  # a doubtful bead gets this long to roll clear, or the disk to slow
FAINT_S = 2.0  # in full view and never clear; the next player will not wait much longer
CREEPING = 0.2  # bead radii a second: about a millimetre, and more than a still bead's jitter
CREEPING_S = 4.0  # for which a bead on no number is watched, if it could creep to one meanwhile
ON_SLOPE = 1.4  # bead radii from a pocket, where the spin may be all that holds it
BESIDE, BESIDE_S = 3.0, 1.5  # bead radii from which it may yet roll in, and for how long
HOLDING_SPEED = 1.0  # radians a second
SAME_PLACE = 2.2  # bead radii by which a bead outside the pockets may shift and not have moved
ROLLED = 3.0  # bead radii; a bead that is set down by hand shifts by less
BARE_S = 0.7  # of a bare disk, before the bead counts as having left it
VISIT_S = 3.0  # a spilled bead is found within this of the hand's leaving
HIDDEN_S = 3.0  # then the players are told; hands that merely linger are gone by then
GIVE_UP_S = 8.0  # and then asked
LONGEST_ROLL_S = 25.0


class PocketJudge(Protocol):
    def __call__(self, place: complex, *, doubt: float = 0) -> Verdict: ...


@dataclass
class _Throw:
    begun_at: float | None = None
    """When `DropBegun` was sent."""
    advised: bool = False
    doubted: bool = False


class DropCaller:
    def __init__(self, judge: PocketJudge, bead_radius: float) -> None:
        self._judge, self._radius = judge, bead_radius
        self._now, self._seen, self._turn = Moment(-math.inf), LastSeen(), TurnEvidence(-math.inf)
        self._throw: _Throw | None = None
        self._answered_at = -math.inf
        self._standing: Drop | None = None
        """The last call, for as long as its bead could still overturn it."""
        self._let_go_at: complex | None = None
        """Where a bead first showed that was put on a still disk, until it is at rest."""

    @property
    def old_place(self) -> complex | None:
        return self._turn.place

    @property
    def busy(self) -> bool:
        """Whether a bead is on its way to rest, or has only just been."""
        now, turn = self._now, self._turn
        if now.t - turn.last_at < BARE_S:
            return True
        if self._throw is None or not turn.was_handled(self._seen):
            return False
        return now.bead is not None or (now.turning and now.t - self._seen.hand < UNSEEN_S)

    @property
    def due_at(self) -> float | None:
        """When the bead now in view will have lain still for long enough to be called."""
        bead = self._now.bead
        if not (bead and self._throw and self._turn.last is bead):
            return None
        due_at = bead.at_rest_from + SETTLED_S
        return due_at if self._now.t < due_at else None

    @property
    def may_have_spilled(self) -> bool:
        """Whether the base is worth searching. People also lay the bead there after a turn."""
        turn = self._turn
        thrown = self._throw and (turn.was_spun(self._seen) or (turn.loose and turn.was_on_disk))
        return bool(thrown) and self._bare_s > 0.2 and self._now.t - self._seen.hand < VISIT_S

    def step(self, moment: Moment) -> list[Observation]:
        said = self._note(moment)
        bead, turn = moment.bead, self._turn
        if bead is None:
            return said + self._wait()
        if turn.old and self._same_lie(bead, turn.old) and not turn.may_be_taken(self._seen):
            return said + self._stay(bead)
        if bead.clear:
            turn.follow(moment, bead)
        if self._standing is None and (self._throw is None or turn.set_down):
            return said + self._account_for(bead)
        verdict = self._settled(bead)
        return said + (self._rest(bead, verdict) if verdict else self._wait())

    def doubt_throw(self) -> None:
        """Has the open throw asked about, however plainly it ends."""
        if self._throw:
            self._throw.doubted = True

    def abandon(self) -> list[Observation]:
        """The footage has ended, or broken off."""
        if not self._begun:
            return []
        return self._vanish() if self._bare_s > UNSEEN_S else self._ask()

    @property
    def _begun(self) -> bool:
        return self._throw is not None and self._throw.begun_at is not None

    @property
    def _bare_s(self) -> float:
        """How long the whole disk has been in view with no bead to be seen."""
        return self._now.t - max(self._seen.bead, self._seen.hand, self._answered_at)

    def _note(self, moment: Moment) -> list[Observation]:
        seen, turn, said = self._seen, self._turn, []
        turn.note(moment, moment.t - self._now.t)
        self._now = moment
        if moment.pushed and self._begun and turn.is_over(seen, moment.t):
            said = self._ask()  # the next player did not wait
            self._turn.began_at = seen.push  # and this spin belongs to the new turn
        seen.note(moment)
        # The hand that made the last drop may still be there, and that opens nothing.
        new_hand = moment.covered and seen.no_hand >= self._answered_at
        if moment.pushed or (new_hand and moment.turning):
            if self._throw is None:
                self._throw, self._turn = _Throw(), self._turn.without_observations()
            self._turn.set_down = False
        if moment.pushed or self._turn.was_handled(seen):
            self._standing = None
        if moment.covered or moment.turning:
            self._let_go_at = None
        return said

    def _same_lie(self, bead: BeadCandidate, old: BeadCandidate) -> bool:
        """A new spin throws the old bead against its pocket's wall, which is no move."""
        apart = abs(bead.place - old.place) / self._radius
        if apart < 0.5:
            return True
        lie, was = (self._judge(each.place).candidates[0] for each in (bead, old))
        return lie == was and (lie != "sloppy" or apart < SAME_PLACE)

    def _stay(self, bead: BeadCandidate) -> list[Observation]:
        """The old bead is where it was."""
        t, start = self._now.t, self._let_go_at
        if self._throw and t - bead.since < UNSEEN_S / 2:  # it may only be rolling through
            return []
        self._turn.absence = self._turn.hidden_s = 0.0
        if not bead.clear:
            return []
        # A fingertip's shadow rides the disk too, so the spin counts until the throw is over.
        self._turn = TurnEvidence(self._turn.began_at if self._throw else t, bead)
        if start is not None and t - bead.since > SETTLED_S:
            self._let_go_at = None
            if abs(bead.place - start) > ROLLED * self._radius:
                return [Advised(Advice.SPIN_FIRST)]
        over = self._begun or t - max(self._seen.hand, self._seen.push) > BARE_S
        return self._close() if over else []

    def _account_for(self, bead: BeadCandidate) -> list[Observation]:
        """With no throw, whatever lies on the disk is the old bead."""
        now, turn = self._now, self._turn
        lain_s, alone_s = now.t - bead.since, now.t - self._seen.hand
        if self._let_go_at is None and bead.clear and 0 < alone_s < SETTLED_S:
            self._let_go_at = bead.place
        # The fingertip that spins the disk can pass for the bead, but only for a moment.
        lasting = lain_s > UNSEEN_S if bead.clear else min(lain_s, alone_s) > SETTLED_S
        if not (lasting and (bead.clear or turn.old is None or turn.absence >= GONE)):
            return []
        self._turn = TurnEvidence(now.t, bead)
        return self._close()

    def _settled(self, bead: BeadCandidate) -> Verdict | None:
        """Gives the verdict, if the bead has lain still for long enough."""
        now, seen, turn = self._now, self._seen, self._turn
        # A faint bead is asked about, but only once the disk is slow and in full view.
        in_view = turn.was_spun(seen) and now.t - max(seen.hand, seen.blur) > BARE_S
        if now.t < bead.at_rest_from + SETTLED_S or not (bead.clear or in_view):
            return None
        if turn.old and turn.absence < GONE and not turn.was_spun(seen):  # there is only one bead
            return None
        # With no spin, a bead that was never seen to roll may have been set there.
        dropped = turn.was_spun(seen) or turn.came_from is not None
        # One that no hand was seen to take may have been flung there by the spin.
        dropped &= self._standing is not None or turn.was_handled(seen)
        new = not (turn.old and self._same_lie(bead, turn.old)) or turn.was_taken(seen)
        plain = bead.clear and dropped and new and not (self._throw and self._throw.doubted)
        verdict = self._judge(bead.place, doubt=0 if plain else 0.4)
        wait_s = 0 if verdict.sure else DOUBT_S
        if verdict.candidates[0] == "sloppy" or not verdict.sure:
            wait_s = max(wait_s, _watch_s(bead, verdict, now))
        return verdict if now.t - bead.since >= wait_s else None

    def _rest(self, bead: BeadCandidate, verdict: Verdict) -> list[Observation]:
        lie, turn, said = verdict.candidates[0], self._turn, []
        if self._standing is None and (turn.was_handled(self._seen) or turn.was_spun(self._seen)):
            said = self._answer(DropCalled(verdict.candidates, verdict.sure, verdict.confidence))
        elif self._standing not in (None, lie) and bead.clear:
            self._standing = lie
            said = [DropCalled(verdict.candidates, verdict.sure, verdict.confidence, revises=True)]
        self._turn = TurnEvidence(self._now.t, bead)
        return self._close() + said

    def _wait(self) -> list[Observation]:
        """No bead is at rest. It may be rolling, hidden, spilled or in somebody's hand."""
        now, throw, turn = self._now, self._throw, self._turn
        left = self._bare_s > BARE_S and turn.loose > 0 and turn.was_leaving
        if left and self._standing not in (None, "spill"):
            self._standing, self._turn = "spill", TurnEvidence(now.t)
            return [DropCalled(("spill",), sure=True, confidence=0.99, revises=True)]
        if throw is None or not turn.was_handled(self._seen):
            return []
        if self._bare_s > BARE_S and (now.on_base or (left and self._begun)):
            return self._spill()
        if throw.begun_at is not None:
            return self._wait_for_rest(throw.begun_at) or self._wait_for_hands(throw)
        if turn.observations > 1 and turn.loose:
            throw.begun_at = now.t
            return [DropBegun()]
        spun = turn.was_spun(self._seen)
        if spun and turn.observations > 2 and turn.was_leaving and self._bare_s > VISIT_S:
            return self._ask(gone=True)  # it left beside a hand, which may have been carrying it
        if not now.turning and self._bare_s > (VISIT_S if spun else BARE_S):
            return self._close()
        return self._wait_for_hands(throw) if spun else []

    def _wait_for_rest(self, begun_at: float) -> list[Observation]:
        now, turn = self._now, self._turn
        unseen_s = now.t - turn.last_at
        if turn.last and turn.has_left and self._seen.hand > turn.last_at and unseen_s > UNSEEN_S:
            verdict = self._judge(turn.last.place)  # the next player has picked it up
            said = self._answer(DropCalled(verdict.candidates, verdict.sure, verdict.confidence))
            self._standing = None
            return said
        if min(self._bare_s, now.t - self._seen.blur) > DOUBT_S:
            return self._vanish()
        too_faint = min(unseen_s, now.t - max(self._seen.hand, self._seen.blur)) > FAINT_S
        too_long = unseen_s > GIVE_UP_S or now.t - begun_at > LONGEST_ROLL_S
        return self._ask() if too_faint or too_long else []

    def _wait_for_hands(self, throw: _Throw) -> list[Observation]:
        seen = self._seen
        hidden_s = self._now.t - max(seen.no_hand, seen.push, self._turn.last_at)
        if hidden_s > GIVE_UP_S:
            return self._ask()
        if hidden_s < HIDDEN_S or throw.advised:
            return []
        throw.advised = True
        return [Advised(Advice.BEAD_HIDDEN)]

    def _vanish(self) -> list[Observation]:
        """The disk is bare, and the bead was not seen on the base."""
        turn = self._turn
        if turn.was_leaving:
            return self._spill()
        if not turn.was_on_disk or (turn.loose < 2 and not turn.was_spun(self._seen)):
            self._throw, self._turn = _Throw(), turn.without_observations()
            return [DropVoid()]  # a fingertip, or a bead that was only carried over
        return self._ask(gone=self._seen.hand < turn.last_at + UNSEEN_S)

    def _spill(self) -> list[Observation]:
        return self._answer(DropCalled(("spill",), sure=True, confidence=0.99))

    def _ask(self, *, gone: bool = False) -> list[Observation]:
        last = self._turn.last
        near: tuple[Drop, ...] = self._judge(last.place).candidates if last else ()
        said = self._answer(DropCalled(("spill", *near) if gone else near, False, confidence=0.3))
        self._standing = None  # the players' answer stands, whatever shows later
        return said

    def _answer(self, call: DropCalled) -> list[Observation]:
        said: list[Observation] = [call] if self._begun else [DropBegun(), call]
        self._throw, self._turn, self._answered_at = None, TurnEvidence(self._now.t), self._now.t
        self._standing = call.candidates[0] if call.candidates else None
        return said

    def _close(self) -> list[Observation]:
        """Ends the throw as no drop."""
        begun, self._throw = self._begun, None
        return [DropVoid()] if begun else []


def _watch_s(bead: BeadCandidate, verdict: Verdict, now: Moment) -> float:
    """Gives how long a bead on no sure number must lie. It may creep, or be held by the spin."""
    if bead.drift > max(CREEPING, verdict.depth / CREEPING_S):
        return CREEPING_S
    if verdict.depth < ON_SLOPE and abs(now.speed) > HOLDING_SPEED:
        return CREEPING_S
    return BESIDE_S if verdict.depth < BESIDE and now.turning else SLOPPY_S
