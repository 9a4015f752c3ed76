"""A call from the camera, as the arbiter stores it."""

from dataclasses import dataclass, field

from pi_app.arbiter.seats import Arm
from pi_app.messages.observations import Drop


@dataclass(frozen=True, slots=True)
class Call:
    """The camera's guesses at a drop, and the arm that it saw."""

    at: float
    candidates: tuple[Drop, ...]
    sure: bool
    arm: Arm = field(default_factory=Arm)
