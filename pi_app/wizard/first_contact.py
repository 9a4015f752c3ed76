"""A new table that knows of no buttons says its address and code until somebody answers."""

from contextlib import suppress
from itertools import cycle, islice

from pi_app.language.catalogue import codes
from pi_app.messages.inputs import Button, PhonesChanged
from pi_app.messages.requests import SayPhoneAddress
from pi_app.wizard import words
from pi_app.wizard.context import Ask, Held, ScriptSteps, Silence, WizardContext, wait_for

INVITATIONS = 12
"""How often the address is said, in about seven minutes. After that, nobody may be there."""
PAUSE_S = 8.0


def await_somebody(context: WizardContext, *, in_each_language: bool) -> ScriptSteps[None]:
    """Return once a phone has the page open, or a button has been pressed."""
    languages: tuple[str | None, ...] = codes() if in_each_language else (None,)
    with suppress(Held):
        for code in islice(cycle(languages), INVITATIONS):
            context.send(SayPhoneAddress())
            ask = Ask(words.HOW_TO_BEGIN, seconds=PAUSE_S, eager=True, language=code)
            answer = yield from wait_for(ask, Button | PhonesChanged | Silence)
            if not isinstance(answer, Silence):
                break
        else:
            yield from wait_for(Ask(), Button | PhonesChanged)
    context.hush()
