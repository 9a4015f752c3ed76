"""Working out when the camera can see the bead past the hands."""

import cmath
import math

from pi_app.sim.lens import Lens
from pi_app.sim.scene import Ball, Hand, Nudge
from pi_app.sim.world import World

HALF_A_HAND = 45.0


def in_view_from(world: World, t: float) -> float:
    """Return the first moment from `t` on at which no hand or arm hides the bead."""
    lens = Lens(world.board, Nudge())
    while bead := world.bead.at(t):
        hands = (track.at(t) for track in (world.hand, *world.other_hands))
        if not any(_hides(lens, hand, bead) for hand in hands if hand):
            break
        t += 1 / world.board.fps
    return t


def _hides(lens: Lens, hand: Hand, bead: Ball) -> bool:
    tips = lens.pixel(hand.place, hand.height)
    arm = lens.pixel(hand.place + cmath.rect(1, hand.seat), hand.height) - tips
    from_tips = (lens.pixel(bead.place, bead.height) - tips) / arm
    return math.hypot(min(from_tips.real - HALF_A_HAND, 0), from_tips.imag) <= HALF_A_HAND
