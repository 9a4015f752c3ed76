"""The check of the ring. Pixels cannot answer, so a person has to watch."""

import contextlib
import re
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

from firmware.board import pi_model
from firmware.ring import DARK
from pi_app import real_devices
from pi_app.announce.palette import colour_of
from pi_app.doctor.context import CheckContext, CheckResult, failed, note

BOOT_CONFIG = Path("/boot/firmware/config.txt")
LAP_S = 1.5
COLOURS = {"R": "red", "G": "green", "B": "blue"}
LEAST_BRIGHTNESS = 0.1
"""So that a ring turned right down is not taken for a dead one."""

_STEADY_CLOCKS = {
    # SPI follows the core clock on these, and the clock drops when the Pi idles.
    "Pi 4": ("core_freq=500", "core_freq_min=500"),
    "Pi 3": ("core_freq=250",),
    "Zero 2": ("core_freq=250",),
}


def check_ring(context: CheckContext) -> Iterator[CheckResult]:
    ring = real_devices.ring(context.settings)
    if not ring:
        yield note("The settings give the ring no pixels.")
        return
    count = context.settings.ring.pixels
    brightness = max(context.settings.ring.brightness, LEAST_BRIGHTNESS)
    with contextlib.closing(ring):
        for name in COLOURS.values():
            context.show(f"Watch the ring: one {name} light goes round.")
            red, green, blue = (round(part * brightness) for part in colour_of(name))
            for lit in range(count):
                ring.show([(red, green, blue) if pixel == lit else DARK for pixel in range(count)])
                context.sleep(LAP_S / count)
    if context.settings.ring.wled:
        yield note(
            "One light should have gone round in red, green, then blue. If it stayed dark, turn on "
            "Receive UDP realtime in WLED's sync settings. The colours' order is set in WLED too."
        )
        return
    yield note(
        "One light should have gone round in red, green, then blue. If it stayed dark, check 5 V, "
        "the common ground, and that GPIO 10 reaches DIN through the level shifter. If it stopped "
        f"short, set ring.pixels (now {count})."
    )
    yield note(_colour_order_cures(context.settings.ring.colour_order))
    if missing := _missing_clock_lines():
        yield failed(
            "The core clock is not held steady, so pixels can turn white. "
            f"Add {' and '.join(missing)} to {BOOT_CONFIG}, and reboot."
        )


def _colour_order_cures(in_force: str) -> str:
    """Return the colour order to set for each wrong order in which the laps may have been seen."""
    cures = []
    for seen in list(permutations(COLOURS))[1:]:
        order = in_force.translate(str.maketrans("RGB", "".join(seen)))
        cures.append(f'"{order}" for {", ".join(COLOURS[letter] for letter in seen)}')
    return f"If the colours came in another order, set ring.colour_order: {'; '.join(cures)}."


def _missing_clock_lines() -> list[str]:
    model = pi_model() or ""
    needed = next((lines for board, lines in _STEADY_CLOCKS.items() if board in model), ())
    config = BOOT_CONFIG.read_text(errors="replace") if needed and BOOT_CONFIG.exists() else ""
    return [line for line in needed if not re.search(rf"^\s*{line}\b", config, re.MULTILINE)]
