"""What the table can be waiting for, and what each answer does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from pi_app.dialogue import ring_marks
from pi_app.language.text import _, joined, without_buttons
from pi_app.messages.cues import Chime, Mark
from pi_app.messages.observations import Drop
from pi_app.messages.views import Question

PART_PAUSE_S = 0.6  # between the parts of something long that is read out

Callback = Callable[[], None]


class DropPolicy(Enum):
    """What becomes of a drop that is made while a prompt is open."""

    TAKEN = auto()
    HELD = auto()
    SETTLES = auto()
    """The drop closes the question, which is then settled by what people have done."""
    IGNORED = auto()


@dataclass(frozen=True, slots=True)
class PlayOn:
    """A drop answers the prompt, and is then taken by the next one."""

    answer: Callback


@dataclass(frozen=True, slots=True)
class Proposal:
    """A drop is taken, but is no event. It proposes something, such as a target."""

    on_call: Callable[[Drop], None]
    on_entry: Callable[[Drop], None]
    """Called instead of `on_call` when the drop was counted out with the buttons."""


class Caution(Enum):
    """How long the buttons must have been left alone for a tap of A to count, in seconds."""

    NONE = -math.inf
    DELIBERATE = 1.0
    """A makes a move, and a hasty tap could make it for the next player."""
    FINAL = 2.0
    """A ends a round or a game. Impatient taps come faster than this."""


class Urgency(Enum):
    """How readily a prompt is spoken."""

    USUAL = auto()
    ROUTINE = auto()
    """The ring shows the whole prompt, so `Manner.CHIMES` speaks it only as a reminder."""
    PATIENT = auto()
    """There is no hurry, so no early reminder."""


@dataclass(frozen=True, slots=True)
class Timeout:
    seconds: float
    """How long the table must be quiet before the callback is called."""
    callback: Callback
    through_speech: bool = False
    """The time runs from when the prompt was posed, whatever is said meanwhile."""


@dataclass(frozen=True, slots=True)
class Choice:
    """One item of a list that B steps through."""

    text: str
    callback: Callback
    marks: tuple[Mark, ...] = ()
    """How the ring shows it, if not by its place in the list."""
    label: str = ""
    """The label of its button on a screen. It is empty if the page offers it another way."""


@dataclass(frozen=True, slots=True, kw_only=True)
class OnScreen:
    """How a screen shows a prompt. An answer with no label gets no button."""

    text: str = ""
    """If this is empty, the spoken text is shown without its words about the buttons."""
    a: str = ""
    b: str = ""
    choices: tuple[Choice, ...] = ()
    """A screen shows at once all that B would step through."""


YES_NO = OnScreen(a=_("Yes"), b=_("No"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    text: str
    screen: OnScreen = OnScreen()
    reminder: str = ""
    """A longer text to say when nobody has answered. If it is empty, `text` is repeated."""
    chime: Chime | None = None
    marks: tuple[Mark, ...] = ()
    """How the ring shows it."""
    on_a: Callback | None = None
    on_b: Callback | None = None
    """Without this callback, B disputes the latest call."""
    on_back: Callback | None = None
    """What holding B does to a question, if simply closing it would lose something."""
    on_marble: Callable[[int], None] | None = None
    """Called with a spool on which a marble has just been set."""
    drops: DropPolicy | PlayOn | Proposal = DropPolicy.HELD
    eager: bool = False
    """Taps count before the words have begun, and a quick second B counts too."""
    caution: Caution = Caution.NONE
    urgency: Urgency = Urgency.USUAL
    timeout: Timeout | None = None
    """What happens if nobody answers. Without a timeout, the prompt is repeated."""
    assumed: Callback | None = None
    """What is done when there is nobody, or no button, to answer."""

    @property
    def takes_drops(self) -> bool:
        return self.drops is DropPolicy.TAKEN or isinstance(self.drops, PlayOn | Proposal)

    def buttons(self) -> dict[str, Callback]:
        """Return what each of a screen's buttons does, by its label."""
        answers = [(self.screen.a, self.on_a), (self.screen.b, self.on_b)]
        answers += [(choice.label, choice.callback) for choice in self.screen.choices]
        return {label: callback for label, callback in answers if label and callback}

    def shown(self) -> Question:
        return Question(self.screen.text or without_buttons(self.text), tuple(self.buttons()))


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
