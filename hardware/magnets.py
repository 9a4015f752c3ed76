"""Will the hall switch feel the marble? The magnet's field, calculated with magpylib."""

import math
from dataclasses import dataclass
from typing import Any

import magpylib
import numpy as np

from firmware.errors import TimediskError
from hardware.command import print_sums, table

N42_TESLA = 1.3
OPERATE_MT = 4.8
"""The most that a DRV5032FA may need. It feels either pole, but only across its face."""
BRIM_SPARE_MM = 0.4
"""As in marble.scad."""


@dataclass(frozen=True, slots=True)
class Felt:
    upright_mt: float
    strongest_mt: float
    """The field with the magnet turned whichever way is strongest."""
    share_tripping: float
    """The share of the ways that the marble can lie in which it closes the switch."""


def feel(
    sizes: dict[str, float], *, below: float, aside: float = 0, most_tilt: float = math.pi / 2
) -> Felt:
    """Calculate the field at a switch lying flat, so many millimetres from the marble's centre."""
    # These are spaced so that a marble that is set down blindly is as likely at each.
    tilts = np.arccos(np.linspace(1, math.cos(most_tilt), 1001))
    turns = np.linspace(0, np.pi, 19 if aside else 1)
    tilt, turn = (grid.ravel() for grid in np.meshgrid(tilts, turns))
    # The magnet stays put while the switch goes round it. `up` and `out` are the table's axes.
    up = np.column_stack([np.sin(tilt), np.zeros_like(tilt), np.cos(tilt)])
    out = np.column_stack([np.cos(tilt) * np.cos(turn), np.sin(turn), -np.sin(tilt) * np.cos(turn)])
    magnet: Any = magpylib.magnet.Cylinder(  # type: ignore[no-untyped-call, unused-ignore]
        polarization=(0, 0, N42_TESLA),
        dimension=(sizes["magnet_diameter"] / 1000, sizes["magnet_height"] / 1000),
    )
    field = magnet.getB((aside * out - below * up) / 1000)
    across_mt = 1000 * np.abs(np.sum(field * up, axis=1))
    return Felt(float(across_mt[0]), float(across_mt.max()), float(np.mean(across_mt > OPERATE_MT)))


def seat_height(sizes: dict[str, float]) -> float:
    """Return how far the marble's centre is above the spool, as it sits on the rim of the bore."""
    marble, bore = sizes["marble_diameter"], sizes["bore_diameter"]
    if bore >= marble:
        raise TimediskError("The marble would fall into the bore. Check both diameters.")
    if math.hypot(sizes["magnet_diameter"], sizes["magnet_height"]) >= marble:
        raise TimediskError("The magnet does not fit in the marble. Choose a smaller one.")
    return math.sqrt(marble**2 - bore**2) / 2


def brim_radius(sizes: dict[str, float]) -> float:
    """Return the radius of a brim that keeps the marble from sitting sideways.

    Set down sideways, a brim of radius R stands on two points of a bore of radius b. It tips over
    until the ball, of radius r, meets the rim. Its centre is then (R² - r²) / 2b from the axis,
    and if that is more than b, it rolls on out of the bore.
    """
    bore = max(sizes["bore_diameter"], sizes["printed_bore_diameter"]) / 2
    return math.hypot(sizes["marble_diameter"] / 2, math.sqrt(2) * bore) + BRIM_SPARE_MM


def report(sizes: dict[str, float]) -> str:
    seat = seat_height(sizes)
    most_tilt = math.asin(seat / brim_radius(sizes))  # there the brim meets the spool's top
    inside_switch = sizes["switch_thickness"] / 2
    on_stalk = seat + sizes["switch_depth"] + inside_switch
    under_spool = seat + sizes["spool_height"] + inside_switch
    places = {
        "on the stalk or plug": on_stalk,
        "3 mm lower": on_stalk + 3,
        "under the spool": under_spool,
        "under the board": under_spool + sizes["board_thickness"],
    }
    rows = []
    for place, below in places.items():
        felt = feel(sizes, below=below, most_tilt=most_tilt)
        upright, tripping = f"{felt.upright_mt:.1f} mT", f"{felt.share_tripping:.0%}"
        rows.append((place, f"{below:.1f} mm", upright, tripping))

    next_spool = sizes["spool_circle_diameter"] * math.sin(math.pi / 12)
    neighbour = feel(sizes, below=on_stalk, aside=next_spool)
    waiting = feel(
        sizes,
        below=on_stalk - seat - sizes["spool_height"] + sizes["marble_diameter"] / 2,
        aside=(sizes["spool_diameter"] + sizes["marble_diameter"]) / 2,
    )
    heads = "Switch", "From the marble's centre", "Magnet upright", f"Ways over {OPERATE_MT} mT"
    return (
        f"{table(heads, rows)}\n\n"
        f"The brim lets a marble lean {math.degrees(most_tilt):.0f}° at most. "
        f"A marble on the next spool gives at most {neighbour.strongest_mt:.2f} mT, "
        f"and one lying against this spool {waiting.strongest_mt:.1f} mT."
    )


if __name__ == "__main__":
    print_sums(report, __doc__)
