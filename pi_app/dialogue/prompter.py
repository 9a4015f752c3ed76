"""Poses the current prompt: says it, reminds people of it, and knows whether they have heard it.

A prompt waits until everything before it has been said. If the next drop makes it outdated in the
meantime, it is never said, so narration need not be cut short to cancel it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pi_app.dialogue import words
from pi_app.dialogue.conversation import Conversation, PosedPrompt
from pi_app.dialogue.prompts import Callback, Prompt, Timeout, Urgency
from pi_app.language.text import without_buttons
from pi_app.messages.cues import Chime, Layer
from pi_app.messages.inputs import Device
from pi_app.messages.part import earliest
from pi_app.messages.requests import SayPhoneAddress

REMINDERS_S = (30.0, 120.0, 600.0)
"""The silences after which a prompt is repeated. After the last, the table goes to sleep."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pacing:
    """The timings in which the wizard and the arbiter differ."""

    unanswerable_s: float
    """With the buttons dead and no phone, how long a question waits before it answers itself."""
    after_hold_s: float
    """How long a button's taps are ignored after it was held, or tapped to wake the table."""
    taps_interrupt: bool
    """A tap cuts off the speech and closes the prompt. If not, both go on until the next prompt."""


class Prompter:
    def __init__(self, conversation: Conversation, pacing: Pacing) -> None:
        self.pacing = pacing
        self._conversation = conversation
        self._speech = conversation.speech
        self._devices = conversation.devices
        self._timer: tuple[float, Callback] | None = None

    def deadline(self) -> float | None:
        return earliest((self._timer[0] if self._timer else None, self._speech.overdue_at))

    def pose(
        self, prompt: Prompt, idle: Callable[[Prompt], Timeout | None], active_at: float = 0.0
    ) -> bool:
        """Show the prompt, say it once nothing else is being said, and time the silence after it.

        If the prompt has no timeout, `idle` supplies one, which starts no earlier than `active_at`.
        Return False if it had already run out, since its callback may have changed the prompt.
        """
        conversation = self._conversation
        if conversation.posed.is_outdated or prompt.text != conversation.posed.text:
            self._speech.cut_off_prompt(conversation.now)
            conversation.posed = PosedPrompt(prompt.text, conversation.now)
        conversation.display.light(Layer.QUESTION, prompt.marks if conversation.question else ())
        conversation.display.light(Layer.TURN, () if conversation.question else prompt.marks)
        utterance = conversation.posed.last_said
        wanted = self._is_spoken(prompt) or (prompt.text and conversation.posed.asked_for)
        if wanted and not self._speech.busy and (utterance is None or utterance.cut_off):
            self._say(self._worded(prompt, prompt.text), prompt.chime)
        self._timer = self._time_silence(prompt, idle, active_at)
        if self._timer is None or self._timer[0] > conversation.now:
            return True
        self._timer[1]()
        return False

    def withdraw(self) -> None:
        self._timer = None
        self._speech.cut_off_prompt(self._conversation.now)

    def reminder(self, prompt: Prompt) -> Timeout | None:
        if self.asleep:
            return None
        patient = prompt.urgency is Urgency.PATIENT and not self._devices.awaits_phone
        count = len(REMINDERS_S) if patient else self._conversation.posed.reminders + 1
        return Timeout(REMINDERS_S[count - 1], partial(self._remind, prompt, count))

    @property
    def asleep(self) -> bool:
        """Whether the last reminder has been given, so that a tap only wakes the table."""
        return self._conversation.posed.reminders == len(REMINDERS_S)

    def was_known(self, prompt: Prompt, when: float, *, eager: bool) -> bool:
        """Return whether the players knew of the prompt by then. If `eager`, they need not hear."""
        posed = self._conversation.posed
        # An unspoken prompt counts as heard at once, because the ring shows it at once.
        if eager or not (self._is_spoken(prompt) and self._devices.works(Device.SPEAKER)):
            return when >= posed.at
        return posed.first_said is not None and posed.first_said.had_begun(when)

    def tap(self, callback: Callback | None) -> None:
        """Answer the prompt with one of its callbacks, or else have it said again."""
        if self.pacing.taps_interrupt:
            self._conversation.hush()
        if callback is None:
            self._conversation.repeat()
        elif self.pacing.taps_interrupt:
            self._conversation.answer(callback)
        else:
            callback()

    def refuse_early_tap(self) -> None:
        """Queue the words that a tap came too soon. Once they begin, taps count."""
        now, posed = self._conversation.now, self._conversation.posed
        if posed.refusal is None or posed.refusal.began_at is not None:
            posed.refusal = self._speech.say(now, words.TOO_SOON, Chime.BAD, interruptible=False)
            posed.first_said = posed.first_said or posed.refusal
            self._conversation.repeat()

    def _time_silence(
        self, prompt: Prompt, idle: Callable[[Prompt], Timeout | None], active_at: float
    ) -> tuple[float, Callback] | None:
        timeout, since, devices = prompt.timeout, self._conversation.posed.at, self._devices
        phone_until = devices.phone_until if prompt.buttons() else -math.inf
        answerable = devices.works(Device.BUTTONS) or phone_until == math.inf
        if prompt.assumed and not (answerable or devices.screen_only):
            timeout = Timeout(self.pacing.unanswerable_s, prompt.assumed)
            since = max(since, phone_until)
        if not (timeout and timeout.through_speech):
            if self._speech.busy:
                return None
            since = max(since, self._speech.changed_at)
        if timeout:
            return since + timeout.seconds, partial(self._conversation.answer, timeout.callback)
        timeout = idle(prompt)
        return (max(since, active_at) + timeout.seconds, timeout.callback) if timeout else None

    def _is_spoken(self, prompt: Prompt) -> bool:
        is_left_to_ring = prompt.urgency is Urgency.ROUTINE and self._conversation.chimes_only
        return bool(prompt.text) and not is_left_to_ring

    def _remind(self, prompt: Prompt, count: int) -> None:
        self._conversation.posed.reminders = count
        if self.asleep:
            self._say(words.KEEP_YOUR_PLACE if self._devices.screen_only else words.LAST_REMINDER)
        elif self._devices.awaits_phone:
            self._conversation.send(SayPhoneAddress())
        else:
            self._say(self._worded(prompt, prompt.reminder or prompt.text))

    def _worded(self, prompt: Prompt, text: str) -> str:
        return without_buttons(prompt.shown().text) if self._devices.screen_only else text

    def _say(self, text: str, chime: Chime | None = None) -> None:
        posed = self._conversation.posed
        posed.last_said = self._speech.say(self._conversation.now, text, chime, interruptible=True)
        posed.first_said = posed.first_said or posed.last_said
