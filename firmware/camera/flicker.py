"""Avoiding bands from lamp flicker, by exposing for whole half-cycles of the mains."""

from typing import Literal

Mains = Literal[50, 60, "both"]


def flicker_us(mains: Mains) -> int:
    """Return the time of which an exposure should be a multiple.

    For "both", it lies between the times for 50 and 60 Hz, which leaves under a tenth of either's
    flicker. The time for one frequency would leave nearly a fifth of the other's.
    """
    return round(1e6 / (2 * (55 if mains == "both" else mains)))
