"""A speaker that the simulated people hear, and a ring that they see."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

from firmware.errors import DeviceError
from firmware.ring import DARK, Colour
from firmware.sound import Sound, Speaker
from firmware.voice import Voices
from pi_app.announce.palette import colour_of
from pi_app.language.catalogue import ENGLISH

PER_LETTER_S = 0.06
"""About 170 words a minute."""
RING_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "white")
FAINTEST = 6
"""A pixel with no channel brighter than this looks dark."""


class SimulatedSpeaker:
    """A speaker that any thread may play on. A `real` one sounds too, for as long as it works."""

    def __init__(self, real: Speaker | None = None) -> None:
        self.unplugged = False
        self.played: deque[Sound | None] = deque()
        """The sounds that the people have yet to hear, with None where one was cut off."""
        self._real = real

    def play(self, sound: Sound) -> None:
        self.check()
        self.played.append(sound)
        try:
            if self._real:
                self._real.play(sound)
        except DeviceError:
            self.close()  # the demo goes on in silence, since all of it is printed too

    def stop(self, sound: Sound) -> None:
        self.played.append(None)
        if self._real:
            self._real.stop(sound)

    def set_volume(self, level: float) -> None:
        if self._real:
            self._real.set_volume(level)

    def check(self) -> None:
        if self.unplugged:
            raise DeviceError("The simulated speaker is unplugged. Plug it in again.")

    def close(self) -> None:
        real, self._real = self._real, None
        if real:
            real.close()


class SimulatedVoice:
    """A voice that gives silence as long as the speech would be, unless a `real` one works."""

    def __init__(self, real: Voices | None = None) -> None:
        self.language = ENGLISH
        self._real = real
        self._speed = 1.0

    def sound_of(self, sentence: str) -> Sound | None:
        try:
            if self._real:
                return self._real.sound_of(sentence)
        except DeviceError:
            self.close()
        return Sound.silence(PER_LETTER_S * len(sentence) / self._speed, sentence)

    def set_speed(self, speed: float) -> None:
        self._speed = speed
        if self._real:
            self._real.set_speed(speed)

    def set_language(self, code: str) -> None:
        self.language = code
        if self._real:
            self._real.set_language(code)

    def prepare_in(self, code: str, sentences: Iterable[str]) -> None:
        if self._real:
            self._real.prepare_in(code, sentences)

    def prepare(self, sentences: Iterable[str], *, soon: bool = False) -> None:
        if self._real:
            self._real.prepare(sentences, soon=soon)

    def close(self) -> None:
        real, self._real = self._real, None
        if real:
            real.close()


class SimulatedRing:
    def __init__(self) -> None:
        self.unplugged = False
        self.twelve, self.clockwise = 0, True
        """How it is mounted: the pixel that points at spool 12, and which way pixels count."""
        self.pixels: Sequence[Colour] = ()

    def show(self, pixels: Sequence[Colour]) -> None:
        if self.unplugged:
            self.close()
            raise DeviceError("The simulated ring is unplugged. Plug it in again.")
        self.pixels = pixels

    def close(self) -> None:
        self.pixels = ()

    def lit(self) -> dict[int, str]:
        """Return the colour that a person sees at each lit place, in steps from 1 to 12."""
        pixels = self.pixels
        step = len(pixels) / 12 * (-1 if self.clockwise else 1)
        seen = {
            place: pixels[round(self.twelve + place * step) % len(pixels)] if pixels else DARK
            for place in range(1, 13)
        }
        return {place: _name(pixel) for place, pixel in seen.items() if max(pixel) > FAINTEST}


def _name(pixel: Colour) -> str:
    def likeness(name: str) -> float:
        colour = colour_of(name)
        return sum(a * b for a, b in zip(pixel, colour, strict=True)) / math.hypot(*colour)

    return max(RING_COLOURS, key=likeness)
