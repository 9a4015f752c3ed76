"""The listener that keeps the players' seats, for a game that is carried on after a restart."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field, FiniteFloat

from pi_app.messages.outcomes import SeatsLearned
from pi_app.messages.part import Message
from pi_app.storage.learned_file import LearnedFile


class _SeatsFile(LearnedFile):
    sides: dict[str, FiniteFloat] = Field(default_factory=dict)


class SeatKeeper:
    def __init__(self, file: Path) -> None:
        self._file = file

    def step(self, now: float, message: Message) -> Sequence[Message]:
        if isinstance(message, SeatsLearned):
            sides = {name: round(side, 2) for name, side in message.sides.items()}
            _SeatsFile(sides=sides).save(self._file)
        return ()

    def deadline(self) -> None:
        return None


def load_seats(file: Path) -> dict[str, float]:
    """Return the saved seats, or none if they cannot be read: play soon teaches them again."""
    return _SeatsFile.load(file).sides
