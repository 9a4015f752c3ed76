"""Debounces the switches into presses of the buttons and magnets felt by the halls."""

from firmware.errors import DeviceError
from firmware.switches import Switches
from pi_app.health import Health
from pi_app.messages.inputs import (
    Button,
    ButtonDown,
    Device,
    DeviceFound,
    HallsFelt,
    Pressed,
    SwitchInput,
    Tick,
)

POLL_S = 0.01
BUTTON_SETTLE_S = 0.025
"""Longer than a push button bounces, shorter than the briefest tap."""
HALL_SETTLE_S = 0.1
"""A slow hall switch samples every 75 ms at worst, so this filters out one bad sample."""
HOLD_S = 1.5
LONGEST_TAP_S = 0.8
"""A longer press counts as a hold even if released early. A hold alone changes nothing."""


class _Bank:
    """Polls switches, and accepts a new level once it has lasted for the settling time."""

    def __init__(
        self, switches: Switches, device: Device, settle_s: float, found_message: DeviceFound | None
    ) -> None:
        """Set up the bank. `found_message` is sent when a switch first closes."""
        self._found_message = found_message
        self._switches = switches
        self._health = Health(device)
        self._settle_s = settle_s
        self._closed: list[bool] | None = None
        self._differs_since: dict[int, float] = {}
        self._deadline = 0.0

    @property
    def at_rest(self) -> bool:
        """Whether all levels have settled, so that simulated time may skip the polls."""
        return self._closed is not None and not self._differs_since

    def deadline(self) -> float:
        return self._deadline

    def close(self) -> None:
        self._switches.close()

    def _poll(self, now: float) -> tuple[list[SwitchInput], dict[int, float]]:
        """Return news of the device, and the time at which each changed switch began to change."""
        if not self._health.worth_trying(now):
            return [], {}
        try:
            levels = self._switches.read()
        except DeviceError as error:
            self._closed = None
            self._differs_since.clear()
            news: list[SwitchInput] = [*self._health.failed(now, error)]
            self._deadline = self._health.retry_at or now
            return news, {}
        self._deadline = now + POLL_S
        if self._closed is None:
            self._closed = list(levels)
        changed = {}
        for index, level in enumerate(levels):
            if level == self._closed[index]:
                self._differs_since.pop(index, None)
            elif now - self._differs_since.setdefault(index, now) >= self._settle_s:
                self._closed[index] = level
                changed[index] = self._differs_since.pop(index)
        news = [*self._health.worked()]
        if self._found_message and any(self._closed[index] for index in changed):
            news.append(self._found_message)
            self._found_message = None
        return news, changed


class Halls(_Bank):
    """Sends `HallsFelt` at the first reading, at each change, and on returning from a failure."""

    def __init__(self, switches: Switches, found_message: DeviceFound | None = None) -> None:
        super().__init__(switches, Device.HALLS, HALL_SETTLE_S, found_message)

    def step(self, now: float, tick: Tick) -> list[SwitchInput]:
        first_reading = self._closed is None
        inputs, changed = self._poll(now)
        if self._closed is not None and (changed or first_reading):
            felt = frozenset(n for n, closed in enumerate(self._closed, start=1) if closed)
            inputs.append(HallsFelt(felt))
        return inputs


class Buttons(_Bank):
    """Reads A, then B. One that is already down at the first reading is stuck, not pressed."""

    def __init__(self, switches: Switches, found_message: DeviceFound | None = None) -> None:
        super().__init__(switches, Device.BUTTONS, BUTTON_SETTLE_S, found_message)
        self._down_at: dict[Button, float] = {}

    @property
    def at_rest(self) -> bool:
        return super().at_rest and not self._down_at

    def step(self, now: float, tick: Tick) -> list[SwitchInput]:
        inputs, changed = self._poll(now)
        for index, button in enumerate(Button):
            down = self._closed is not None and self._closed[index]
            down_at = self._down_at.get(button)
            if down and index in changed:
                self._down_at[button] = changed[index]
                inputs.append(ButtonDown(button))
            elif down_at is not None and (not down or now - down_at >= HOLD_S):
                del self._down_at[button]
                held = down or changed.get(index, down_at) - down_at > LONGEST_TAP_S
                inputs.append(Pressed(button, held=held, down_at=down_at))
        return inputs
