"""The facts of a calibration that are needed outside the camera's process."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from firmware.camera import Optics

Numbering = Literal["counterclockwise", "clockwise"]


class Layout(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    picture_size: tuple[int, int] | None = None
    """Width and height. None on a table that was calibrated with no camera."""
    optics: Optics | None = None
    numbering: Numbering = "counterclockwise"
    """Which way the spools' numbers run."""
    marbles: tuple[str, ...] = ()
    """The colour names of the marbles that the camera knows."""
    hall_spools: tuple[int | None, ...] = tuple(range(1, 13))
    """The spool of each hall channel; None for a channel that never answered."""
    ring_twelve: float = 0.0
    """The pixel, maybe between two, that points at spool 12."""
    ring_clockwise: bool = True
    """Which way the ring's pixels are counted."""
