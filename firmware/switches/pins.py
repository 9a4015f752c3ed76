"""Switches between GPIO pins and ground.

They are polled: `InputDevice` asks for no edge detection, which RPi.GPIO has lost on newer
kernels and which lgpio debounces differently. Levels read alike on every back end.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from firmware.errors import DeviceError
from firmware.switches.back_end import find_back_end

if TYPE_CHECKING:
    from gpiozero import Factory, InputDevice


_log = logging.getLogger(__name__)


class PinSwitches:
    def __init__(
        self, pins: Sequence[int], *, back_end: Callable[[], Factory] = find_back_end
    ) -> None:
        """Take the pins' BCM numbers, and a function that returns the gpiozero pin factory."""
        self._pins = pins
        self._back_end = back_end
        self._inputs: list[InputDevice] = []

    def read(self) -> tuple[bool, ...]:
        try:
            if not self._inputs:
                self._claim()
            return tuple(not switch.pin.state for switch in self._inputs)
        except DeviceError:
            self.close()
            raise
        except Exception as error:  # each back end has error classes of its own
            self.close()
            raise DeviceError(
                f"The GPIO pins cannot be read ({error}). If it lasts, restart the Pi."
            ) from error

    def close(self) -> None:
        inputs, self._inputs = self._inputs, []
        for switch in inputs:
            try:
                switch.close()
            except Exception as error:  # noqa: BLE001 (the other pins must still be freed)
                _log.warning("A GPIO pin could not be freed: %s", error)

    def _claim(self) -> None:
        from gpiozero import InputDevice

        factory = self._back_end()
        for pin in self._pins:
            try:
                self._inputs.append(InputDevice(pin, pull_up=True, pin_factory=factory))
            except Exception as error:
                raise DeviceError(
                    f"GPIO {pin} is busy or barred ({error}). Stop the program or remove the "
                    "overlay that holds it, or choose another pin in the settings."
                ) from error
