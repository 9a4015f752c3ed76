"""Checks of the GPIO back end, the halls and the buttons."""

import contextlib
import os
from collections.abc import Iterator, Mapping

from firmware.switches import Switches
from firmware.switches.back_end import find_back_end, has_pins
from firmware.switches.usb_keys import input_devices
from pi_app import real_devices
from pi_app.doctor.context import CheckContext, CheckResult, failed, note, ok
from pi_app.switches import POLL_S


def check_gpio(context: CheckContext) -> Iterator[CheckResult]:
    if not has_pins():
        yield note("This is not a Raspberry Pi, so it has no GPIO pins.")
        return
    factory = find_back_end()
    chip = f" on gpiochip{factory.chip}" if hasattr(factory, "chip") else ""
    yield ok(f"gpiozero uses {type(factory).__name__}{chip}.")


def check_halls(context: CheckContext) -> Iterator[CheckResult]:
    halls = real_devices.halls(context.settings)
    if not halls:
        yield note("The settings list no halls.")
        return
    pins = {f"hall {n}": pin for n, pin in enumerate(context.settings.pins.halls, start=1)}
    yield from _try_switches(
        context,
        halls,
        pins,
        ask="Set a magnetic marble on each spool in turn, and lift it off.",
        if_closed="Take any marble off; else look for a short to ground or a switch turned round.",
        if_open="Check the supply and output wires, and that the switch is at the top of the bore.",
    )


def check_buttons(context: CheckContext) -> Iterator[CheckResult]:
    if not has_pins():
        yield note("In a terminal the keys a and b stand in for the buttons; capitals hold them.")
        return
    if barred := sorted(str(path) for path in input_devices() if not os.access(path, os.R_OK)):
        yield failed(
            f"{barred[0]} cannot be read, so no USB keyboard or clicker will serve as the buttons. "
            "Put this user in the input group."
        )
    yield from _try_switches(
        context,
        _CombinedSwitches(real_devices.buttons(context.settings), real_devices.usb_keys()),
        {"A": context.settings.pins.button_a, "B": context.settings.pins.button_b},
        ask="Press A, then B: wired, or on a USB keyboard, clicker or arcade board.",
        if_closed="Look for a short to ground; on a four-legged button, use opposite corners.",
        if_open="Check the wires to the pin and to ground.",
    )


class _CombinedSwitches:
    """Several banks read as one, in which a switch is closed if it is closed in any."""

    def __init__(self, *banks: Switches) -> None:
        self._banks = banks

    def read(self) -> tuple[bool, ...]:
        return tuple(map(any, zip(*(bank.read() for bank in self._banks), strict=True)))

    def close(self) -> None:
        for bank in self._banks:
            bank.close()


def _try_switches(
    context: CheckContext,
    switches: Switches,
    pins: Mapping[str, int],
    *,
    ask: str,
    if_closed: str,
    if_open: str,
) -> Iterator[CheckResult]:
    with contextlib.closing(switches):
        seen = _watch(context, switches, list(pins), ask)

    def only_ever(closed: bool) -> list[str]:
        return [f"{name} (GPIO {pins[name]})" for name in pins if seen[name] == {closed}]

    stuck, silent = only_ever(True), only_ever(False)
    if stuck:
        yield failed(f"Closed throughout: {', '.join(stuck)}. {if_closed}")
    if len(stuck) + len(silent) == len(pins):
        yield note(f"The pins can be read, but none changed. If you did work them: {if_open}")
    elif silent:
        yield failed(f"Never closed: {', '.join(silent)}. {if_open}")
    elif not stuck:
        yield ok(f"All {len(pins)} closed and opened.")


def _watch(
    context: CheckContext, switches: Switches, names: list[str], ask: str
) -> dict[str, set[bool]]:
    """Watch until each switch has both closed and opened, or time is up. Return the levels seen."""
    seen: dict[str, set[bool]] = {name: set() for name in names}
    now = news_at = context.clock()
    while True:
        cells = []
        for name, closed in zip(names, switches.read(), strict=True):
            if closed not in seen[name]:
                seen[name].add(closed)
                news_at = now
            sign = "#" if closed else "+" if len(seen[name]) == 2 else "."
            cells.append(f"{name.removeprefix('hall ')}[{sign}]")
        context.show(f"{ask}\n{' '.join(cells)}\n# closed now, + has worked, . not yet")
        if all(len(levels) == 2 for levels in seen.values()) or now - news_at >= context.wait_s:
            return seen
        context.sleep(max(now + POLL_S - context.clock(), 0))
        now = context.clock()
