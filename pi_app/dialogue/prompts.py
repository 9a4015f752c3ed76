"""What the table can be waiting for, and what each answer does."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from pi_app.language.text import _, without_buttons
from pi_app.messages.cues import Chime, Mark
from pi_app.messages.observations import Drop
from pi_app.messages.views import Question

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
