"""One call of the camera's, as the arbiter keeps it."""

from dataclasses import dataclass, field

from pi_app.arbiter.seats import Arm
from pi_app.messages.observations import Drop


@dataclass(frozen=True, slots=True)
class Call:
    """What the camera made of a drop."""

    at: float
    candidates: tuple[Drop, ...]
    sure: bool
    arm: Arm = field(default_factory=Arm)
