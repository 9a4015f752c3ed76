"""The ring's marks that every game shares. They are few, so that a child learns them in a game."""

from collections.abc import Container

from pi_app.messages.cues import Mark, Pattern
from pi_app.messages.inputs import Device
from pi_app.messages.observations import Drop

FLASH_S = 2.0
"""Time to look up from the disk to the ring."""

ALL_ROUND = tuple(range(1, 13))
YES_OR_NO = (Mark((3, 9), "yellow", Pattern.BLINK),)
WAITING = (Mark(ALL_ROUND, "white", Pattern.CHASE),)
REFUSED = (Mark(ALL_ROUND, "red", Pattern.BLINK),)


def drop_places(drop: Drop) -> tuple[int, ...]:
    """Return a drop's places: that many lights, or every other for a spill or a sloppy-drop."""
    return ALL_ROUND[:drop] if isinstance(drop, int) else ALL_ROUND[1::2]


def in_list(place: int) -> tuple[Mark, ...]:
    """Return the mark for an item of a list: one blue light for the first, and so on."""
    return (Mark(ALL_ROUND[:place], "blue"),)


def faults(failed: Container[Device]) -> tuple[Mark, ...]:
    """Return alternate red lights, with one blinking between them for each failed device."""
    places = tuple(2 * order for order, device in enumerate(Device, 1) if device in failed)
    return Mark(ALL_ROUND[::2], "red"), Mark(places, "white", Pattern.BLINK)


def asking_about(drop: Drop) -> tuple[Mark, ...]:
    return (Mark(drop_places(drop), "yellow", Pattern.BLINK),)


def counting(drop: Drop) -> tuple[Mark, ...]:
    return asking_about(drop) if drop else YES_OR_NO
