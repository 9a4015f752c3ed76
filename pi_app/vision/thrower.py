"""Following the hand through a throw, to give the chances of what it has done with the bead."""

import math

from pi_app.vision.moment import HandReach, Moment

# Rates, in times a second. None is quite 0, since a hand may have been missed.
LETTING_GO = {HandReach.AWAY: 0.01, HandReach.NEAR: 0.2, HandReach.AT_RIM: 0.4, HandReach.OVER: 5.0}
TAKING_UP = 2.0  # with a hand at the bead
COMING_BACK = 0.3  # scales LETTING_GO for a hand that left the disk after the spin and came back
UNSPUN = 0.02  # scales LETTING_GO on a disk that has not been spun since the last call

SPINNING_S = 0.22  # after a push, for which the hand is still busy with the spin
KNOB_S = 0.45  # the same, for a hand that spins by a knob and so is over the disk already
LATE_S = 0.55  # after a spin, by when the hand that made it has come over the disk to drop
AWAY_S = 0.3  # with no arm at the rim after a spin; a thrower's arm stays there
REACH_S = 1.2  # a hand that stays for longer is not passing, but hovering over the bead
ROLL_S = 1.0  # for which a bead rolls, about
CATCHING_SPEED = 2.5  # radians a second, at which the bead is half as often taken off the disk
BRAKING = 3.0  # radians a second lost each second; friction takes less, and a hand more
LONGEST_GAP_S = 0.3  # between looks, unless nothing has moved


class Thrower:
    def __init__(self) -> None:
        self.now = self.before = Moment(-math.inf)
        self.gap_s = 0.0
        self.spun_at: float | None = None
        """When the disk was last spun, if that was since the last call."""
        self.reaching = False
        """Whether the hand came back after the spin, and is reaching across the disk."""
        self.letting_go = 0.0
        """The chance that a hand with the bead has dropped it since the last look."""
        self._has_dropped, self._spinning_until = False, -math.inf
        # How long the disk has been covered, had a hand over it, had no arm, and been hidden.
        self._covered_s = self._over_s = self._away_s = self._hidden_s = 0.0

    @property
    def came_back(self) -> bool:
        """Whether the hand left after the spin and has just come back, perhaps with the bead."""
        return self._away_s > AWAY_S and 0 < self._covered_s < REACH_S

    @property
    def taking_up(self) -> float:
        """The chance that a hand at the bead has taken it up since the last look."""
        touch_s = self.gap_s if self.before.covered else self.gap_s / 3
        speed = 0 if self.now.hidden else self.now.speed  # a hand may have stopped a hidden disk
        return TAKING_UP * touch_s / (1 + (speed / CATCHING_SPEED) ** 2)

    @property
    def not_hiding(self) -> float:
        """The chance that a bead which is out of sight is not simply lying under the hand."""
        return math.exp(-self._over_s / ROLL_S) if self.now.hand >= HandReach.OVER else 1.0

    def end_turn(self) -> None:
        self.spun_at, self._has_dropped = None, True

    def follow(self, now: Moment) -> None:
        before, self.before, self.now = self.now, self.now, now
        gap_s = self.gap_s = min(now.t - before.t, LONGEST_GAP_S)
        starts = now.turning and not before.turning
        if now.pushed or (starts and (now.hand or before.hand)):
            self.spun_at = now.t - gap_s * now.pushed  # a push takes two looks to show
            if now.t > self._spinning_until + ROLL_S:  # or else it is the same spin, still showing
                by_knob = before.hand >= HandReach.OVER
                self._spinning_until = now.t + (KNOB_S if by_knob else SPINNING_S)
            self._over_s = self._away_s = 0.0
            self.reaching = self._has_dropped = False
        late = now.t - self._over_s - (self.spun_at or -math.inf) > LATE_S
        self.reaching |= now.hand is HandReach.ACROSS and late
        self.reaching &= now.covered and self._over_s < REACH_S
        self._has_dropped &= now.covered
        self._covered_s = self._covered_s + gap_s if before.covered else 0.0
        self._over_s = self._over_s + gap_s if before.hand >= HandReach.OVER else 0.0
        self._away_s += gap_s * (not (now.covered or now.arm_at_rim))
        # A whole throw may have passed while the disk was hidden.
        unseen_s = max(self._hidden_s - SPINNING_S, 0) * (starts or now.pushed)
        self.letting_go = (
            self._rate_of_letting_go() * gap_s + LETTING_GO[HandReach.AT_RIM] * unseen_s
        )
        self._hidden_s = min(self._hidden_s + gap_s, 2 * ROLL_S) if now.hidden else 0.0

    def _rate_of_letting_go(self) -> float:
        now, before = self.now, self.before
        braking = abs(before.speed) - abs(now.speed) > BRAKING * self.gap_s + 1
        busy = braking or now.t < self._spinning_until or self.reaching or self._has_dropped
        # It may have come over the disk only just before this look.
        hand = min(
            now.hand, max(before.hand, HandReach.AT_RIM), HandReach.NEAR if busy else HandReach.OVER
        )
        rate = LETTING_GO[hand] * (COMING_BACK if self.came_back else 1)
        return rate if self.spun_at is not None and now.turning else rate * UNSPUN
