"""What the wizard's script works with.

The script is a generator: it yields an `Ask`, and is resumed with the event that follows. Yielding
the same `Ask` again goes on waiting, and says nothing.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from types import UnionType
from typing import TypeVar

from calibration.layout import Layout
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.prompts import YES_NO, OnScreen
from pi_app.language.text import _
from pi_app.messages.calibration_progress import WizardProgress
from pi_app.messages.calibration_tasks import Mistake, Task, TaskResult
from pi_app.messages.camera_orders import TaskOrder
from pi_app.messages.cues import Chime
from pi_app.messages.inputs import (
    Button,
    Device,
    DeviceFound,
    DeviceReturned,
    HallsFelt,
    PhonesChanged,
)
from pi_app.messages.outcomes import LanguageChanged
from pi_app.messages.part import Output
from pi_app.wizard import step_marks, words

FAULT_SHOWN_S = 4.0
"""This is long enough to count a fault's lights."""
GO_BACK = OnScreen(b=_("Go back"))
SKIP_OR_GO_BACK = OnScreen(a=_("Skip it"), b=_("Go back"))


@dataclass(frozen=True, slots=True, eq=False)
class Ask:
    text: str = ""
    marks: step_marks.Marks = step_marks.WAITING
    chime: Chime | None = None
    seconds: float | None = None
    """The wait before the script is sent `Silence`. If None, the question is repeated instead."""
    assumed: Button | None = None
    """The answer if the buttons are dead."""
    eager: bool = False
    """Whether taps count before the words have begun, and a quick second B counts too."""
    screen: OnScreen = field(default_factory=OnScreen)
    language: str | None = None
    """The language to ask in, if it is not the table's."""


@dataclass(frozen=True, slots=True)
class Silence:
    pass


@dataclass(frozen=True, slots=True)
class Adopted:
    """The profile that `Adopt` asked for has been saved."""


ScriptEvent = (
    Button
    | TaskResult
    | Silence
    | HallsFelt
    | DeviceReturned
    | Adopted
    | LanguageChanged
    | PhonesChanged
)
_Result = TypeVar("_Result")
ScriptSteps = Generator[Ask, ScriptEvent, _Result]


@dataclass(frozen=True, slots=True)
class SaveProgress:
    """An order to save this progress."""

    progress: WizardProgress
    fresh: bool = False
    """Whether it begins a new plan, so that an unfinished kit is of no more use."""


@dataclass(frozen=True, slots=True)
class Adopt:
    """An order to make what was learned the table's profile."""

    progress: WizardProgress


StoreOrder = SaveProgress | Adopt
"""The wizard's mode carries these out, so they never reach the loop."""


class Interruption(Exception):  # noqa: N818 (none of these is an error)
    """An exception that ends a step before it is done."""


class Back(Interruption):
    """B asks for the step before."""


class Redo(Interruption):
    def __init__(self, *steps: str) -> None:
        self.steps = steps


class CameraLost(Interruption):
    """The camera has failed in the middle of a task."""


class Held(Interruption):
    """A button was held down or, if `button` is None, a screen asked to stop."""

    def __init__(self, button: Button | None = None) -> None:
        self.button = button


class CannotSave(Interruption):
    """The progress, a picture or the profile could not be saved."""


SaveResult = Adopted | CannotSave


class WizardContext:
    def __init__(self, conversation: Conversation, known: Layout | None, pixels: int) -> None:
        self.known = known
        """The profile's layout, which stands until a new one is adopted."""
        self.pixels = pixels
        """How many pixels the ring has."""
        self.progress = WizardProgress.begin((), known)
        self.channels: list[int] = []
        """The channels that feel a magnet, newest last. Any closed from the start is left out."""
        self.task_order = TaskOrder(0, None)
        self.needed_device: Device | None = None
        """The device that the current step cannot do without."""
        self.devices = conversation.devices
        self.works = self.devices.works
        self.may_work = self.devices.may_work
        self.say = conversation.say
        self.hush = conversation.hush
        self.adjust = conversation.adjust
        self.orders: list[Output | StoreOrder] = []
        self.send = self.orders.append
        self._conversation = conversation
        self._felt: frozenset[int] | None = None

    def find(self, device: Device) -> None:
        self.devices.find(device)
        self.send(DeviceFound(device))

    def feel(self, channels: frozenset[int]) -> None:
        new = [] if self._felt is None else sorted(channels - self._felt)
        self.channels = [channel for channel in self.channels if channel in channels] + new
        self._felt = channels

    def save_progress(self, progress: WizardProgress, *, fresh: bool = False) -> None:
        self.progress = progress
        self.send(SaveProgress(progress, fresh))

    def assign(self, task: Task | None) -> None:
        if task and not self.works(Device.CAMERA):
            raise CameraLost
        if task or self.task_order.task:
            self.task_order = TaskOrder(self.task_order.number + 1, task)
            self.send(self.task_order)

    def show(self, marks: step_marks.Marks) -> None:
        self._conversation.flash(marks, FAULT_SHOWN_S)

    def point_out(self, mistake: Mistake) -> None:
        self.say(words.mistake(mistake), Chime.BAD)
        self.show(step_marks.fault(mistake.fault))


def wait_for(ask: Ask, kind: type | UnionType) -> ScriptSteps[ScriptEvent]:
    """Go on asking until an event of this kind comes, and return it."""
    while not isinstance(event := (yield ask), kind):
        pass
    return event


def ask_yes_or_no(text: str, marks: step_marks.Marks, *, assumed: bool) -> ScriptSteps[bool]:
    ask = Ask(text, marks, assumed=Button.A if assumed else Button.B, screen=YES_NO)
    return (yield from wait_for(ask, Button)) is Button.A
