"""The usual ways of asking: yes or no, one choice after another, and reading out in parts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.dialogue.prompts import (
    YES_NO,
    Callback,
    Caution,
    Choice,
    DropPolicy,
    OnScreen,
    Prompt,
    Timeout,
)
from pi_app.language.text import _, joined, without_buttons
from pi_app.messages.cues import Chime, Mark

PART_PAUSE_S = 0.6  # between the parts of something long that is read out


def nothing() -> None:
    pass


def at_once(callback: Callback) -> Prompt:
    """Return a prompt that asks nothing, and calls the callback as soon as it is reached."""
    return Prompt(text="", timeout=Timeout(0.0, callback))


def yes_or_no(
    text: str,
    yes: Callback,
    no: Callback = nothing,
    *,
    marks: tuple[Mark, ...] = ring_marks.YES_OR_NO,
    drops: DropPolicy = DropPolicy.HELD,
    assumed: Callback | None = None,
    screen: OnScreen = YES_NO,
    caution: Caution = Caution.NONE,
) -> Prompt:
    return Prompt(
        text=text,
        screen=screen,
        marks=marks,
        on_a=yes,
        on_b=no,
        drops=drops,
        assumed=assumed,
        caution=caution,
    )


def offer_choices(
    ask: Callable[[Prompt], None],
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
        ask(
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


def read_out(ask: Callable[[Prompt], None], parts: Sequence[str], skip: str, at: int = 0) -> None:
    """Read out `skip`, the hint that B stops the reading, and then each part. A skips ahead."""
    if at < len(parts):
        go_on = partial(read_out, ask, parts, skip, at + 1)
        text, marks = joined("" if at else skip, parts[at]), ring_marks.in_list(at + 1)
        screen = OnScreen(text=without_buttons(parts[at]) or parts[at], a=_("Next"), b=_("Stop"))
        part = yes_or_no(text, go_on, marks=marks, screen=screen)
        ask(replace(part, timeout=Timeout(PART_PAUSE_S, go_on)))
