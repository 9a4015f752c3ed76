"""How the wizard and the arbiter talk with people: what is said, and which questions are open."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from pi_app.dialogue import ring_marks, words
from pi_app.dialogue.device_status import DeviceStatus
from pi_app.dialogue.display import Display
from pi_app.dialogue.prompts import Callback, Prompt, Urgency
from pi_app.dialogue.speech_tracker import SpeechTracker, Utterance
from pi_app.dialogue.table_setup import Controls, Fittings, SpeechSetup
from pi_app.dialogue.translator import Translator
from pi_app.language.catalogue import codes
from pi_app.language.text import without_buttons
from pi_app.messages import inputs, outcomes, requests
from pi_app.messages.cues import (
    FASTEST,
    SLOWEST,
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
from pi_app.messages.outcomes import Refused
from pi_app.messages.part import Message, Output
from pi_app.messages.requests import Adjustment, ModeRequest

FAULT_SHOWN_S = 5.0
"""A fault hides the game on the ring, so it is shown just long enough to be read."""


@dataclass(slots=True)
class PosedPrompt:
    """The prompt that the `Prompter` posed last, and how much of it has been said."""

    text: str
    at: float
    first_said: Utterance | None = None
    last_said: Utterance | None = None
    refusal: Utterance | None = None
    reminders: int = 0
    asked_for: bool = False
    """Whether a repeat was asked for, in which case even a routine prompt is spoken."""
    is_outdated: bool = False
    """Whether the questions have changed since, so that even the same words are posed anew."""


class Conversation:
    """Gathers the outputs of one step, from `advance` to `flush`."""

    def __init__(self, fittings: Fittings, setup: SpeechSetup) -> None:
        self.now = 0.0
        self.volume = setup.volume
        self.manner = setup.manner
        self.speed = setup.speed
        self.devices = DeviceStatus(fittings, setup.told_of)
        self.outputs: list[Output] = []
        self.translator = Translator(setup.language)
        self.speech = SpeechTracker(self._send_speech)
        self.display = Display(self.send, self.translator)
        self.narrated: list[str] = []
        """Everything that has been said in this step, except prompts."""
        self.posed = PosedPrompt("", 0.0, is_outdated=True)
        self._greeted = setup.greeted
        self._questions: list[Prompt] = []
        self._aloud = False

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
                self.devices.controls = Controls.BUTTONS  # a PC's keys need explaining too
                self.send(HoldTone(sounding=isinstance(message, inputs.ButtonDown)))
            case inputs.DeviceFailed(device, reason):
                if self.devices.fail(now, device, reason):
                    self._report_fault(words.FAILED[device])
            case inputs.DeviceFound(device):
                self.devices.find(device)
            case inputs.DeviceReturned(device):
                self.say(words.RETURNED[device] if self.devices.recover(device) else "")
            case inputs.JournalSetAside(whole=whole):
                self.say(words.JOURNAL_MENDED if whole else words.JOURNAL_SET_ASIDE, Chime.BAD)
            case inputs.PhonesChanged(connected):
                self.devices.phone_until = math.inf if connected else now
            case Notice(text):
                self.say(text)
            case _ if isinstance(message, Adjustment):
                self.adjust(message)

    def adjust(self, request: Adjustment) -> None:
        """Change a setting and announce the change, or else refuse it."""
        match request:
            case requests.SetVolume(level):
                self.volume = level
                self.send(outcomes.VolumeChanged(level))
            case requests.SetBrightness(level):
                self.send(outcomes.BrightnessChanged(level))
            case requests.SetManner(manner):
                self.manner = manner
                self.send(outcomes.MannerChanged(manner))
            case requests.SetSpeed(speed) if SLOWEST <= speed <= FASTEST:
                self.speed = speed
                self.send(outcomes.SpeedChanged(speed))
            case requests.SetSpeed(speed):
                self.send(Refused(f"{speed} is no speed of speech: give {SLOWEST} to {FASTEST}"))
            case requests.SetLanguage(code) if code in codes():
                self.translator.language = code
                self.send(outcomes.LanguageChanged(code))
                self.speech.cut_off_prompt(self.now)
                self.repeat()
            case requests.SetLanguage():
                self.send(Refused(f"there is no such language: choose one of {', '.join(codes())}"))

    def flush(self) -> list[Output]:
        """End the step, and return its outputs."""
        # Only now is it known which marble a newcomer has.
        outputs = [self.translator.say(o) if isinstance(o, Say) else o for o in self.outputs]
        self.outputs.clear()
        self.narrated.clear()
        return outputs

    # Speech and flashes

    def send(self, output: Output) -> None:
        self.outputs.append(output)

    def _send_speech(self, cue: Say | Hush) -> None:
        self.send(
            replace(cue, language=self.translator.active_language) if isinstance(cue, Say) else cue
        )

    def say(
        self, text: str, chime: Chime | None = None, occasions: tuple[Occasion, ...] = ()
    ) -> None:
        if text := without_buttons(text) if self.devices.screen_only else text:
            self.speech.say(self.now, text, chime, interruptible=False, occasions=occasions)
            self.narrated.append(text)

    def narrate(
        self, text: str, chime: Chime | None = None, occasions: tuple[Occasion, ...] = ()
    ) -> None:
        """Narrate an event that the ring also shows. `Manner.CHIMES` sounds only a chime."""
        if not self.chimes_only:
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
    def chimes_only(self) -> bool:
        """Whether calls get only a chime, which needs both the speaker and the ring to work."""
        carried = self.devices.works(Device.RING) and self.devices.works(Device.SPEAKER)
        return self.manner is Manner.CHIMES and carried and not self._aloud

    def hush(self) -> None:
        self.speech.hush(self.now)

    @property
    def speaking(self) -> bool:
        return self.speech.busy

    def flash(
        self, marks: Sequence[Mark], seconds: float = ring_marks.FLASH_S, layer: Layer = Layer.EVENT
    ) -> None:
        if marks:
            self.send(Light(layer, tuple(marks), seconds))

    def advise(self, advice: Advice) -> None:
        """Pass on the camera's advice, unless it has just been given."""
        if not self.devices.advise(self.now, advice):
            return
        if advice in BLINDING:
            self._report_fault(words.ADVICE[advice])
        else:
            self.say(words.ADVICE[advice])
            self.flash(ring_marks.REFUSED if advice is Advice.SPIN_FIRST else ())

    def _report_fault(self, text: str) -> None:
        self.say(text, Chime.BAD)
        self.flash(ring_marks.faults(self.devices.out_of_order), FAULT_SHOWN_S, Layer.FAULT)

    # Questions

    @property
    def question(self) -> Prompt | None:
        return self._questions[-1] if self._questions else None

    def ask(self, question: Prompt) -> None:
        self._questions.append(question)
        self.posed.is_outdated = True

    def answer(self, callback: Callback) -> None:
        """Close the open question, if there is one, and do what the answer asks."""
        if self._questions:
            self._questions.pop()
        self.posed.is_outdated = True
        callback()

    def clear(self) -> None:
        """Close all open questions, because the game has moved on."""
        self._questions.clear()
        self.posed.is_outdated = True

    def close_passing_questions(self) -> None:
        """Close the questions that need no answer, such as a menu that is already open."""
        self._questions = [
            q for q in self._questions if not (q.timeout or q.urgency is Urgency.PATIENT)
        ]

    def repeat(self) -> None:
        """Say the prompt again. It has been heard already, so it may still be answered at once."""
        self.posed.last_said = None
        self.posed.reminders = 0
        self.posed.asked_for = True
