"""Which presses count, judged by what had been said when the button went down."""

import math

from pi_app.dialogue.asking import nothing
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.prompter import Prompter
from pi_app.dialogue.prompts import Callback, Caution, Prompt
from pi_app.messages.inputs import Button, Pressed

DOUBLE_TAP_S = 0.7
"""A second tap within this is the same tap, and not an answer to the next question."""


class PressHandler:
    def __init__(
        self, conversation: Conversation, prompter: Prompter, on_early_a: Callback = nothing
    ) -> None:
        """Set up the handler. `on_early_a` is called when an A comes too soon to count."""
        self._conversation = conversation
        self._prompter = prompter
        self._on_early_a = on_early_a
        self._pressed_at = -math.inf
        self._ignored_until: dict[Button, float] = {}
        """When taps count again, for the button whose press last counted."""

    def press(
        self, press: Pressed, prompt: Prompt, on_hold: Callback, on_stray_b: Callback | None = None
    ) -> None:
        """Act on a press. `on_stray_b` is for a B that is no answer to the prompt."""
        conversation = self._conversation
        since_any, self._pressed_at = press.down_at - self._pressed_at, conversation.now
        ignored_s = self._prompter.pacing.after_hold_s
        if press.held:
            conversation.hush()
            on_hold()
        elif self._prompter.asleep and prompt.text:
            self._prompter.tap(None)
        elif (
            self._take_a(press, prompt, since_any)
            if press.button is Button.A
            else self._take_b(press, prompt, on_stray_b)
        ):
            ignored_s = DOUBLE_TAP_S
        else:
            return  # an ignored tap must not start the wait anew, or steady tapping never counts
        self._ignored_until = {press.button: conversation.now + ignored_s}

    def _take_a(self, press: Pressed, prompt: Prompt, since_any: float) -> bool:
        """Return whether the tap counted."""
        if self._is_double(press):
            return False
        eager = prompt.eager and prompt.caution is Caution.NONE
        is_hasty = since_any < prompt.caution.value
        if is_hasty or not self._prompter.was_known(prompt, press.down_at, eager=eager):
            if prompt.on_a:
                self._on_early_a()
            return False
        self._prompter.tap(prompt.on_a)
        return True

    def _take_b(self, press: Pressed, prompt: Prompt, on_stray_b: Callback | None) -> bool:
        """Return whether the tap counted."""
        if self._is_double(press) and not prompt.eager:
            return False
        if prompt.on_b and self._prompter.was_known(prompt, press.down_at, eager=prompt.eager):
            self._prompter.tap(prompt.on_b)
        elif on_stray_b:
            on_stray_b()
        else:
            return False
        return True

    def _is_double(self, press: Pressed) -> bool:
        return press.down_at < self._ignored_until.get(press.button, -math.inf)
