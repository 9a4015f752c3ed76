"""The wizard, which poses what the script asks and resumes it with the answers."""

from collections.abc import Iterable, Sequence
from functools import partial

from calibration.layout import Layout
from pi_app.dialogue import words as common_words
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import distinct_sentences
from pi_app.dialogue.presses import PressHandler
from pi_app.dialogue.prompter import Pacing, Prompter
from pi_app.dialogue.prompts import Prompt, Timeout
from pi_app.dialogue.table_setup import Fittings, SpeechSetup
from pi_app.language.text import wording_in
from pi_app.messages import inputs
from pi_app.messages.calibration_progress import PICTURE_STEPS, WizardProgress
from pi_app.messages.calibration_tasks import TaskReport
from pi_app.messages.inputs import Button, Device
from pi_app.messages.outcomes import LanguageChanged, Refused, WizardFinished
from pi_app.messages.part import Message, Output
from pi_app.messages.requests import Action, Answer, Choose, ModeRequest, SetLanguage
from pi_app.messages.views import GameView, View, WizardStep
from pi_app.wizard import context, step_marks, words
from pi_app.wizard.context import Ask, SaveResult, ScriptEvent, StoreOrder, WizardContext
from pi_app.wizard.script import Script

PACING = Pacing(unanswerable_s=15.0, after_hold_s=0.0, taps_interrupt=False)
"""With the buttons dead, a question waits long enough for a marble to be swapped."""


def fixed_sentences(language: str) -> Iterable[str]:
    """Return the sentences that a voice should make ahead of time, the most urgent first."""
    return distinct_sentences((common_words.GREETING, *words.fixed_texts()), wording_in(language))


class Wizard:
    def __init__(
        self,
        fittings: Fittings,
        speech: SpeechSetup,
        *,
        known: Layout | None,
        unfinished: WizardProgress | None,
        ring_pixels: int,
        asked_for: bool,
        asks_language: bool = False,
    ) -> None:
        """Prepare the wizard. Unless `asked_for`, it ends at once if the board is as `known`."""
        self._conversation = Conversation(fittings, speech)
        self._prompter = Prompter(self._conversation, PACING)
        self._presses = PressHandler(self._conversation, self._prompter)
        self._context = WizardContext(self._conversation, known, ring_pixels)
        script = Script(self._context, unfinished)
        self._script = (
            script.asked_for() if asked_for else script.power_on(asks_language=asks_language)
        )
        self._ask: Ask | None = None
        self._leaving = False

    def begin(self, now: float, facts: Sequence[Message]) -> list[Output | StoreOrder]:
        self._conversation.open(now, facts)
        for fact in facts:
            if isinstance(fact, inputs.HallsFelt):
                self._context.feel(fact.channels)
        self._resume(None)
        return self.step(now, inputs.Tick())

    def step(self, now: float, message: Message | ModeRequest) -> list[Output | StoreOrder]:
        conversation, orders = self._conversation, self._context.orders
        conversation.advance(now, message)
        if isinstance(message, Action) and not isinstance(message, Answer | Choose):
            conversation.send(Refused(words.BUSY))
        elif self._ask:
            self._take(message, self._prompt(self._ask))
        while ask := self._ask:
            if self._prompter.pose(self._prompt(ask), self._reminder):
                self._show(ask)
                break
        if self._leaving and not conversation.speaking:  # or the next mode might cut it off
            self._leaving = False
            orders.append(WizardFinished())
        outputs = [*conversation.flush(), *orders]
        orders.clear()
        return outputs

    def report_saving(self, now: float, result: SaveResult) -> list[Output | StoreOrder]:
        if self._ask:
            self._resume(result)
        return self.step(now, inputs.Tick())

    def deadline(self) -> float | None:
        return self._prompter.deadline()

    def _take(self, message: Message | ModeRequest, prompt: Prompt) -> None:
        match message:
            case inputs.Pressed():
                on_hold = partial(self._resume, context.Held(message.button))
                self._presses.press(message, prompt, on_hold)
            case Answer(button):
                self._resume(button)
            case Choose(label):
                self._choose(label, prompt)
            case SetLanguage(code) if code == self._conversation.translator.language:
                self._resume(LanguageChanged(code))
            case TaskReport(task_order, result) if task_order == self._context.task_order.number:
                self._resume(result)
            case inputs.HallsFelt(channels):
                self._context.feel(channels)
                self._resume(message)
            case inputs.DeviceFailed(Device.CAMERA) if self._context.task_order.task:
                self._resume(context.CameraLost())
            case inputs.DeviceFailed(device) if device is self._context.needed_device:
                self._resume(context.Redo())
            case inputs.CameraStarting() if self._context.task_order.task and not prompt.text:
                self._conversation.clear()  # the question is posed anew, which restarts its wait
            case inputs.DeviceReturned(Device.CAMERA) | inputs.PhonesChanged(connected=True):
                self._resume(message)

    def _choose(self, label: str, prompt: Prompt) -> None:
        buttons = prompt.buttons()
        buttons[words.STOP_LEARNING] = partial(self._resume, context.Held())
        if answer := self._conversation.translator.callback_for(buttons, label):
            answer()
        else:
            self._conversation.send(Refused(common_words.NO_SUCH_CHOICE))

    def _resume(self, event: ScriptEvent | context.Interruption | None) -> None:
        translator = self._conversation.translator
        translator.language_override = None
        try:
            if isinstance(event, context.Interruption):
                ask = self._script.throw(event)
            else:
                ask = next(self._script) if event is None else self._script.send(event)
        except StopIteration:
            self._ask = None
            self._context.assign(None)
            self._leaving = True
            self._prompter.withdraw()
            return
        translator.language_override = ask.language
        if ask is not self._ask:
            self._ask = ask
            self._conversation.clear()

    def _prompt(self, ask: Ask) -> Prompt:
        silence = partial(self._resume, context.Silence())
        wordless = not ask.text
        return Prompt(
            text=ask.text,
            screen=ask.screen,
            chime=ask.chime,
            marks=ask.marks,
            on_a=partial(self._resume, Button.A),
            on_b=partial(self._resume, Button.B),
            eager=ask.eager,
            timeout=Timeout(ask.seconds, silence, through_speech=wordless) if ask.seconds else None,
            assumed=partial(self._resume, ask.assumed) if ask.assumed else None,
        )

    def _reminder(self, prompt: Prompt) -> Timeout | None:
        return self._prompter.reminder(prompt) if prompt.text else None

    def _show(self, ask: Ask) -> None:
        progress = self._context.progress
        steps = tuple(
            WizardStep(words.label(s), s in progress.done, s if s in PICTURE_STEPS else "")
            for s in progress.plan
        )
        faults = self._conversation.devices.faults
        view = View(
            GameView(words.TITLE),
            ask.text,
            faults,
            steps=steps,
            question=self._prompt(ask).shown(),
            menu=(words.STOP_LEARNING,),
        )
        # The camera sees the ring's light, so it is dim and steady whenever a picture may be kept.
        calm = self._context.task_order.task is not None and ask.marks != step_marks.WAITING
        self._conversation.display.show(view, calm_ring=calm)
