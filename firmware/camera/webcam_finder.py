"""Finding a webcam whose index has changed.

Linux gives a webcam the lowest free index, so one that is plugged back in before its old device
is closed returns under a higher one. Its name in /dev/v4l/by-id stays the same.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from firmware.camera import Camera
from firmware.errors import DeviceError

BY_ID = Path("/dev/v4l/by-id")


def attached_webcams() -> dict[Path, int]:
    """Return each USB webcam's lasting path and its present index. Only Linux lists any."""
    links = BY_ID.glob("*-video-index0")  # a webcam's other devices carry no pictures
    indexes = {link: link.resolve().name.removeprefix("video") for link in links}
    return {link: int(index) for link, index in indexes.items() if index.isdecimal()}


def missing_webcam(index: int | str) -> DeviceError:
    return DeviceError(
        f"Webcam {index} is missing or busy. Plug it in and close what uses it, or choose another "
        "camera."
    )


class WebcamFinder:
    """A finder of the webcam that an index first meant, which never opens another in its place."""

    def __init__(self, index: int) -> None:
        self._index = index
        self._others: set[Path] | None = None

    def open(self, open_index: Callable[[int], Camera]) -> Camera:
        attached = attached_webcams()
        for index in self._candidates(attached):
            with suppress(DeviceError):
                camera = open_index(index)
                if index in attached.values():
                    self._others = {link for link in attached if attached[link] != index}
                return camera
        raise missing_webcam(self._index)

    def _candidates(self, attached: dict[Path, int]) -> list[int]:
        if self._others is not None:
            return sorted(attached[link] for link in attached.keys() - self._others)
        # Those below the index, such as a laptop's own, were passed over on purpose.
        nearest = min((n for n in attached.values() if n >= self._index), default=self._index)
        return sorted({self._index, nearest})
