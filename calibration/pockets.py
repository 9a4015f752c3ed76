"""The disk's twelve numbers, and which of them a bead lies on."""

import cmath
import math
from typing import Annotated, Literal

from pydantic import Field

from calibration.stored import StoredModel
from calibration.top_view import wrap

Landing = int | Literal["sloppy"]
Depths = list[tuple[Landing, float]]
"""Each outcome, with how far inside it the bead's centre is, in disk radii; below 0 is outside."""


class Cups(StoredModel):
    """Round hollows. A bead between them is sloppy."""

    kind: Literal["cups"] = "cups"
    centres: Annotated[tuple[complex, ...], Field(min_length=12, max_length=12)]
    """The centre of each cup, from 1 to 12."""
    radius: float

    def depths(self, place: complex) -> Depths:
        # Nothing can rest on a cup's slope, so the line is drawn a little inside its lip.
        inside = [0.85 * self.radius - abs(place - centre) for centre in self.centres]
        return _ranked(inside, sloppy=-max(inside))

    def outlines(self) -> list[list[complex]]:
        circle = [cmath.rect(self.radius, step * math.tau / 24) for step in range(24)]
        return [[centre + point for point in circle] for centre in self.centres]


class Bays(StoredModel):
    """A ring divided by frets, or midway between bare numerals. A bead inside it is sloppy."""

    kind: Literal["bays"] = "bays"
    frets: Annotated[tuple[float, ...], Field(min_length=12, max_length=12)]
    """The angle of the fret between each number, from 1 to 12, and the one before it."""
    inner: float

    def _spans(self) -> list[tuple[float, float]]:
        ends = self.frets[1:] + self.frets[:1]
        return [(start, wrap(end - start)) for start, end in zip(self.frets, ends, strict=True)]

    def depths(self, place: complex) -> Depths:
        radius, angle = cmath.polar(place)
        across = [
            abs(span) / 2 - abs(wrap(angle - start - span / 2)) for start, span in self._spans()
        ]
        inside = [min(room * radius, radius - self.inner) for room in across]
        return _ranked(inside, sloppy=self.inner - radius)

    def outlines(self) -> list[list[complex]]:
        arcs = [
            [cmath.rect(1, start + span * step / 4) for step in range(5)]
            for start, span in self._spans()
        ]
        return [[point * self.inner for point in arc] + arc[::-1] for arc in arcs]


Pockets = Annotated[Cups | Bays, Field(discriminator="kind")]


def _ranked(inside: list[float], *, sloppy: float) -> Depths:
    depths: Depths = [*enumerate(inside, start=1), ("sloppy", sloppy)]
    return sorted(depths, key=lambda each: -each[1])
