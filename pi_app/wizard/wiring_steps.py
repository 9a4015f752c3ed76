"""The steps that need no camera: how the ring lies, and which switch is in which spool."""

from dataclasses import replace

from pi_app.dialogue.prompts import OnScreen
from pi_app.language.text import _, joined
from pi_app.messages.calibration_progress import SPOOLS
from pi_app.messages.cues import Chime, OrientRing
from pi_app.messages.inputs import Button, Device, HallsFelt
from pi_app.wizard import step_marks, words
from pi_app.wizard.context import (
    SKIP_OR_GO_BACK,
    Ask,
    Back,
    ScriptSteps,
    Silence,
    WizardContext,
    ask_yes_or_no,
    wait_for,
)

MOST_RING_STEPS = 24  # half a place is as near as an eye can tell
UNFELT_S = 10.0  # several times what it takes to move a marble
SEATED_S = 0.6  # a marble that only brushes a spool is gone sooner


def ring(context: WizardContext) -> ScriptSteps[None]:
    if not context.works(Device.RING):  # software cannot tell whether a ring is fitted
        if not (yield from ask_yes_or_no(words.IS_RING_LIT, step_marks.RING_WAY, assumed=False)):
            return
        context.find(Device.RING)
    twelve, step = context.progress.layout.ring_twelve, max(context.pixels / MOST_RING_STEPS, 1)
    screen = OnScreen(
        text=_("Is the ring's light at twelve o'clock?"), a=_("It is"), b=_("Move it on")
    )
    ask = Ask(
        words.RING_TWELVE, step_marks.RING_TWELVE, assumed=Button.A, eager=True, screen=screen
    )
    context.send(OrientRing(twelve, clockwise=True))
    while (yield from wait_for(ask, Button)) is Button.B:
        twelve = (twelve + step) % context.pixels
        context.send(OrientRing(twelve, clockwise=True))
    clockwise = yield from ask_yes_or_no(words.RING_WAY, step_marks.RING_WAY, assumed=True)
    context.send(OrientRing(twelve, clockwise))
    context.save_progress(
        context.progress.with_layout(ring_twelve=twelve, ring_clockwise=clockwise)
    )


def numbers(context: WizardContext) -> ScriptSteps[None]:
    """Ask whether the spools have numbers, and which way they run if no camera can see it."""
    numbered = yield from ask_yes_or_no(words.ARE_NUMBERED, step_marks.ARE_NUMBERED, assumed=True)
    progress = context.progress.replace(numbered=numbered)
    if not progress.spool_steps and progress.layout.picture_size is None:
        clockwise = numbered and (
            yield from ask_yes_or_no(
                words.RUN_CLOCKWISE, step_marks.runs("clockwise"), assumed=False
            )
        )
        progress = progress.with_layout(numbering="clockwise" if clockwise else "counterclockwise")
    context.save_progress(progress)


def asking_for(context: WizardContext, spool: int, *, next_one: bool) -> str:
    """Return the words that ask for a spool. With `next_one` the marble is on the one before."""
    if context.progress.numbered:
        return words.then_spool(spool) if next_one else words.marble_on(spool)
    if spool == 1:
        return words.CHOOSE_TWELVE
    if context.progress.spool_steps and not context.progress.walks:
        return words.CHOSEN_TWELVE
    return words.NEXT_SPOOL if next_one else words.marble_on(spool)


def wire_latest_switch(context: WizardContext, spool: int) -> None:
    """Wire the switch that closed last to the spool on which the camera just saw the marble."""
    wired = context.progress.layout.hall_spools
    free = [channel for channel in context.channels if wired[channel - 1] in (None, spool)]
    context.progress = context.progress.wiring(spool, free[-1] if free else None)


def switches(context: WizardContext) -> ScriptSteps[None]:
    """Ask for the marble on each spool whose switch has not answered yet."""
    walked = bool(context.progress.spool_steps)
    spools, index = context.progress.silent_spools, 0
    if walked and len(spools) == len(SPOOLS):
        context.say(words.NOTHING_FELT if context.works(Device.HALLS) else "")
        index = len(spools)
    while index < len(spools):
        spool, untried = spools[index], len(context.progress.silent_spools) == len(SPOOLS)
        text = asking_for(context, spool, next_one=index > 0 and spools[index - 1] == spool - 1)
        if walked:
            text = joined(words.not_felt(spool), words.marble_on(spool), words.SKIP)
        elif index < 2:
            text = joined(text, words.NO_SWITCHES if untried else words.SKIP)
        screen = (
            replace(SKIP_OR_GO_BACK, a=_("There are no switches")) if untried else SKIP_OR_GO_BACK
        )
        ask = Ask(text, step_marks.marble_on(spool), seconds=UNFELT_S, screen=screen)
        answer = yield from _await_seated_marble(context, ask)
        if answer is Button.A and untried:
            break
        if answer is Button.B and index == 0:
            raise Back
        index += -1 if answer is Button.B else 1
        if answer is Button.B:
            context.save_progress(context.progress.wiring(spools[index], None))
        elif isinstance(answer, int):
            context.save_progress(context.progress.wiring(spool, answer))


def _await_seated_marble(context: WizardContext, ask: Ask) -> ScriptSteps[int | Button]:
    """Return the channel of the next marble that is set down and stays, or the button tapped."""
    before, waiting = set(context.channels), ask
    while not isinstance(event := (yield waiting), Button):
        before &= set(context.channels)
        new = [channel for channel in context.channels if channel not in before]
        if isinstance(event, HallsFelt):
            waiting = Ask(marks=ask.marks, seconds=SEATED_S) if new else ask
        elif isinstance(event, Silence) and new:
            if (spool := context.progress.layout.hall_spools[new[-1] - 1]) is None:
                return new[-1]
            before = set(context.channels)
            waiting = ask = Ask(
                words.felt_before(spool), ask.marks, Chime.BAD, assumed=Button.A, screen=ask.screen
            )
        elif isinstance(event, Silence):
            text = joined(words.NOT_FELT, words.SKIP)
            waiting = ask = Ask(text, ask.marks, Chime.BAD, assumed=Button.A, screen=ask.screen)
    return event
