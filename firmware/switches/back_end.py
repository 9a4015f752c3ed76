"""Choosing how gpiozero reaches the pins: lgpio, else RPi.GPIO."""

from __future__ import annotations

import contextlib
import functools
import logging
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from firmware.board import pi_model
from firmware.errors import DeviceError

if TYPE_CHECKING:
    from gpiozero import Factory

DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
"""The chip behind the 40-pin header of a Pi 5, a Pi 4 and older boards. Its number moves."""

_log = logging.getLogger(__name__)


def has_pins() -> bool:
    return "GPIOZERO_PIN_FACTORY" in os.environ or pi_model() is not None


@functools.cache
def find_back_end() -> Factory:
    """Return the process's one pin factory. A failure is not cached, so it can be retried."""
    if not has_pins():
        raise DeviceError("This computer has no GPIO pins. Halls and buttons need a Raspberry Pi.")
    failures = []
    forced = "GPIOZERO_PIN_FACTORY" in os.environ
    attempts = (
        {"gpiozero": _factory_from_environment}
        if forced
        else {"lgpio": _lgpio, "RPi.GPIO": _rpi_gpio}
    )
    for name, attempt in attempts.items():
        try:
            factory = attempt()
        except Exception as error:  # noqa: BLE001 (ImportError, RuntimeError, lgpio.error, ...)
            failures.append(f"{name}: {error}")
        else:
            _log.info("GPIO back end: %s", type(factory).__name__)
            return factory
    raise DeviceError(
        f"No GPIO back end works ({'; '.join(failures)}). "
        "Run `sudo apt install python3-lgpio`, and put this user in the gpio group."
    )


def _factory_from_environment() -> Factory:
    from gpiozero import Device

    Device.ensure_pin_factory()
    return Device.pin_factory


def _lgpio() -> Factory:
    # Importing lgpio makes a pipe in the working directory, and fails if it cannot.
    with contextlib.ExitStack() as detour:
        if not os.access(".", os.W_OK):
            scratch = detour.enter_context(tempfile.TemporaryDirectory())
            detour.enter_context(contextlib.chdir(scratch))
        from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=_header_chip())


def _header_chip() -> int:
    import lgpio

    seen = []
    for number in sorted(int(path.name[8:]) for path in DEVICES.glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error as error:
            seen.append(f"gpiochip{number}: {error}")
            continue
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return number
        seen.append(label)
    raise DeviceError(f"the header's chip is not among {seen}")


def _rpi_gpio() -> Factory:
    from gpiozero.pins.rpigpio import RPiGPIOFactory

    return RPiGPIOFactory()
