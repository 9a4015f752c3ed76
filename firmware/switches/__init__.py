"""The interface of a bank of switches, such as the twelve halls or the two buttons."""

from typing import Protocol


class Switches(Protocol):
    """A bank of switches. It opens itself when first read, and again after a failure."""

    def read(self) -> tuple[bool, ...]:
        """Return which switches are closed just now, not debounced, or raise `DeviceError`."""

    def close(self) -> None: ...
