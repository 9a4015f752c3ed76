"""An arm, which comes from a seat and makes one movement after another."""

import cmath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pi_app.sim.scene import Ball, Hand
from pi_app.sim.track import Track, ease

OUT_OF_VIEW = 470.0
CARRYING_HEIGHT = 70.0
REACH_S = 0.45
GRIP_DEPTH = 7.0
"""How far below the fingertips a held ball's centre is."""


class SeatedPerson(NamedTuple):
    angle: float
    person: int | None = None
    """Whose skin and sleeve the arm has. With None they go by the seat."""


class SimulatedArm:
    def __init__(self, track: Track[Hand | None]) -> None:
        self._track = track
        self.free_at = 0.0
        self.seat = 1.1
        """The angle from which it comes."""
        self.person: int | None = None

    @contextmanager
    def over_board(self) -> Iterator[None]:
        """Bring the arm into view for a block, and then take it out, unless it was in already."""
        if self._track.at(self.free_at):
            yield
            return
        away = cmath.rect(OUT_OF_VIEW, self.seat)
        self._track.hold(self.free_at, Hand(away, CARRYING_HEIGHT, self.seat, person=self.person))
        yield
        self.move(away, CARRYING_HEIGHT, REACH_S, pinching=self._hand().pinching)
        self._track.hold(self.free_at, None)

    def move(
        self, place: complex, height: float, seconds: float, *, pinching: bool = False
    ) -> None:
        start, seat, person = self._hand(), self.seat, self.person

        def course(share: float) -> Hand:
            gone = ease(share)
            there = start.place + (place - start.place) * gone
            return Hand(
                there, start.height + (height - start.height) * gone, seat, pinching, person
            )

        self._track.glide(self.free_at, seconds, course)
        self.free_at += seconds

    def follow(self, place: Callable[[float], complex], height: float, seconds: float) -> None:
        """Keep the open hand at a place that moves with time."""
        seat, person = self.seat, self.person
        self._track.follow(self.free_at, lambda t: Hand(place(t), height, seat, person=person))
        self.free_at += seconds
        self._track.hold(self.free_at, Hand(place(self.free_at), height, seat, person=person))

    def take(self, thing: Track[Ball | None]) -> None:
        """Pinch a thing where it will be when the hand gets there. One out of view is fetched."""
        if ball := thing.at(self.free_at + REACH_S):
            self.move(ball.place, ball.height + GRIP_DEPTH, REACH_S, pinching=True)
        thing.follow(self.free_at, self._held)

    def put(self, thing: Track[Ball | None], ball: Ball, seconds: float = REACH_S) -> None:
        self.move(ball.place, ball.height + GRIP_DEPTH, seconds, pinching=True)
        thing.hold(self.free_at, ball)

    def _hand(self) -> Hand:
        hand = self._track.at(self.free_at)
        assert hand, "the arm moves only within `over_board`"
        return hand

    def _held(self, t: float) -> Ball | None:
        """Return where the held ball is, or None while an open hand has it out of sight."""
        hand = self._track.at(t)
        return Ball(hand.place, hand.height - GRIP_DEPTH) if hand and hand.pinching else None
