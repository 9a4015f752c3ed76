"""Lets the players enter a drop with the two buttons."""

from collections.abc import Callable
from functools import partial

from pi_app.arbiter import words
from pi_app.dialogue import ring_marks
from pi_app.dialogue.asking import nothing
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import DROPS, key_label
from pi_app.dialogue.prompts import Callback, Choice, OnScreen, Prompt
from pi_app.language.text import _, joined
from pi_app.messages.observations import Drop


def count_drop(
    conversation: Conversation,
    take: Callable[[Drop], None],
    *,
    taps: int = 0,
    give_up: Callback | None = None,
) -> None:
    """Let the players count out a drop. B steps through 1 to 12, spill and sloppy, and wraps."""
    keys = [Choice("", partial(take, drop), label=key_label(drop)) for drop in DROPS]
    cancel = Choice("", give_up or nothing, label=_("Cancel"))
    drop = DROPS[taps - 1] if taps else 0
    counting = Prompt(
        text=words.count(drop) if drop else words.COUNT_IT,
        screen=OnScreen(text=_("Which number?"), choices=(*keys, cancel)),
        reminder=joined(words.count(drop), words.COUNT_HELP) if drop else "",
        marks=ring_marks.counting(drop),
        on_a=partial(take, drop) if drop else cancel.callback,
        on_b=partial(count_drop, conversation, take, taps=taps % len(DROPS) + 1, give_up=give_up),
        on_back=give_up,
        eager=True,
    )
    conversation.ask(counting)
