"""The wizard from end to end: whether to learn, what to learn, and in which order."""

from collections.abc import Callable
from contextlib import suppress

from calibration.layout import Layout
from pi_app.dialogue.prompts import OnScreen
from pi_app.language.text import Text, _, joined
from pi_app.messages import calibration_tasks
from pi_app.messages.calibration_progress import (
    BEAD_STEPS,
    CAMERA_STEPS,
    EVERYTHING,
    WizardProgress,
)
from pi_app.messages.calibration_tasks import Fault, Mistake, TaskDone
from pi_app.messages.cues import Chime, OrientRing
from pi_app.messages.inputs import Button, Device
from pi_app.wizard import step_marks, wiring_steps, words
from pi_app.wizard.camera_steps import CAMERA_S, CameraSteps
from pi_app.wizard.context import (
    Adopt,
    Adopted,
    Ask,
    Back,
    CameraLost,
    CannotSave,
    Held,
    Redo,
    ScriptSteps,
    Silence,
    WizardContext,
    ask_yes_or_no,
    wait_for,
)
from pi_app.wizard.first_contact import await_somebody
from pi_app.wizard.language_step import choose_language

LOST_LOOKS = 5  # half a second apart: whoever plugged it in may still be leaning over the board
PUT_BACK_S = 20.0
MARBLE_OFF_S = 2.5  # a marble that is left on a spool joins the game

_NEEDS = dict.fromkeys((*CAMERA_STEPS, "marble"), Device.CAMERA)
_NEEDS |= {"ring": Device.RING, "switches": Device.HALLS}


class Script:
    def __init__(self, context: WizardContext, unfinished: WizardProgress | None) -> None:
        self._context = context
        self._camera = CameraSteps(context)
        self._unfinished = unfinished

    def power_on(self, *, asks_language: bool) -> ScriptSteps[None]:
        """Learn the board if it has to be learned."""
        known = self._context.known
        if self._context.devices.awaits_phone and not known:
            yield from await_somebody(self._context, in_each_language=asks_language)
        if asks_language and not known:
            yield from choose_language(self._context)
        needs_learning = self._is_lost if known and known.picture_size else self._has_camera
        try:
            if known and not (yield from needs_learning()):
                return
        except (CameraLost, Held):
            return
        yield from self._learn(choose=False)

    def asked_for(self) -> ScriptSteps[None]:
        yield from self._learn(choose=self._context.known is not None)

    def _has_camera(self) -> ScriptSteps[bool]:
        """Return whether a camera answers, for a table that was set up without one."""
        self._context.assign(calibration_tasks.Focus())
        ask = Ask(seconds=CAMERA_S)
        event = yield from wait_for(ask, calibration_tasks.Focused | Silence)
        return isinstance(event, calibration_tasks.Focused)

    def _look_for_board(self, *, unfinished: bool = False) -> ScriptSteps[Fault | None]:
        """Return why the board is not found, or None if it is or calibrating would not help."""
        self._context.assign(calibration_tasks.CheckBoard(unfinished))
        ask, looks = Ask(seconds=CAMERA_S), 0
        while True:
            match (yield ask):
                case Mistake(Fault.MOVED | Fault.CANNOT_SAVE as fault):
                    if (looks := looks + 1) == LOST_LOOKS:
                        return fault
                case Mistake(Fault.OTHER_CAMERA):
                    return Fault.OTHER_CAMERA
                case TaskDone() | Mistake() | Silence():
                    return None  # play itself reports the dark

    def _is_lost(self) -> ScriptSteps[bool]:
        fault = yield from self._look_for_board()
        if fault is not Fault.MOVED:
            self._context.say(words.OTHER_CAMERA if fault is Fault.OTHER_CAMERA else "")
            return fault is not None
        text = joined(words.BOARD_MOVED, words.PLAY_BLIND)
        screen = OnScreen(a=_("Learn it again"), b=_("Play as it is"))
        ask = Ask(text, step_marks.fault(fault), Chime.BAD, seconds=PUT_BACK_S, screen=screen)
        event = yield from wait_for(ask, TaskDone | Button | Silence)
        self._context.say(words.PICTURE_MENDED if isinstance(event, TaskDone) else "")
        return event is Button.A or isinstance(event, Silence)

    def _learn(self, *, choose: bool) -> ScriptSteps[None]:
        context = self._context
        try:
            try:
                if not (yield from self._resume()) and not (yield from self._plan(choose=choose)):
                    return
            except (CameraLost, Held):
                return
            if (yield from self._follow_plan()):
                yield from self._finish()
                return
            context.say(words.STOPPED)
        except CannotSave:
            context.point_out(Mistake(Fault.CANNOT_SAVE))
        known = context.known or Layout()
        context.send(OrientRing(known.ring_twelve, known.ring_clockwise))

    def _finish(self) -> ScriptSteps[None]:
        context = self._context
        context.assign(None)
        progress = context.progress
        if context.known and progress.numbered and not any(progress.layout.hall_spools):
            # No switch was felt: the marbles were glass, or the pins failed. Keep the old wiring.
            progress = progress.with_layout(hall_spools=context.known.hall_spools)
        context.send(Adopt(progress))
        yield from wait_for(Ask(), Adopted)
        context.say(words.FINISHED, Chime.FANFARE)
        sensed = context.works(Device.CAMERA) or context.works(Device.HALLS)
        if not sensed or {"spool-1", "marble", "switches"}.isdisjoint(context.progress.plan):
            context.show(step_marks.FINISHED)
            return
        ask = Ask(words.MARBLE_OFF, step_marks.FINISHED, seconds=MARBLE_OFF_S)
        with suppress(Held):
            yield from wait_for(ask, Silence | Button)

    def _resume(self) -> ScriptSteps[bool]:
        context, progress = self._context, self._unfinished
        context.assign(None)
        if not (progress and progress.done):
            return False
        if not (yield from ask_yes_or_no(words.CARRY_ON, step_marks.CARRY_ON, assumed=True)):
            return False
        context.progress = progress
        context.send(OrientRing(progress.layout.ring_twelve, progress.layout.ring_clockwise))
        yield from self._find_board_again()
        return True

    def _plan(self, *, choose: bool) -> ScriptSteps[bool]:
        context = self._context
        plan = (yield from self._choose()) if choose else EVERYTHING
        if not plan:
            return False
        context.save_progress(
            WizardProgress.begin(self._possible_steps(plan), context.known), fresh=True
        )
        if plan == EVERYTHING:
            context.say(words.BEGIN)
        yield from self._find_board_again()
        return True

    def _possible_steps(self, plan: tuple[str, ...]) -> tuple[str, ...]:
        """Leave out the steps of missing devices.

        A table with a camera and no buttons likely has nothing soldered. On such a table, a device
        that has not been found is looked for only if its step was chosen by itself.
        """
        context = self._context
        unsoldered = context.works(Device.CAMERA) and not context.works(Device.BUTTONS)
        has = context.works if unsoldered and len(plan) > 1 else context.may_work
        return tuple(step for step in plan if step not in _NEEDS or has(_NEEDS[step]))

    def _find_board_again(self) -> ScriptSteps[None]:
        """Check that the board has not moved since the kit's pictures, or else start over."""
        progress = self._context.progress
        if "trial" not in progress.plan or progress.next_step == "spin":
            return
        sees = self._context.works(Device.CAMERA)
        if sees and (yield from self._look_for_board(unfinished=True)):
            self._context.say(words.MOVED_SINCE)
            self._redo(("spin",))

    def _choose(self) -> ScriptSteps[tuple[str, ...]]:
        context = self._context
        topics: dict[str, tuple[str, ...]] = {words.TOPIC_EVERYTHING: EVERYTHING}
        if context.works(Device.CAMERA) and context.known and context.known.picture_size:
            topics[words.TOPIC_BEAD] = (*BEAD_STEPS, "trial")
            topics[words.TOPIC_MARBLE] = ("marble", "trial")
        if context.may_work(Device.HALLS):
            topics[words.TOPIC_SWITCHES] = ("switches",)
        if context.may_work(Device.RING):
            topics[words.TOPIC_RING] = ("ring",)
        choices, index = [*topics, words.TOPIC_NOTHING], 0
        preamble: str = words.WHAT_TO_LEARN
        while True:
            text = joined(preamble, choices[index])
            screen = OnScreen(
                text=_("What shall I learn?"), a=_as_label(choices[index]), b=_("Something else")
            )
            ask = Ask(text, step_marks.topic(index), assumed=Button.A, eager=True, screen=screen)
            if (yield from wait_for(ask, Button)) is Button.A:
                return topics.get(choices[index], ())
            index, preamble = (index + 1) % len(choices), ""

    def _follow_plan(self) -> ScriptSteps[bool]:
        """Take each remaining step. Return False if the players stopped it."""
        context, camera = self._context, self._camera
        while step := context.progress.next_step:
            try:
                context.needed_device = _NEEDS.get(step)
                yield from self._take(step)
                context.save_progress(context.progress.with_step_done(step))
                camera.afresh = False
                yield from camera.check_together(step)
            except Back:
                self._go_back()
            except Redo as redo:
                self._redo(redo.steps)
            except (CameraLost, Held) as why:
                context.needed_device = None
                context.assign(None)
                if not (yield from self._ask_to_continue(blinded=isinstance(why, CameraLost))):
                    return False
        context.needed_device = None
        return True

    def _take(self, step: str) -> ScriptSteps[None]:
        context, camera = self._context, self._camera
        context.assign(None)
        match step.split("-"):
            case ["bead", number]:
                yield from camera.bead(int(number))
            case ["spool", number]:
                yield from self._take_spool(int(number))
            case ["ring" | "switches"] if not context.may_work(_NEEDS[step]):
                pass
            case _:
                steps: dict[str, Callable[[], ScriptSteps[None]]] = {
                    "spin": camera.spin,
                    "direction": camera.direction,
                    "marble": camera.one_marble,
                    "trial": camera.trial,
                    "ring": lambda: wiring_steps.ring(context),
                    "numbers": lambda: wiring_steps.numbers(context),
                    "switches": lambda: wiring_steps.switches(context),
                }
                yield from steps[step]()

    def _take_spool(self, spool: int) -> ScriptSteps[None]:
        context, camera = self._context, self._camera
        before = spool - 1 if context.progress.walks else 1
        next_one = context.progress.done[-1:] == (f"spool-{before}",) and not camera.afresh
        yield from camera.spool(spool, wiring_steps.asking_for(context, spool, next_one=next_one))
        wiring_steps.wire_latest_switch(context, spool)
        if any(context.progress.layout.hall_spools) and not context.progress.walks:
            context.say(words.FELT)
            context.progress = context.progress.with_every_spool()
            if spool == 12:  # spool 12 must come last when all are shown
                raise Redo("spool-12")
        if spool == 12 and context.progress.walks and not context.progress.numbered:
            context.say(words.THAT_IS_TWELVE)

    def _go_back(self) -> None:
        context = self._context
        progress = context.progress
        if progress.done[-1:] == ("switches",):  # they were felt along with the spools
            context.progress = progress.replace(done=progress.done[:-1])
        self._redo(context.progress.done[-1:])

    def _redo(self, steps: tuple[str, ...]) -> None:
        progress = self._context.progress
        if not set(steps).issubset(progress.plan):
            progress = progress.replace(plan=self._possible_steps(EVERYTHING))
        self._context.save_progress(progress.with_steps_undone(steps))
        self._camera.afresh = True

    def _ask_to_continue(self, *, blinded: bool) -> ScriptSteps[bool]:
        context = self._context
        try:
            if not blinded:
                stop = yield from ask_yes_or_no(
                    words.CONFIRM_STOP, step_marks.CONFIRM_STOP, assumed=True
                )
                return not stop
            if context.progress.next_step == "spin" and not self._camera.has_seen:
                # There is no camera after all, so learn the rest.
                plan = self._possible_steps(context.progress.plan)
                context.save_progress(WizardProgress.begin(plan, context.known))
                return True
            screen = OnScreen(a=_("Stop for now"))
            ask = Ask(words.CAMERA_LOST, step_marks.CONFIRM_STOP, assumed=Button.A, screen=screen)
            while not context.works(Device.CAMERA):
                if (yield ask) is Button.A:
                    return False
        except Held:
            return False
        return True


def _as_label(sentence: str) -> Text:
    return Text(lambda wording: wording.render(sentence).rstrip("."))
