"""A new table offers each language in that language, so that anybody can choose by ear."""

from contextlib import suppress

from pi_app.dialogue import ring_marks
from pi_app.dialogue.prompts import OnScreen
from pi_app.language.catalogue import codes, language
from pi_app.language.text import _
from pi_app.messages.inputs import Button, Device
from pi_app.messages.outcomes import LanguageChanged
from pi_app.messages.requests import SetLanguage
from pi_app.wizard import words
from pi_app.wizard.context import (
    Ask,
    Held,
    ScriptEvent,
    ScriptSteps,
    Silence,
    WizardContext,
    wait_for,
)

ANSWER_S = 3.0
"""Time to reach a button, and little enough that nobody gives up before their language comes."""
SILENT_ROUNDS = 3
"""The offers stop after this many unanswered rounds, since the buttons may not be wired."""


def choose_language(context: WizardContext) -> ScriptSteps[None]:
    """Set the table's language, or leave it unchosen if nobody answers."""
    offered, turn, silences = codes(), 0, 0
    with suppress(Held):
        answerable = context.devices.screen_only or context.may_work(Device.BUTTONS)
        while answerable and silences < SILENT_ROUNDS * len(offered):
            place = turn % len(offered)
            # A screen's offer stays until it is answered, so no answer to it can be late.
            seconds = None if context.devices.screen_only else ANSWER_S
            answer = yield from _ask(words.OFFER_LANGUAGE, place, seconds)
            if answer is Button.A and seconds:  # it may have been meant for the offer before
                answer = yield from _ask(words.KEEP_LANGUAGE, place, seconds)
                answer = Button.A if isinstance(answer, Silence) else answer
            if answer is Button.A:
                context.adjust(SetLanguage(offered[place]))
                return
            if isinstance(answer, LanguageChanged):  # on the page
                return
            turn, silences = turn + 1, silences + 1 if isinstance(answer, Silence) else 0


def _ask(text: str, place: int, seconds: float | None) -> ScriptSteps[ScriptEvent]:
    code = codes()[place]
    screen = OnScreen(a=language(code).name, b=_("Another language"))
    marks = ring_marks.counting(place % len(ring_marks.ALL_ROUND) + 1)
    ask = Ask(text, marks, seconds=seconds, screen=screen, language=code)
    try:
        return (yield from wait_for(ask, Button | Silence | LanguageChanged))
    except Held as held:
        if held.button is None:
            raise
        return held.button  # nobody has been told yet that a long press differs
