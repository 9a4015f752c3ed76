"""Which of the parts on the Pi's pins this table is known to have.

A pin reads the same whether or not a switch is wired to it, and a ring sends no reply. So each part
counts as fitted only once it has been detected, and is then remembered.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from calibration.layout import Layout
from pi_app.messages.inputs import Device, DeviceFound
from pi_app.messages.part import Message
from pi_app.storage.learned_file import LearnedFile

WIRED = frozenset({Device.BUTTONS, Device.HALLS, Device.RING})


class _PartsFile(LearnedFile):
    found: tuple[Device, ...] = ()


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
    return set(_PartsFile.load(file).found)


def _save(file: Path, found: Iterable[Device]) -> None:
    _PartsFile(found=tuple(sorted(found))).save(file)
