"""What the ring and the screens show for as long as it holds. Only changes are sent."""

from collections.abc import Callable, Sequence

from pi_app.dialogue.translator import Translator
from pi_app.messages.cues import CalmRing, Layer, Light, Mark
from pi_app.messages.part import Output
from pi_app.messages.views import GameView, View


class Display:
    def __init__(self, send: Callable[[Output], None], translator: Translator) -> None:
        self.view = View(GameView(""), "")
        self._send = send
        self._translator = translator
        self._shown: object = None
        """What the view was made from, so that it is translated only when it changes."""
        self._lit: dict[Layer, tuple[Mark, ...]] = {}
        self._calm = False

    def light(self, layer: Layer, marks: Sequence[Mark]) -> None:
        if tuple(marks) != self._lit.get(layer):
            self._lit[layer] = tuple(marks)
            self._send(Light(layer, tuple(marks)))

    def show(self, view: View, *, calm_ring: bool) -> None:
        if calm_ring != self._calm:
            self._calm = calm_ring
            self._send(CalmRing(calm_ring))
        shown = (view, self._translator.language, self._translator.active_language)
        if shown != self._shown:
            self._shown, self.view = shown, self._translator.view(view)
            self._send(self.view)
