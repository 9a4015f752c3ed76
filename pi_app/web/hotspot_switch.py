"""Starts and stops the Pi's own Wi-Fi network when the menu asks, and says what came of it."""

import logging

from firmware.errors import DeviceError
from firmware.hotspot import Hotspot
from pi_app.messages.inputs import Notice, Tick
from pi_app.messages.outcomes import NetworkChosen
from pi_app.messages.part import Message, Posted, is_due
from pi_app.messages.requests import SayPhoneAddress
from pi_app.web import words

WARNING_S = 3.0
"""The delay before switching, so that phones get the message before they lose the page."""

log = logging.getLogger(__name__)


class HotspotSwitch:
    """A part that waits on NetworkManager, so it must be a listener with a thread of its own."""

    def __init__(self, hotspot: Hotspot) -> None:
        self._hotspot = hotspot
        self._wants_own = False
        self._switch_at: float | None = None

    def deadline(self) -> float | None:
        return self._switch_at

    def step(self, now: float, message: Message) -> list[Posted]:
        match message:
            case NetworkChosen(own):
                self._wants_own, self._switch_at = own, now + WARNING_S
                return [Notice(words.own_network(self._hotspot.password) if own else words.LEAVING)]
            case Tick() if is_due(self._switch_at, now):
                self._switch_at = None
                return self._switch()
        return []

    def _switch(self) -> list[Posted]:
        try:
            if self._wants_own:
                self._hotspot.start()
                return [Notice(words.NETWORK_UP), SayPhoneAddress()]
            self._hotspot.stop()
            return [Notice(words.NETWORK_DOWN)]
        except DeviceError as error:
            log.warning("timedisk: %s", error)
            return [Notice(words.NOT_UP if self._wants_own else words.NOT_DOWN)]
