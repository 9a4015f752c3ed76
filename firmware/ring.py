"""The ring of WS2812B pixels, driven through SPI so that I2S stays free for sound."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

from firmware.errors import DeviceError

Colour = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255, in proportion to the light given."""
DARK: Colour = (0, 0, 0)
ColourOrder = Literal["GRB", "RGB", "BRG", "RBG", "GBR", "BGR"]
"""The order in which a pixel takes its colours. A WS2812B's is the first; lookalikes differ."""

SPI_HZ = 6_250_000
"""This divides every supported Pi's SPI clock evenly. One SPI byte is then one 1.28 us bit."""
ZERO, ONE = 0xC0, 0xF8
"""The SPI bytes for a pixel's 0 and 1 bits, which are high for 320 ns and 800 ns."""
LATCH = bytes(240)
"""A low of 307 us; newer pixels latch after 280. Sent first too, or pixel 0 can turn green."""
MOST_PIXELS = (4096 - 2 * len(LATCH)) // 24
"""spidev splits a longer write, and the gap would latch half a frame."""

_ENCODED = [bytes(ONE if n & (0x80 >> bit) else ZERO for bit in range(8)) for n in range(256)]


class Ring(Protocol):
    """A ring of lights. It opens itself when first used, and again after a failure."""

    def show(self, pixels: Sequence[Colour]) -> None:
        """Light the pixels in these colours. It may raise `DeviceError`."""

    def close(self) -> None:
        """Turn the pixels off, since they keep their last colour for as long as they have power."""


class SpiRing:
    def __init__(self, colour_order: ColourOrder = "GRB") -> None:
        self._channels = ["RGB".index(letter) for letter in colour_order]
        self._spi: Any = None
        self._pixel_count = 0

    def show(self, pixels: Sequence[Colour]) -> None:
        self._pixel_count = len(pixels)
        try:
            self._spi = self._spi or _open_spi()
            self._spi.writebytes2(_encode(pixels, self._channels))
        except OSError as error:
            self._release()
            raise DeviceError(_explain(error)) from error

    def close(self) -> None:
        if self._spi:
            try:
                self.show([DARK] * self._pixel_count)
            finally:
                self._release()

    def _release(self) -> None:
        spi, self._spi = self._spi, None
        if spi:
            spi.close()


def _encode(pixels: Sequence[Colour], channels: Sequence[int]) -> bytes:
    return LATCH + b"".join(_ENCODED[pixel[n]] for pixel in pixels for n in channels) + LATCH


def _open_spi() -> Any:
    try:
        import spidev
    except ImportError as error:
        raise DeviceError(
            "The ring needs spidev. On a Pi, run `sudo apt install python3-spidev`."
        ) from error
    spi = spidev.SpiDev()
    try:
        spi.open(0, 0)
        spi.mode = 0
        spi.max_speed_hz = SPI_HZ
    except OSError:
        spi.close()
        raise
    return spi


def _explain(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "SPI is off. Add `dtparam=spi=on` to /boot/firmware/config.txt and reboot."
    if isinstance(error, PermissionError):
        return "This user may not use SPI. Put it in the spi group."
    return f"The ring cannot be written to ({error}). See that nothing else uses SPI0."
