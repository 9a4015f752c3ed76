"""Which devices work, what they report of the table, and which news of them is worth saying."""

import math
from collections.abc import Mapping

from pi_app.dialogue import words
from pi_app.dialogue.table_setup import Controls, Fittings
from pi_app.messages.inputs import Device
from pi_app.messages.observations import BLINDING, Advice

FLAPPING_S = 300.0
"""A fault that comes back sooner than this, as with a loose wire, is not said again."""
ADVICE_S = 8.0
"""Advice is not repeated within this, for a child may drop on a still disk again and again."""


class DeviceStatus:
    def __init__(self, fittings: Fittings, told_of: frozenset[Device]) -> None:
        self.marbles: Mapping[int, str | None] = {}
        self.hands_over_board = False
        self.bead_in_play = False
        self.controls = fittings.controls
        self.phone_until = -math.inf
        """When the last phone went. It is infinite while one is connected."""
        self._fittings = fittings
        self._failed: dict[Device, str] = {}
        self._blinded_by: Advice | None = None
        self._said_at: dict[Device | Advice, float] = {}
        self._awaiting_return = set(told_of)
        """Devices whose failure has been said, and whose return has not."""

    def works(self, device: Device) -> bool:
        return self.may_work(device) and device not in self._fittings.unproven

    def may_work(self, device: Device) -> bool:
        """Return whether a device works, or is untried and has not been seen to fail."""
        return device in self._fittings.devices and device not in self._failed

    def find(self, device: Device) -> None:
        self._fittings = self._fittings.with_device_found(device)

    @property
    def screen_only(self) -> bool:
        return self.controls is not Controls.BUTTONS

    @property
    def awaits_phone(self) -> bool:
        """Whether the table has no buttons in use, and is still waiting for its first phone."""
        return self.controls is Controls.PHONE and self.phone_until == -math.inf

    @property
    def sees(self) -> bool:
        return self.works(Device.CAMERA) and self._blinded_by is None

    @property
    def detects_marbles(self) -> bool:
        # When one switch sticks the others go on working, and then marbles are still reported.
        feels = self.works(Device.HALLS) or (Device.HALLS in self._failed and bool(self.marbles))
        return feels or (self.sees and self._fittings.tells_colours)

    @property
    def faults(self) -> tuple[str, ...]:
        blinded = (words.ADVICE[self._blinded_by],) if self._blinded_by else ()
        return (*(f"{device}: {reason}" for device, reason in self._failed.items()), *blinded)

    @property
    def out_of_order(self) -> set[Device]:
        """The devices that have failed, and the camera if it cannot see."""
        return {*self._failed, *([Device.CAMERA] if self._blinded_by else [])}

    def update_marbles(self, marbles: Mapping[int, str | None]) -> list[int]:
        """Store the marbles, and return the spools that have a new one.

        A marble is not new if a switch had already felt it, and only its colour has become known.
        """
        before, self.marbles = self.marbles, dict(marbles)
        return [
            spool
            for spool, colour in sorted(marbles.items())
            if spool not in before or (colour and before[spool] and colour != before[spool])
        ]

    def fail(self, now: float, device: Device, reason: str) -> bool:
        """Note a failure, and return whether to say so."""
        is_news = device not in self._failed and device not in self._awaiting_return
        self._failed[device] = reason
        if device == Device.CAMERA:
            self.hands_over_board = self.bead_in_play = False
            self._blinded_by = None
        if is_news := is_news and self._is_worth_saying(now, device, FLAPPING_S):
            self._awaiting_return.add(device)
        return is_news

    def recover(self, device: Device) -> bool:
        """Note that a device works again, and return whether to say so."""
        self._failed.pop(device, None)
        is_news = device in self._awaiting_return
        self._awaiting_return.discard(device)
        return is_news

    def advise(self, now: float, advice: Advice) -> bool:
        """Note the camera's advice, and return whether to say it."""
        before = self._blinded_by
        if advice == Advice.SEEING_AGAIN:
            self._blinded_by = None
        elif advice in BLINDING:
            self._blinded_by, self.hands_over_board = advice, False
        else:
            return self._is_worth_saying(now, advice, ADVICE_S)
        return self._blinded_by != before

    def _is_worth_saying(self, now: float, news: Device | Advice, interval: float) -> bool:
        if news in self._said_at and now - self._said_at[news] < interval:
            return False
        self._said_at[news] = now
        return True
