"""The steps that the camera learns from. Each ends by itself once the camera sees it done."""

from dataclasses import replace
from itertools import cycle

from calibration.layout import Numbering
from firmware.camera import Optics
from pi_app.dialogue.phrasing import YES_OR_NO
from pi_app.dialogue.prompts import OnScreen
from pi_app.dialogue.ring_marks import asking_about
from pi_app.language.text import _, joined
from pi_app.messages import calibration_tasks
from pi_app.messages.calibration_progress import BEAD_STEPS, SPOOL_STEPS
from pi_app.messages.calibration_tasks import Fault, Mistake, Task, TaskDone, TaskResult
from pi_app.messages.cues import Chime
from pi_app.messages.inputs import Button, Device
from pi_app.wizard import step_marks, words
from pi_app.wizard.context import (
    GO_BACK,
    SKIP_OR_GO_BACK,
    Ask,
    Back,
    CannotSave,
    Redo,
    ScriptSteps,
    Silence,
    WizardContext,
    ask_yes_or_no,
    wait_for,
)

CAMERA_S = 12.0  # a cold Pi opens and focuses its camera sooner
THINKING_S = 3.0  # a shorter silence needs no "one moment"
SPIN_AGAIN_S = 20.0  # time to clear six marbles and spin
COAST_S = 12.0  # a disk on a good bearing would turn for a minute
GLANCE_S = 1.0  # to see whether the marble is there already


class CameraSteps:
    def __init__(self, context: WizardContext) -> None:
        self.afresh = False
        """Whether the step is being done again, so that what lies on the table is no answer."""
        self.has_seen = False
        """Whether the camera has ever answered."""
        self._context = context
        self._disagreements = 0
        self._disputed_numbering: Numbering | None = None
        """The direction that the camera saw when the players last disagreed with it."""

    def spin(self) -> ScriptSteps[None]:
        text, advice = words.CLEAR_AND_SPIN, None
        while True:
            if (yield from self._focus(advice)):
                return
            advice = yield from self._film(text)
            while advice and advice.fault is Fault.SHORT_SPIN:
                self._context.show(step_marks.fault(advice.fault))
                advice = yield from self._film(words.mistake(advice))
            if advice is None:
                return
            text = words.SPIN

    def bead(self, number: int) -> ScriptSteps[None]:
        context = self._context
        shown = [step.removeprefix("bead-") for step in context.progress.done if step in BEAD_STEPS]
        task = calibration_tasks.ShowBead(number, tuple(map(int, shown)), self.afresh or not shown)
        ask = Ask(words.bead_on(number), step_marks.bead_on(number), self._chime, screen=GO_BACK)
        yield from self._ask_until_seen(task, ask)

    def spool(self, spool: int, text: str) -> ScriptSteps[None]:
        task = calibration_tasks.ShowSpool(spool, self.afresh)
        yield from self._ask_until_seen(
            task, Ask(text, step_marks.marble_on(spool), self._chime, screen=GO_BACK)
        )

    def direction(self) -> ScriptSteps[None]:
        """Settle which way the spools run. A repeated disagreement means a mirrored camera."""
        context, progress = self._context, self._context.progress
        context.assign(calibration_tasks.ReadDirection())
        result = yield from wait_for(Ask(), calibration_tasks.DirectionSeen | Mistake)
        if isinstance(result, Mistake):
            yield from self._redo_for(result)
        assert isinstance(result, calibration_tasks.DirectionSeen)
        numbering, marks = result.numbering, step_marks.runs(result.numbering)
        if progress.numbered:
            agreed = yield from ask_yes_or_no(words.runs(numbering), marks, assumed=True)
        else:
            agreed = numbering == "counterclockwise"
        if not agreed:
            mirrored, self._disputed_numbering = self._disputed_numbering == numbering, numbering
            if mirrored and not progress.numbered:
                marks = step_marks.runs("counterclockwise")
                mirrored = yield from ask_yes_or_no(
                    words.IS_ONE_COUNTERCLOCKWISE, marks, assumed=True
                )
            if not mirrored:
                context.point_out(Mistake(Fault.WRONG_WAY))
                raise Redo(*progress.spool_steps[:2])
            context.say(words.MIRRORED)
            numbering = "clockwise" if numbering == "counterclockwise" else "counterclockwise"
        if progress.numbered and not progress.walks:
            yield from self._check_pair()
        context.save_progress(progress.with_layout(numbering=numbering))

    def _check_pair(self) -> ScriptSteps[None]:
        """Ask for a third spool's number, since any two neighbours look like 1 and 12."""
        if not (
            yield from ask_yes_or_no(words.IS_SIX_OPPOSITE, step_marks.SIX_OPPOSITE, assumed=True)
        ):
            self._context.say(words.WRONG_PAIR, Chime.BAD)
            raise Redo(*self._context.progress.spool_steps)

    def check_together(self, step: str) -> ScriptSteps[None]:
        """Fit the bead's or the spools' pictures once all are taken, to find any wrong one."""
        done = set(self._context.progress.done)
        if step in BEAD_STEPS and done.issuperset(BEAD_STEPS):
            yield from self._run_task(calibration_tasks.FitPictures("bead"))
        elif step in SPOOL_STEPS and done.issuperset(self._context.progress.spool_steps):
            yield from self._run_task(calibration_tasks.FitPictures("spools"))

    def one_marble(self) -> ScriptSteps[None]:
        """Learn and name one marble, which replaces any known marble of the same name."""
        screen = replace(GO_BACK, a=_("No more marbles"))
        ask = Ask(words.MARBLE_ON_TWELVE, step_marks.MARBLE, assumed=Button.A, screen=screen)
        unlike: tuple[str, ...] = ()
        while True:
            task = calibration_tasks.ShowMarble(unlike)
            shown = yield from self._ask_until_seen(task, ask, optional=True)
            if not isinstance(shown, calibration_tasks.MarbleShown):
                return
            names = [name for name in shown.colours if name not in unlike]
            colour = yield from self._name(names, "" if unlike else YES_OR_NO)
            mistake = yield from self._keep_marble(colour)
            if mistake is None:
                return
            ask = replace(ask, text=words.mistake(mistake), chime=Chime.BAD)
            self._context.show(step_marks.fault(mistake.fault))
            unlike = (*unlike, str(mistake.about)) if mistake.fault is Fault.ALIKE else unlike

    def trial(self) -> ScriptSteps[None]:
        context, layout = self._context, self._context.progress.layout
        yield from self._run_task(calibration_tasks.TryOut(layout.marbles, layout.numbering))
        if BEAD_STEPS[0] not in context.progress.plan:
            return
        for text in (words.TRIAL, words.TRIAL_AGAIN):
            ask = Ask(text, step_marks.TRIAL, assumed=Button.A, screen=SKIP_OR_GO_BACK)
            event = yield from wait_for(ask, calibration_tasks.TrialCalled | Button)
            if event is Button.B:
                raise Back
            if not isinstance(event, calibration_tasks.TrialCalled):
                return
            if (drop := event.drop) is None:
                context.say(words.TRIAL_UNSURE)
            elif (yield from ask_yes_or_no(words.was_that(drop), asking_about(drop), assumed=True)):
                return
        context.say(words.TRIAL_FAILED, Chime.BAD)
        raise Redo(*BEAD_STEPS)

    @property
    def _chime(self) -> Chime | None:
        return None if self.afresh else Chime.GOOD

    def _focus(self, advice: Mistake | None) -> ScriptSteps[bool]:
        """Give the advice and await a good picture. Return True to keep the last spin instead."""
        context = self._context
        context.assign(calibration_tasks.Focus(afresh=advice is not None))
        ask = _advice_prompt(advice) if advice else Ask(seconds=CAMERA_S)
        fault: Fault | None = None
        optics: Optics | None = None
        while True:
            event = yield ask
            self.has_seen |= isinstance(event, calibration_tasks.Focused)
            match event:
                case Silence():
                    ask = Ask(words.AWAITING_CAMERA)
                case calibration_tasks.Focused(optics, None):
                    context.say(words.PICTURE_MENDED if fault else "")
                    break
                case calibration_tasks.Focused(optics) if event.fault and event.fault != fault:
                    fault, advice = event.fault, None
                    ask = _advice_prompt(Mistake(fault, bearable=True))
                case Button.A if fault:
                    break
                case Button.A if advice and advice.bearable:
                    return True
                case Button() if advice:
                    return (yield from self._focus(None))
                case Button():
                    ask = replace(ask)
        context.save_progress(context.progress.with_layout(optics=optics))
        return False

    def _film(self, text: str) -> ScriptSteps[Mistake | None]:
        self._context.assign(calibration_tasks.FilmSpin())
        ask = Ask(text, step_marks.SPIN, seconds=SPIN_AGAIN_S)
        # The camera cannot tell a slow player from being aimed elsewhere, so the players are asked.
        can_tap = self._context.works(Device.BUTTONS)
        hint = words.TAP_IF_SPUN if can_tap else words.LOOK_IF_SPUN
        again = Ask(joined(text, hint), step_marks.SPIN, screen=OnScreen(a=_("I have spun it")))
        while True:
            match (yield ask):
                case calibration_tasks.DiskTurning():
                    ask = Ask(words.COAST, step_marks.COAST, seconds=COAST_S)
                case Silence() if ask.marks == step_marks.COAST:
                    ask = Ask(words.STOP_DISK, step_marks.STOP_DISK)
                case Silence():
                    ask = again
                case Button.A if ask is again:
                    return Mistake(Fault.NO_DISK)
                case calibration_tasks.DiskStopped():
                    result = yield from self._await_result()
                    return result if isinstance(result, Mistake) else None
                case Button.B:
                    raise Back
                case Button.A:
                    ask = replace(ask)

    def _ask_until_seen(
        self, task: Task, ask: Ask, *, optional: bool = False
    ) -> ScriptSteps[TaskResult | None]:
        """Ask until the camera sees the task done. Return None if it is skipped."""
        context, moved = self._context, False
        context.assign(task)
        usual = ask.screen
        if isinstance(task, calibration_tasks.ShowMarble) and not task.unlike:
            glance = yield Ask(marks=ask.marks, seconds=GLANCE_S)
            if isinstance(glance, calibration_tasks.MarbleShown):
                return glance
        while True:
            match event := (yield ask):
                case TaskDone() | calibration_tasks.MarbleShown():
                    return event
                case Mistake(fault, redo=None) if fault is not Fault.CANNOT_SAVE:
                    moved = fault is Fault.MOVED
                    screen = replace(usual, a=_("Start again")) if moved else usual
                    ask = replace(ask, text=words.mistake(event), chime=Chime.BAD, screen=screen)
                    context.show(step_marks.fault(fault))
                case Mistake():
                    yield from self._redo_for(event)
                case Button.A if moved:
                    raise Redo("spin")
                case Button.A if optional:
                    return None
                case Button.A:
                    ask = replace(ask, chime=None)
                case Button.B:
                    raise Back

    def _name(self, colours: list[str], hint: str) -> ScriptSteps[str]:
        for colour in cycle(colours):
            question = joined(words.is_it(colour), hint)
            if (yield from ask_yes_or_no(question, step_marks.is_it(colour), assumed=True)):
                break
            hint = ""
        return colour

    def _keep_marble(self, colour: str) -> ScriptSteps[Mistake | None]:
        """Save the marble in place of any of that name, and of a lookalike if the players agree."""
        context = self._context
        known = context.progress.layout.marbles
        others = tuple(name for name in known if name != colour)
        while True:
            context.assign(calibration_tasks.NameMarble(colour, others))
            result = yield from self._await_result()
            if not isinstance(result, Mistake):
                kept = dict.fromkeys(name for name in (*known, colour) if name in (*others, colour))
                context.save_progress(context.progress.with_layout(marbles=tuple(kept)))
                return None
            twin = str(result.about)
            if result.fault is not Fault.ALIKE or not (
                yield from ask_yes_or_no(
                    words.in_place_of(twin), step_marks.is_it(twin), assumed=False
                )
            ):
                return result
            others = tuple(name for name in others if name != twin)

    def _run_task(self, task: Task) -> ScriptSteps[None]:
        self._context.assign(task)
        if isinstance(result := (yield from self._await_result()), Mistake):
            yield from self._redo_for(result)

    def _await_result(self) -> ScriptSteps[TaskDone | Mistake]:
        ask = Ask(seconds=THINKING_S)
        while not isinstance(event := (yield ask), TaskDone | Mistake):
            if isinstance(event, Silence):
                ask = Ask(words.THINKING)
        if isinstance(event, Mistake) and event.fault is Fault.CANNOT_SAVE:
            raise CannotSave(event.about)
        return event

    def _redo_for(self, mistake: Mistake) -> ScriptSteps[None]:
        """Redo the step that the mistake lies in, unless the players choose to go on as it is."""
        context = self._context
        if mistake.fault is Fault.CANNOT_SAVE or mistake.redo is None:
            raise CannotSave(mistake.about)
        if mistake.fault in (Fault.SMALL_BEAD, Fault.SPOOL_OUT_OF_VIEW):
            if (yield from self._focus(mistake)):
                return
        elif mistake.fault is Fault.UNSEEN_SPOOL:
            context.say(words.mistake(mistake))
            context.progress = context.progress.with_every_spool()
        elif mistake.fault is Fault.MOVED:
            context.say(words.MOVED_SINCE, Chime.BAD)
        elif mistake.fault is Fault.WRONG_SPOOL:
            context.say(words.not_there(int(mistake.about)), Chime.BAD)
        elif mistake.fault is Fault.WRONG_POCKET and self._disagreements:
            self._disagreements = 0
            context.say(words.ALL_FOUR_AGAIN, Chime.BAD)
            raise Redo(*BEAD_STEPS)
        else:
            self._disagreements += mistake.fault is Fault.WRONG_POCKET
            context.point_out(mistake)
        raise Redo(mistake.redo)


def _advice_prompt(mistake: Mistake) -> Ask:
    text = joined(words.mistake(mistake), words.GO_ON_AS_IT_IS if mistake.bearable else "")
    screen = OnScreen(a=_("Go on as it is") if mistake.bearable else _("Try again"))
    return Ask(text, step_marks.fault(mistake.fault), Chime.BAD, screen=screen)
