"""What the speaker has been asked to say, and how far it has got."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from pi_app.messages.cues import Chime, Hush, Occasion, Say

# A speaker that hangs must not hold up the game. These allow twice the time that slow speech
# takes, after a wait for a voice that is still loading.
SPEECH_TIMEOUT_S = 10.0
TIMEOUT_PER_CHARACTER_S = 0.2


@dataclass(slots=True)
class Utterance:
    say_id: int
    text: str
    interruptible: bool
    began_at: float | None = None
    cut_off: bool = False

    def had_begun(self, when: float) -> bool:
        return self.began_at is not None and self.began_at <= when


class SpeechTracker:
    def __init__(self, send: Callable[[Say | Hush], None]) -> None:
        self._send = send
        self._pending: deque[Utterance] = deque()
        self._next_id = 1
        self.changed_at = 0.0
        self.latest: Utterance | None = None

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    @property
    def backlog(self) -> int:
        return len(self._pending)

    @property
    def overdue_at(self) -> float | None:
        if not self._pending:
            return None
        return (
            self.changed_at
            + SPEECH_TIMEOUT_S
            + TIMEOUT_PER_CHARACTER_S * len(self._pending[0].text)
        )

    def say(
        self,
        now: float,
        text: str,
        chime: Chime | None,
        *,
        interruptible: bool,
        occasions: tuple[Occasion, ...] = (),
    ) -> Utterance:
        """Queue a text. The next text cuts off an `interruptible` one, so say those when idle."""
        self.cut_off_prompt(now)
        if not self._pending:
            self.changed_at = now
        self.latest = Utterance(self._next_id, text, interruptible)
        self._next_id += 1
        self._pending.append(self.latest)
        self._send(
            Say(self.latest.say_id, text, chime, is_prompt=interruptible, occasions=occasions)
        )
        return self.latest

    def cut_off_prompt(self, now: float) -> None:
        if self._pending and self._pending[0].interruptible:
            self.hush(now)

    def hush(self, now: float) -> None:
        if self._pending:
            self._send(Hush())
            for utterance in self._pending:
                utterance.cut_off = True
            self.ended(now, self._pending[-1].say_id)

    def began(self, now: float, say_id: int) -> None:
        self.ended(now, say_id - 1)
        if self._pending and self._pending[0].say_id == say_id:
            self._pending[0].began_at = self.changed_at = now

    def ended(self, now: float, say_id: int) -> None:
        while self._pending and self._pending[0].say_id <= say_id:
            utterance = self._pending.popleft()
            if utterance.began_at is None:
                utterance.began_at = now
            self.changed_at = now

    def give_up_if_overdue(self, now: float) -> None:
        if self.overdue_at is not None and now >= self.overdue_at:
            self.ended(now, self._pending[0].say_id)
