"""How the wizard and the arbiter talk with people: speech, questions, reminders and device news.

A prompt waits until everything before it has been said. If the next drop makes it outdated in the
meantime, it is never said, so narration need not be cut short to cancel it.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from pi_app.dialogue import ring_marks, words
from pi_app.dialogue.device_status import DeviceStatus
from pi_app.dialogue.prompts import Callback, Choice, DropPolicy, OnScreen, Prompt, Timeout, Urgency
from pi_app.dialogue.speech_tracker import SpeechTracker, Utterance
from pi_app.dialogue.table_setup import TableSetup
from pi_app.dialogue.translator import Translator
from pi_app.language.catalogue import codes
from pi_app.language.text import joined, without_buttons
from pi_app.messages import inputs
from pi_app.messages.cues import (
    FASTEST,
    SLOWEST,
    CalmRing,
    Chime,
    HoldTone,
    Hush,
    Layer,
    Light,
    Manner,
    Mark,
    Occasion,
    Say,
)
from pi_app.messages.inputs import Device, Notice, Pressed
from pi_app.messages.observations import BLINDING, Advice
from pi_app.messages.outcomes import (
    BrightnessChanged,
    LanguageChanged,
    MannerChanged,
    Refused,
    SpeedChanged,
    VolumeChanged,
)
from pi_app.messages.part import Message, Output, earliest
from pi_app.messages.requests import (
    Adjustment,
    ModeRequest,
    SayPhoneAddress,
    SetBrightness,
    SetLanguage,
    SetManner,
    SetSpeed,
    SetVolume,
)
from pi_app.messages.views import GameView, View

REMINDERS_S = (30.0, 120.0, 600.0)
"""The silences after which a prompt is repeated. After the last, the table goes to sleep."""
FAULT_SHOWN_S = 5.0
"""A fault hides the game on the ring, so it is shown just long enough to be read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pacing:
    """The timings in which the wizard and the arbiter differ."""

    unanswerable_s: float
    """With the buttons dead and no phone, how long a question waits before it answers itself."""
    after_hold_s: float
    """How long a button's taps are ignored after it was held, or tapped to wake the table."""
    taps_interrupt: bool
    """A tap cuts off the speech and closes the prompt. If not, both go on until the next prompt."""


@dataclass(slots=True)
class _PosedPrompt:
    text: str
    at: float
    first_said: Utterance | None = None
    last_said: Utterance | None = None
    refusal: Utterance | None = None
    reminders: int = 0
    asked_for: bool = False
    """Whether a repeat was asked for, in which case even a routine prompt is spoken."""


class Conversation:
    """Gathers the outputs of one step, from `advance` to `flush`."""

    def __init__(self, setup: TableSetup, pacing: Pacing) -> None:
        self.now = 0.0
        self.pacing = pacing
        self.volume = setup.volume
        self.manner = setup.manner
        self.speed = setup.speed
        self.devices = DeviceStatus(setup)
        self.outputs: list[Output] = []
        self.translator = Translator(setup.language, setup.spellings)
        self.speech = SpeechTracker(self._send_speech)
        self.narrated: list[str] = []
        """Everything that has been said in this step, except prompts."""
        self.view = View(GameView(""), "")
        self._shown: object = None
        """What the view was made from, so that it is translated only when it changes."""
        self._greeted = setup.greeted
        self.screen_only = setup.screen_only
        self._invites_phone = setup.invites_phone
        self._questions: list[Prompt] = []
        self._posed = _PosedPrompt("", 0.0)
        self._afresh = True
        self._timer: tuple[float, Callback] | None = None
        self._lit: dict[Layer, tuple[Mark, ...]] = {}
        self._calm = False
        self._aloud = False
        self._phone_until = -math.inf
        """When the last phone went. It is infinite while one is connected."""

    # One step

    def open(self, now: float, facts: Iterable[Message]) -> None:
        """Greet the table, and tell it of the failures that are known already."""
        self.now = now
        if not self._greeted:
            self.say(words.GREETING, Chime.WAKE)
        for fact in facts:
            self.advance(now, fact)

    def advance(self, now: float, message: Message | ModeRequest) -> None:
        """Begin a step, and handle the messages whose effect does not depend on the prompt."""
        self.now = now
        self.speech.give_up_if_overdue(now)
        match message:
            case inputs.SpeechBegan(say_id):
                self.speech.began(now, say_id)
            case inputs.SpeechEnded(say_id):
                self.speech.ended(now, say_id)
            case inputs.ButtonDown() | Pressed():
                self.screen_only = False  # whoever uses a PC's keys must hear what they do
                self.send(HoldTone(sounding=isinstance(message, inputs.ButtonDown)))
            case inputs.DeviceFailed(device, reason):
                self._fail(device, reason)
            case inputs.DeviceFound(device):
                self.devices.find(device)
            case inputs.DeviceReturned(device):
                self.say(words.RETURNED[device] if self.devices.recover(device) else "")
            case inputs.JournalSetAside(whole=whole):
                self.say(words.JOURNAL_MENDED if whole else words.JOURNAL_SET_ASIDE, Chime.BAD)
            case inputs.PhonesChanged(connected):
                self._phone_until = math.inf if connected else now
            case Notice(text):
                self.say(text)
            case _ if isinstance(message, Adjustment):
                self._adjust(message)

    def _adjust(self, request: Adjustment) -> None:
        match request:
            case SetVolume(level):
                self.set_volume(level)
            case SetBrightness(level):
                self.send(BrightnessChanged(level))
            case SetManner(manner):
                self.set_manner(manner)
            case SetSpeed(speed):
                self.set_speed(speed)
            case SetLanguage(code):
                self.set_language(code)

    def flush(self) -> list[Output]:
        """End the step, and return its outputs."""
        # Only now is it known which marble a newcomer has.
        outputs = [self.translator.say(o) if isinstance(o, Say) else o for o in self.outputs]
        self.outputs.clear()
        self.narrated.clear()
        return outputs

    def deadline(self) -> float | None:
        return earliest((self._timer[0] if self._timer else None, self.speech.overdue_at))

    # Speech, ring and screen

    def send(self, output: Output) -> None:
        self.outputs.append(output)

    def _send_speech(self, cue: Say | Hush) -> None:
        self.send(
            replace(cue, language=self.translator.active_language) if isinstance(cue, Say) else cue
        )

    def say(
        self, text: str, chime: Chime | None = None, occasions: tuple[Occasion, ...] = ()
    ) -> None:
        if text := without_buttons(text) if self.screen_only else text:
            self.speech.say(self.now, text, chime, interruptible=False, occasions=occasions)
            self.narrated.append(text)

    def narrate(
        self, text: str, chime: Chime | None = None, occasions: tuple[Occasion, ...] = ()
    ) -> None:
        """Narrate an event that the ring also shows. `Manner.CHIMES` sounds only a chime."""
        if not self._chimes_only:
            self.say(text, chime, occasions)
        elif text:
            self.speech.say(
                self.now, "", chime or Chime.CALL, interruptible=False, occasions=occasions
            )
            self.narrated.append(text)

    @contextmanager
    def aloud(self, wanted: bool = True) -> Iterator[None]:
        """Speak all narration within the block, even in `Manner.CHIMES`."""
        before, self._aloud = self._aloud, wanted
        try:
            yield
        finally:
            self._aloud = before

    @property
    def _chimes_only(self) -> bool:
        """Whether calls get only a chime, which needs both the speaker and the ring to work."""
        carried = self.devices.works(Device.RING) and self.devices.works(Device.SPEAKER)
        return self.manner is Manner.CHIMES and carried and not self._aloud

    def hush(self) -> None:
        self.speech.hush(self.now)

    def set_volume(self, level: float) -> None:
        self.volume = level
        self.send(VolumeChanged(level))

    def set_manner(self, manner: Manner) -> None:
        self.manner = manner
        self.send(MannerChanged(manner))

    def set_speed(self, speed: float) -> None:
        if SLOWEST <= speed <= FASTEST:
            self.speed = speed
            self.send(SpeedChanged(speed))
        else:
            self.send(Refused(f"{speed} is no speed of speech: give {SLOWEST} to {FASTEST}"))

    def set_language(self, code: str) -> None:
        if code not in codes():
            self.send(Refused(f"there is no such language: choose one of {', '.join(codes())}"))
            return
        self.translator.language = code
        self.send(LanguageChanged(code))
        self.speech.cut_off_prompt(self.now)
        self.repeat()

    def flash(
        self, marks: Sequence[Mark], layer: Layer = Layer.EVENT, seconds: float = ring_marks.FLASH_S
    ) -> None:
        if marks:
            self.send(Light(layer, tuple(marks), seconds))

    def light(self, layer: Layer, marks: Sequence[Mark]) -> None:
        if tuple(marks) != self._lit.get(layer):
            self._lit[layer] = tuple(marks)
            self.send(Light(layer, tuple(marks)))

    def show(self, view: View, *, calm_ring: bool) -> None:
        if calm_ring != self._calm:
            self._calm = calm_ring
            self.send(CalmRing(calm_ring))
        if (
            shown := (view, self.translator.language, self.translator.active_language)
        ) != self._shown:
            self._shown, self.view = shown, self.translator.view(view)
            self.send(self.view)

    def advise(self, advice: Advice) -> None:
        """Pass on the camera's advice, unless it has just been given."""
        if not self.devices.advise(self.now, advice):
            return
        if advice in BLINDING:
            self._report_fault(words.ADVICE[advice])
        else:
            self.say(words.ADVICE[advice])
            self.flash(ring_marks.REFUSED if advice is Advice.SPIN_FIRST else ())

    def _fail(self, device: Device, reason: str) -> None:
        if self.devices.fail(self.now, device, reason):
            self._report_fault(words.FAILED[device])

    def _report_fault(self, text: str) -> None:
        self.say(text, Chime.BAD)
        self.flash(ring_marks.faults(self.devices.out_of_order), Layer.FAULT, FAULT_SHOWN_S)

    # Questions

    @property
    def awaits_phone(self) -> bool:
        """Whether the table has no buttons in use, and is still waiting for its first phone."""
        return self._invites_phone and self.screen_only and self._phone_until == -math.inf

    @property
    def question(self) -> Prompt | None:
        return self._questions[-1] if self._questions else None

    def ask(self, question: Prompt) -> None:
        self._questions.append(question)
        self._afresh = True

    def offer(
        self,
        choices: Sequence[Choice],
        preamble: str = "",
        hint: str = "",
        *,
        title: str,
        drops: DropPolicy = DropPolicy.HELD,
        eager: bool = False,
        timeout: Timeout | None = None,
        assumed: Callback | None = None,
        chime: Chime | None = None,
        otherwise: Callback | None = None,
    ) -> None:
        """Ask about each choice in turn, until one is taken.

        After the last choice comes `otherwise`, or else the first again. Holding B closes a list
        that has a `timeout`, and skips to the last choice of any other. A screen shows all choices
        at once, under the `title`. A choice with no text appears only on screens.
        """
        screen = OnScreen(text=title, choices=tuple(choices))
        spoken = [choice for choice in choices if choice.text]

        def ask_about(index: int, *, first: bool = False) -> None:
            choice, following = spoken[index], partial(ask_about, (index + 1) % len(spoken))
            self.ask(
                Prompt(
                    text=joined(preamble, choice.text, hint) if first else choice.text,
                    screen=screen,
                    reminder=joined(preamble, choice.text, hint),
                    marks=choice.marks or ring_marks.in_list(index + 1),
                    on_a=choice.callback,
                    on_b=otherwise if otherwise and choice is spoken[-1] else following,
                    chime=chime if first else None,
                    on_back=None if timeout else partial(ask_about, len(spoken) - 1),
                    drops=drops,
                    eager=eager,
                    timeout=timeout,
                    assumed=assumed,
                )
            )

        ask_about(0, first=True)

    def answer(self, callback: Callback) -> None:
        """Close the open question, if there is one, and do what the answer asks."""
        if self._questions:
            self._questions.pop()
        self._afresh = True
        callback()

    def clear(self) -> None:
        """Close all open questions, because the game has moved on."""
        self._questions.clear()
        self._afresh = True

    def close_passing_questions(self) -> None:
        """Close the questions that need no answer, such as a menu that is already open."""
        self._questions = [
            q for q in self._questions if not (q.timeout or q.urgency is Urgency.PATIENT)
        ]

    def repeat(self) -> None:
        """Say the prompt again. It has been heard already, so it may still be answered at once."""
        self._posed.last_said = None
        self._posed.reminders = 0
        self._posed.asked_for = True

    # Prompts and silence

    @property
    def prompt_text(self) -> str:
        return self._posed.text

    def pose(
        self, prompt: Prompt, idle: Callable[[Prompt], Timeout | None], active_at: float = 0.0
    ) -> bool:
        """Show the prompt, say it once nothing else is being said, and time the silence after it.

        If the prompt has no timeout, `idle` supplies one, which starts no earlier than `active_at`.
        Return False if it had already run out, since its callback may have changed the prompt.
        """
        if self._afresh or prompt.text != self._posed.text:
            self.speech.cut_off_prompt(self.now)
            self._posed = _PosedPrompt(prompt.text, self.now)
            self._afresh = False
        self.light(Layer.QUESTION, prompt.marks if self._questions else ())
        self.light(Layer.TURN, () if self._questions else prompt.marks)
        utterance = self._posed.last_said
        wanted = self._is_spoken(prompt) or (prompt.text and self._posed.asked_for)
        if wanted and not self.speech.busy and (utterance is None or utterance.cut_off):
            self._say_prompt(self._worded(prompt, prompt.text), prompt.chime)
        self._timer = self._time_silence(prompt, idle, active_at)
        if self._timer is None or self._timer[0] > self.now:
            return True
        self._timer[1]()
        return False

    def withdraw_prompt(self) -> None:
        self._timer = None
        self.speech.cut_off_prompt(self.now)

    def reminder(self, prompt: Prompt) -> Timeout | None:
        if self.asleep:
            return None
        patient = prompt.urgency is Urgency.PATIENT and not self.awaits_phone
        count = len(REMINDERS_S) if patient else self._posed.reminders + 1
        return Timeout(REMINDERS_S[count - 1], partial(self._remind, prompt, count))

    def _time_silence(
        self, prompt: Prompt, idle: Callable[[Prompt], Timeout | None], active_at: float
    ) -> tuple[float, Callback] | None:
        timeout, since = prompt.timeout, self._posed.at
        phone_until = self._phone_until if prompt.buttons() else -math.inf
        answerable = self.devices.works(Device.BUTTONS) or phone_until == math.inf
        if prompt.assumed and not (answerable or self.screen_only):
            timeout = Timeout(self.pacing.unanswerable_s, prompt.assumed)
            since = max(since, phone_until)
        if not (timeout and timeout.through_speech):
            if self.speech.busy:
                return None
            since = max(since, self.speech.changed_at)
        if timeout:
            return since + timeout.seconds, partial(self.answer, timeout.callback)
        timeout = idle(prompt)
        return (max(since, active_at) + timeout.seconds, timeout.callback) if timeout else None

    def _is_spoken(self, prompt: Prompt) -> bool:
        return bool(prompt.text) and not (prompt.urgency is Urgency.ROUTINE and self._chimes_only)

    def _remind(self, prompt: Prompt, count: int) -> None:
        self._posed.reminders = count
        if self.awaits_phone and not self.asleep:
            self.send(SayPhoneAddress())
        elif self.asleep:
            self._say_prompt(words.KEEP_YOUR_PLACE if self.screen_only else words.LAST_REMINDER)
        else:
            self._say_prompt(self._worded(prompt, prompt.reminder or prompt.text))

    def _worded(self, prompt: Prompt, text: str) -> str:
        return without_buttons(prompt.shown().text) if self.screen_only else text

    def _say_prompt(self, text: str, chime: Chime | None = None) -> None:
        self._posed.last_said = self.speech.say(self.now, text, chime, interruptible=True)
        self._posed.first_said = self._posed.first_said or self._posed.last_said

    # Answers

    @property
    def asleep(self) -> bool:
        """Whether the last reminder has been given, so that a tap only wakes the table."""
        return self._posed.reminders == len(REMINDERS_S)

    def was_heard(self, prompt: Prompt, when: float) -> bool:
        """Return whether the players knew of the prompt by then."""
        # An unspoken prompt counts as heard at once, because the ring shows it at once.
        if not (self._is_spoken(prompt) and self.devices.works(Device.SPEAKER)):
            return self.was_posed(when)
        utterance = self._posed.first_said
        return utterance is not None and utterance.had_begun(when)

    def was_posed(self, when: float) -> bool:
        return when >= self._posed.at

    def tap(self, callback: Callback | None) -> None:
        """Answer the prompt with one of its callbacks, or else have it said again."""
        if self.pacing.taps_interrupt:
            self.hush()
        if callback is None:
            self.repeat()
        elif self.pacing.taps_interrupt:
            self.answer(callback)
        else:
            callback()

    def refuse_early_tap(self) -> None:
        """Queue the words that a tap came too soon. Once they begin, taps count."""
        if self._posed.refusal is None or self._posed.refusal.began_at is not None:
            refusal = self.speech.say(self.now, words.TOO_SOON, Chime.BAD, interruptible=False)
            self._posed.refusal = refusal
            self._posed.first_said = self._posed.first_said or refusal
            self.repeat()
