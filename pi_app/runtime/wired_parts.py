"""Which of the parts on the Pi's pins this table is known to have.

A pin reads the same whether or not a switch is wired to it, and a ring sends no reply. So each part
counts as fitted only once it has been detected, and is then remembered.
"""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from calibration.layout import Layout
from firmware.storage import save_atomically
from pi_app.messages.inputs import Device, DeviceFound
from pi_app.messages.part import Message

WIRED = frozenset({Device.BUTTONS, Device.HALLS, Device.RING})

log = logging.getLogger(__name__)


class _PartsFile(BaseModel):
    version: Literal[1] = 1
    found: list[Device]


class WiredPartKeeper:
    def __init__(self, file: Path) -> None:
        self._file = file

    def step(self, now: float, message: Message) -> Sequence[Message]:
        if isinstance(message, DeviceFound) and message.wired:
            _save(self._file, _load(self._file) | {message.device})
        return ()

    def deadline(self) -> None:
        return None


def known_parts(file: Path, layout: Layout | None) -> set[Device]:
    """Return the parts that have been found. `layout` is the table's own, if it is calibrated."""
    if not file.exists():
        # A calibrated table without this file is from an older release, which needed wiring.
        without_halls = layout and not any(layout.hall_spools)
        _save(file, WIRED - {Device.HALLS} if without_halls else WIRED if layout else ())
    # A profile that was restored from a backup may tell of a ring too.
    has_ring = layout and (layout.ring_twelve or not layout.ring_clockwise)
    return _load(file) | ({Device.RING} if has_ring else set())


def _load(file: Path) -> set[Device]:
    try:
        return set(_PartsFile.model_validate_json(file.read_bytes()).found)
    except (OSError, ValidationError):
        return set()  # they will show themselves again


def _save(file: Path, found: Iterable[Device]) -> None:
    try:
        save_atomically(file, _PartsFile(found=sorted(found)).model_dump_json().encode())
    except OSError as error:
        log.info("timedisk: the parts that were found are not saved: %s", error)
