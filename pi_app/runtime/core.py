"""One step of the main loop. Only this module touches the mode and the journal."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from pi_app.journal.journal import Journal
from pi_app.messages.cues import CalmRing, Cue, HoldTone, Layer, Light, Say
from pi_app.messages.inputs import (
    Device,
    DeviceFailed,
    DeviceReturned,
    HallsFelt,
    PhonesChanged,
    SpeechBegan,
    SpeechEnded,
    Tick,
)
from pi_app.messages.outcomes import STALE, Refused, TapGranted
from pi_app.messages.part import Message, Output, Posted, earliest, is_due
from pi_app.messages.records import Record
from pi_app.messages.requests import ModeRequest, ProgramRequest, Request, Tap
from pi_app.messages.views import View
from pi_app.runtime.parts import Mode

RESET_CUES: list[Cue] = [HoldTone(False), CalmRing(False), *(Light(n, ()) for n in Layer)]


@dataclass(frozen=True, slots=True)
class TakeCharge:
    """From this message on, another mode is in charge."""

    mode: Mode


class Core:
    """Passes on each message that it is given, followed by all the messages that it causes.

    A request goes to its one handler, and is never passed on. An event is written to the journal
    before anything that announces it is passed on.
    """

    def __init__(
        self,
        journal: Journal,
        *,
        answer: Callable[[ProgramRequest], Sequence[Message | TakeCharge]],
        listen: Callable[[Message], Sequence[Message | TakeCharge]],
        is_unproven: Callable[[Device], bool] = lambda device: False,
    ) -> None:
        """Set up the loop. `answer` decides program requests, and `listen` gets every output.

        A device that `is_unproven` might not be fitted, so its failure is not reported.
        """
        self._is_unproven = is_unproven
        self._journal = journal
        self._answer = answer
        self._listen = listen
        self._view: View | None = None
        self._mode: Mode | None = None
        self._failures: dict[Device, DeviceFailed] = {}
        self._lasting_news: dict[type, HallsFelt | PhonesChanged] = {}
        """The latest message of each kind that stays true, to replay to a new mode."""
        self._say_ids = count(1)
        self._being_said: dict[int, tuple[Mode | None, int]] = {}
        """Maps the speaker's ids to each mode and its own id, since modes number their own."""

    @property
    def quiet(self) -> bool:
        return not self._being_said

    def deadline(self) -> float | None:
        return earliest(part.deadline() for part in (self._journal, self._mode) if part)

    def step(self, now: float, posted: Posted | TakeCharge) -> list[Message]:
        return self._take_tap(now, posted) if isinstance(posted, Tap) else self._run(now, posted)

    def _take_tap(self, now: float, tap: Tap) -> list[Message]:
        """Check a tap and act on it in one step, so that two taps on one view make one event."""
        if tap.seen is not self._view:
            return [Refused(STALE, tap.ticket)]
        put_out = self._run(now, tap.asks)
        for refusal in put_out:
            if isinstance(refusal, Refused):
                put_out.remove(refusal)
                return [*put_out, Refused(refusal.why, tap.ticket)]
        return [*put_out, TapGranted(tap)]

    def _run(self, now: float, first: Message | Request | TakeCharge) -> list[Message]:
        put_out: list[Message] = []
        inbox = deque([first])
        while inbox:
            message = inbox.popleft()
            if isinstance(message, ProgramRequest):
                inbox += self._answer(message)
                continue
            if not self._is_news(message):
                continue
            outputs = self._step_mode(now, message)
            records = [each for each in (message, *outputs) if isinstance(each, Record)]
            if records or isinstance(message, TakeCharge) or is_due(self._journal.deadline(), now):
                inbox += self._journal.write(now, records)
            passed_on = [] if isinstance(message, Tick | TakeCharge | ModeRequest) else [message]
            for output in (*passed_on, *outputs):
                if isinstance(output, ProgramRequest):
                    inbox.append(output)
                    continue
                self._view = output if isinstance(output, View) else self._view
                put_out.append(output)
                inbox += self._listen(output)
        return put_out

    def _is_news(self, message: Message | ModeRequest | TakeCharge) -> bool:
        match message:
            case DeviceFailed(device):
                if device in self._failures or self._is_unproven(device):
                    return False
                self._failures[device] = message
            case DeviceReturned(device):
                return self._failures.pop(device, None) is not None
            case HallsFelt() | PhonesChanged():
                self._lasting_news[type(message)] = message
        return True

    def _step_mode(self, now: float, message: Message | ModeRequest | TakeCharge) -> list[Output]:
        outputs: Sequence[Output] = ()
        match message:
            case TakeCharge(mode):
                clearing = RESET_CUES if self._mode else ()
                self._mode = mode
                facts: list[Message] = [*self._lasting_news.values(), *self._failures.values()]
                outputs = [*clearing, *mode.begin(now, facts)]
            case SpeechBegan(say_id) | SpeechEnded(say_id):
                speaker, own_id = self._being_said.get(say_id, (None, 0))
                if isinstance(message, SpeechEnded):
                    self._being_said.pop(say_id, None)
                if speaker and speaker is self._mode:
                    outputs = speaker.step(now, replace(message, say_id=own_id))
            case _ if self._mode:
                outputs = self._mode.step(now, message)
        return [self._renumber(cue) if isinstance(cue, Say) else cue for cue in outputs]

    def _renumber(self, say: Say) -> Say:
        say_id = next(self._say_ids)
        self._being_said[say_id] = (self._mode, say.say_id)
        return replace(say, say_id=say_id)
