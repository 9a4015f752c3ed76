"""Decides which of the ring's layers show, for both the real ring and the page."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from pi_app.messages.cues import Layer, Light, Mark


@dataclass(frozen=True, slots=True)
class LitLayer:
    marks: tuple[Mark, ...]
    since: float
    until: float


@dataclass(frozen=True, slots=True)
class LightStack:
    """The ring's lit layers. It is immutable, so another thread may read it."""

    layers: Mapping[Layer, LitLayer] = field(default_factory=dict)

    def after(self, now: float, light: Light) -> "LightStack":
        """Return the stack with one layer replaced. An unchanged pattern does not start over."""
        old = self.layers.get(light.layer)
        since = old.since if old and old.marks == light.marks and light.seconds is None else now
        until = math.inf if light.seconds is None else now + light.seconds
        return LightStack({**self.layers, light.layer: LitLayer(light.marks, since, until)})

    def visible(self, now: float) -> list[LitLayer]:
        """Return the layers that no higher one hides, the uppermost last."""
        lit = sorted(layer for layer, it in self.layers.items() if it.marks and now < it.until)
        shown = lit[-1:] if lit and lit[-1] > Layer.TURN else lit
        return [self.layers[layer] for layer in shown]

    def marks(self, now: float) -> list[Mark]:
        return [mark for layer in self.visible(now) for mark in layer.marks]

    def changes_at(self, now: float) -> float:
        """Return when a layer next goes out by itself, or infinity."""
        return min((it.until for it in self.layers.values() if it.until > now), default=math.inf)
