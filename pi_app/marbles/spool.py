"""Deciding whether one spool holds a marble, from its switch and from the camera."""

from dataclasses import dataclass

from pi_app.messages.part import earliest, is_due

SETTLE_S = 0.6
"""A marble counted along the spools touches each for less than this."""
CAMERA_LAG_S = 2.0
"""The camera reports only changes, so this long a silence with a clear view means none."""
STUCK_S = 5.0
"""A switch that is closed this long on a plainly bare spool is stuck. It exceeds the lag."""
STUCK_AFTER_MOVES = 40
"""With no camera, a switch closed through this many moves is stuck: no round is that long."""


@dataclass(slots=True)
class Spool:
    closed: bool = False
    """What the switch says this instant."""
    flipped_at: float = 0.0
    flipped_by_hand: bool = False
    felt: bool = False
    """The switch's state once it has held for SETTLE_S."""
    colour: str | None = None
    """What the camera last saw here."""
    hidden: bool = False
    clear_since: float | None = None
    """Since when the camera has had a clear view; None while it has not."""
    still_since: float | None = 0.0
    """Since when no hand has been over the board; None while one is."""
    switch_is_ahead: bool = False
    """Whether a hand has changed what the switch feels, and the camera has yet to see it."""
    confirmed: bool = False
    """Whether a hand closed the switch, so there may be a marble that the camera cannot see."""
    moves_elsewhere: int = 0
    stuck: bool = False

    @property
    def occupied(self) -> bool:
        felt = self.felt and not self.stuck
        if self.switch_is_ahead:
            return felt
        return self.colour is not None or (felt and self.confirmed)

    @property
    def known_colour(self) -> str | None:
        return None if self.switch_is_ahead else self.colour

    def feel(self, now: float, *, closed: bool, hands: bool) -> None:
        if closed != self.closed:
            self.closed = closed
            self.flipped_at = now
            self.flipped_by_hand = hands or self.clear_since is None

    def see(self, now: float, colour: str | None) -> None:
        if colour != self.colour:
            self.colour = colour
            self.switch_is_ahead = self.confirmed = False
            if self.clear_since is not None:
                self.clear_since = now

    def cover(self, now: float, *, covered: bool) -> None:
        if covered:
            self.clear_since = None
        elif self.clear_since is None:
            self.clear_since = now

    def note_hands(self, now: float, *, hands: bool) -> None:
        if hands:
            self.still_since = None
        elif self.still_since is None:
            self.still_since = now

    def lose_sight(self) -> None:
        """Keep the colour only while the switch shows that the same marble is still there."""
        self.confirmed = self.felt
        if not self.felt or self.stuck:
            self.colour = None

    def apply_timeouts(self, now: float) -> bool:
        """Apply the timeouts that have run out. Return True if a marble has just been set down."""
        settles = is_due(self._settles_at(), now)
        if settles:
            self._settle()
        if is_due(self._caught_up_at(), now):
            self.switch_is_ahead = False
        if is_due(self._stuck_at(), now) or self._outlasted_its_round():
            self.stuck = True
        return settles and self.felt

    def deadline(self) -> float | None:
        return earliest((self._settles_at(), self._caught_up_at(), self._stuck_at()))

    def _settle(self) -> None:
        self.felt = self.closed
        self.confirmed = self.felt and self.flipped_by_hand
        # A change with no hand near means only that the marble's magnet has rolled over.
        if self.flipped_by_hand and not self.stuck and self.felt != (self.colour is not None):
            self.switch_is_ahead = True
        self.stuck = False
        self.moves_elsewhere = 0

    def _settles_at(self) -> float | None:
        return None if self.closed == self.felt else self.flipped_at + SETTLE_S

    def _caught_up_at(self) -> float | None:
        if not self.switch_is_ahead or self.clear_since is None:
            return None
        # While other marbles are being moved the camera delays its report, and a marble that was
        # lifted must not seem to come back meanwhile.
        still_since = 0.0 if self.felt else self.still_since
        if still_since is None:
            return None
        return max(self.clear_since, still_since, self.flipped_at + SETTLE_S) + CAMERA_LAG_S

    def _stuck_at(self) -> float | None:
        feels_nothing_real = self.felt and self.closed and not self.occupied
        if self.stuck or not feels_nothing_real or self.clear_since is None:
            return None
        return max(self.clear_since, self.flipped_at) + STUCK_S

    def _outlasted_its_round(self) -> bool:
        return self.felt and self.known_colour is None and self.moves_elsewhere >= STUCK_AFTER_MOVES
