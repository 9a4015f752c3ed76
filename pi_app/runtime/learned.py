"""What the table learns in play and keeps: the players' seats, and which parts are wired to it.

A pin reads the same whether or not a switch is wired to it, and a ring sends no reply. So each part
counts as fitted only once it has been detected, and is then remembered.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import Field, FiniteFloat

from calibration.layout import Layout
from pi_app.messages.inputs import Device, DeviceFound
from pi_app.messages.outcomes import SeatsLearned
from pi_app.messages.part import Message
from pi_app.storage.calibration_store import layout_if_any
from pi_app.storage.data_folder import DataFolder
from pi_app.storage.learned_file import LearnedFile

WIRED = frozenset({Device.BUTTONS, Device.HALLS, Device.RING})


class _PartsFile(LearnedFile):
    found: tuple[Device, ...] = ()


class _SeatsFile(LearnedFile):
    sides: dict[str, FiniteFloat] = Field(default_factory=dict)


class LearningSaver:
    """The listener that saves each thing as it is learned."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder

    def step(self, now: float, message: Message) -> Sequence[Message]:
        match message:
            case SeatsLearned(sides):
                rounded = {name: round(side, 2) for name, side in sides.items()}
                _SeatsFile(sides=rounded).save(self._folder.seats)
            case DeviceFound(device, wired=True):
                _save_parts(self._folder.parts, _load_parts(self._folder.parts) | {device})
        return ()

    def deadline(self) -> None:
        return None


def load_seats(file: Path) -> dict[str, float]:
    """Return the saved seats, or none if they cannot be read: play soon teaches them again."""
    return _SeatsFile.load(file).sides


def unproven_parts(folder: DataFolder) -> frozenset[Device]:
    """Return the wired parts that this table has never been found to have."""
    return WIRED - known_parts(folder.parts, layout_if_any(folder.profile))


def known_parts(file: Path, layout: Layout | None) -> set[Device]:
    """Return the parts that have been found. `layout` is the table's own, if it is calibrated."""
    if not file.exists():
        # A calibrated table without this file is from an older release, which needed wiring.
        without_halls = layout and not any(layout.hall_spools)
        _save_parts(file, WIRED - {Device.HALLS} if without_halls else WIRED if layout else ())
    # A profile that was restored from a backup may tell of a ring too.
    has_ring = layout and (layout.ring_twelve or not layout.ring_clockwise)
    return _load_parts(file) | ({Device.RING} if has_ring else set())


def _load_parts(file: Path) -> set[Device]:
    return set(_PartsFile.load(file).found)


def _save_parts(file: Path, found: Iterable[Device]) -> None:
    _PartsFile(found=tuple(sorted(found))).save(file)
