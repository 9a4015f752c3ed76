"""The listener that keeps the players' seats, for a game that is carried on after a restart."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat, ValidationError

from firmware.storage import save_atomically
from pi_app.messages.outcomes import SeatsLearned
from pi_app.messages.part import Message

log = logging.getLogger(__name__)


class _SeatsFile(BaseModel):
    version: Literal[1] = 1
    sides: dict[str, FiniteFloat]


class SeatKeeper:
    def __init__(self, file: Path) -> None:
        self._file = file

    def step(self, now: float, message: Message) -> Sequence[Message]:
        if isinstance(message, SeatsLearned):
            sides = {name: round(side, 2) for name, side in message.sides.items()}
            try:
                save_atomically(self._file, _SeatsFile(sides=sides).model_dump_json().encode())
            except OSError as error:
                log.info("timedisk: the seats are not saved: %s", error)
        return ()

    def deadline(self) -> None:
        return None


def load_seats(file: Path) -> dict[str, float]:
    """Return the saved seats, or none if they cannot be read: play soon teaches them again."""
    try:
        return _SeatsFile.model_validate_json(file.read_bytes()).sides
    except (OSError, ValidationError):
        return {}
