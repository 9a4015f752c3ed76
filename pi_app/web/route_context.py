"""All that the routes work with."""

from dataclasses import dataclass
from typing import Protocol

from pi_app.language.text import Wording
from pi_app.messages.part import Message
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.storage.data_folder import DataFolder
from pi_app.web.address import Address
from pi_app.web.loop_bridge import LoopBridge
from pi_app.web.pairing import Pairings


class VisitorControls(Protocol):
    """What a visitor to the demo can do at the simulated table. Any thread may call it."""

    def look(self, message: Message) -> None:
        """Take a message that the loop has put out. It is given all of them."""

    def requests(self) -> dict[str, bool]:
        """Return the name of each thing that can be asked, and whether it can be done now."""

    def request_change(self, name: str) -> None:
        """Do the thing that is named. Raises `TimediskError` if it cannot be done."""


@dataclass(frozen=True, slots=True)
class RouteContext:
    address: Address
    bridge: LoopBridge
    folder: DataFolder
    store: CalibrationStore
    pairings: Pairings | None
    """This is None in the demo, which shows nothing private and needs no pairing."""
    visitor: VisitorControls | None

    @property
    def expects_phones(self) -> bool:
        """Whether the page has any reason to listen on the network just now."""
        return not self.address.loopback and self.pairings is not None and self.pairings.is_open()

    @property
    def wording(self) -> Wording:
        """The wording for the table's present language."""
        return self.bridge.page_state.wording
