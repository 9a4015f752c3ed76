"""The ledger changes the current game's scoresheet, and records each change before it is said."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from pi_app.arbiter import words
from pi_app.arbiter.call import Call
from pi_app.arbiter.seats import Arm, Seats, SeenTurn
from pi_app.dialogue.conversation import Conversation
from pi_app.dialogue.phrasing import listed
from pi_app.dialogue.speech_tracker import Utterance
from pi_app.games.protocol import UNDO, GameDialogue, Match, Move, Position, RuleError
from pi_app.messages.observations import Drop
from pi_app.messages.records import GameBegun, Played, Seated, SheetRewritten

REMEMBERED_EVENTS = 24
"""A call can be corrected within this many of the players' events. Undo has no limit."""


@dataclass(slots=True)
class Rewrite:
    """The events that would stand in place of all those from `first` on."""

    first: int
    events: list[tuple[str, Call | None]] = field(default_factory=list)
    lost: int = 0
    """How many later events would no longer be legal."""


def _names_at(match: Match) -> tuple[str, ...]:
    return tuple(seat.name for seat in match.line_up().seats if seat.name)


class Ledger:
    def __init__(
        self,
        conversation: Conversation,
        match: Match,
        dialogue: GameDialogue,
        seats: Seats,
        *,
        recorded: bool,
    ) -> None:
        self.match = match
        self.dialogue = dialogue
        self.seats = seats
        self.recorded = recorded
        """Whether the journal has the game. If not, it gets it with the first event."""
        self.unrecorded_names: Mapping[str, str] = {}
        """After a renaming, this maps each name in the journal to the player's name here."""
        self.revision = 0
        """It rises with every line that is written, an undo included."""
        self._conversation = conversation
        self._seated = _names_at(match)
        self._calls: dict[int, Call] = {}
        """The calls by event index. A silent move shares the call of the drop that revealed it."""
        self._announcements: dict[int, Utterance] = {}
        self._recent: tuple[int | None, dict[int, Move]] = None, {}
        """The recent drops and their revision, kept because every view lists them."""

    def open(self) -> None:
        self._conversation.clear()
        self.dialogue.open()
        self._play_forced()

    def record(self) -> None:
        """Send the game to the journal, if it is not there yet or has outdated names there."""
        match, send = self.match, self._conversation.send
        if not self.recorded:
            send(GameBegun(match.heading))
            send(Seated(self._seated))
        elif self.unrecorded_names:
            lines = [match.move(index).line for index in range(len(match))]
            send(SheetRewritten(self.unrecorded_names, match.heading, lines))
        self.recorded, self.unrecorded_names = True, {}

    def remember_calls_of(self, other: "Ledger") -> None:
        """Copy the calls of another ledger of the same events, so that they stay correctable."""
        self._calls, self._announcements = other._calls, other._announcements

    def play(self, line: str, call: Call | None = None) -> None:
        """Play, record and announce a line. Raises `RuleError`, and then changes nothing."""
        length = len(self.match)
        latest = self.latest()
        undone_from = length if latest is None else self.first_of(latest)
        self._write(line, call)
        if len(self.match) < length:
            self._finish_taking_back(undone_from)
            return
        self._conversation.clear()
        self._announce()
        self._play_forced()

    def call_at(self, index: int) -> Call | None:
        return self._calls.get(index)

    def index_of(self, call: Call) -> int | None:
        """Return the index of the drop that the call became, if it still counts."""
        indexes = (index for index, known in self._calls.items() if known is call)
        return next((index for index in indexes if self.match.move(index).drop is not None), None)

    def first_of(self, index: int) -> int:
        """Return the index of the first silent move that came with an event, or else its own."""
        call = self._calls.get(index)
        return min((at for at, known in self._calls.items() if known is call), default=index)

    def spoken(self, index: int) -> str:
        """Name an event with its silent moves, as in "Red's stand and Blue's four"."""
        moves = map(self.match.move, range(self.first_of(index), index + 1))
        return listed(move.spoken for move in moves if not move.forced)

    def latest(self, before: int | None = None) -> int | None:
        """Return the index of the latest event that the players made, skipping forced ones."""
        indexes = reversed(range(len(self.match) if before is None else before))
        return next((index for index in indexes if not self.match.move(index).forced), None)

    def latest_heard(self, when: float) -> int | None:
        """Return the index of the players' latest event whose announcement had begun by then."""
        index = self.latest()
        while index in self._announcements and not self._announcements[index].had_begun(when):
            if (earlier := self.latest(index)) is None:
                break
            index = earlier
        return index

    def recent_drops(self) -> Mapping[int, Move]:
        """Return the drops that can still be corrected, by index, the latest first."""
        if self._recent[0] != self.revision:
            moves = ((index, self.match.move(index)) for index in reversed(range(len(self.match))))
            own = islice(((at, move) for at, move in moves if not move.forced), REMEMBERED_EVENTS)
            self._recent = self.revision, {at: move for at, move in own if move.drop is not None}
        return self._recent[1]

    def latest_drop(self, before: int | None = None) -> int | None:
        return next((at for at in self.recent_drops() if before is None or at < before), None)

    def silent_move_at(self, index: int) -> Move | None:
        with self._rewound(index):
            return self.match.silent_move()

    def with_drop(self, index: int, drop: Drop) -> Rewrite:
        """Change one drop. Later drops keep their players, and are lost if now out of turn."""
        changed = self._line_at(index, drop), self._calls.get(index)
        return self._rewrite(index, index + 1, [changed], reassign=False)

    def with_move_before(self, index: int, line: str | None, call: Call | None = None) -> Rewrite:
        """Insert a move, and give each later drop to the player whose turn it then is."""
        return self._rewrite(index, index, [(line, call)])

    def with_drop_before(self, index: int, drop: Drop) -> Rewrite:
        """Insert a drop that was missed, as `with_move_before` does a move."""
        return self.with_move_before(index, self._line_at(index, drop))

    def without(self, first: int, last: int) -> Rewrite:
        """Strike out some events, and give each later drop to the player whose turn it then is."""
        return self._rewrite(first, last + 1, [])

    def in_place_of_latest(self, count: int, events: Sequence[tuple[str, Call | None]]) -> Rewrite:
        """Return a rewrite that replaces the players' latest `count` events with these."""
        first = len(self.match)
        for _ in range(count):
            first = self.latest(first) or 0
        return self._rewrite(first, len(self.match), events)

    def apply(self, rewrite: Rewrite, opening: str = "") -> None:
        """Apply a rewrite, and announce the changes. `opening` replaces the usual first words."""
        self._conversation.hush()
        heard = [self.match.move(index) for index in self._heard_since(rewrite.first)]
        while len(self.match) > rewrite.first:
            self._write(UNDO, None)
        for line, call in rewrite.events:
            self._write(line, call)
        news = []
        for index in range(rewrite.first, len(self.match)):
            if (move := self.match.move(index)) in heard:
                del heard[: heard.index(move) + 1]
            else:
                news.append(index)
        self._amend(opening or (words.CORRECTED if rewrite.events else words.TAKEN_BACK), news)

    def _heard_since(self, first: int) -> Iterator[int]:
        """Yield the indexes of the events whose announcements were not cut off."""
        for index in range(first, len(self.match)):
            if not ((utterance := self._announcements.get(index)) and utterance.cut_off):
                yield index

    def _write(self, line: str, call: Call | None) -> None:
        index, position = len(self.match), self.match.position()
        written = self.match.play(line)
        seated, self._seated = self._seated, _names_at(self.match)
        self.revision += 1
        if not self.recorded:
            self.record()
        self._conversation.send(Played(written))
        if written != UNDO and (newcomers := tuple(n for n in self._seated if n not in seated)):
            self._conversation.send(Seated(newcomers))
        for remembered in (self._calls, self._announcements):
            remembered.pop(min(index, len(self.match)), None)
            if len(remembered) >= REMEMBERED_EVENTS:
                del remembered[min(remembered)]
        self.seats.forget(len(self.match))
        if call:
            self._calls[index] = call
        if position and position.player and len(self.match) > index:
            self._learn(index, position, call)

    def _learn(self, index: int, before: Position, call: Call | None) -> None:
        """Learn seats and habits from a call by the camera, or a stand that players entered."""
        move = self.match.move(index)
        is_stand = move.drop is None and move.player == before.player
        if call or is_stand:
            arm = call.arm if call and not is_stand else Arm()
            thrower, untold = before.throwers[before.player], is_stand and call is not None
            self.seats.learn(SeenTurn(index, thrower, arm, before.stand_chance, untold))

    def _announce(self) -> None:
        earlier = self._conversation.speech.latest
        self.dialogue.announce()
        if (utterance := self._conversation.speech.latest) and utterance is not earlier:
            self._announcements[len(self.match) - 1] = utterance

    def _play_forced(self) -> None:
        while line := self.match.forced_line():
            self._write(line, None)
            self._announce()

    def _finish_taking_back(self, first: int) -> None:
        while len(self.match) > first or (self.match.forced_line() and len(self.match)):
            self._write(UNDO, None)
        self._amend(words.TAKEN_BACK, ())

    def _amend(self, word: str, news: Sequence[int]) -> None:
        self._conversation.clear()
        self._conversation.hush()
        self._conversation.say(word)
        self.dialogue.amend(news)
        self._play_forced()

    @contextmanager
    def _rewound(self, index: int) -> Iterator[list[Move]]:
        """Rewind the match to before this event for the length of the block, recording nothing."""
        moves = [self.match.move(later) for later in range(index, len(self.match))]
        self._rewind(index)
        try:
            yield moves
        finally:
            self._rewind(index)
            for move in moves:
                self.match.play(move.line)

    def _rewind(self, length: int) -> None:
        while len(self.match) > length:
            self.match.play(UNDO)

    def _line_at(self, index: int, drop: Drop) -> str | None:
        with self._rewound(index):
            return self.match.line_for(drop)

    def _rewrite(
        self,
        start: int,
        stop: int,
        events: Sequence[tuple[str | None, Call | None]],
        *,
        reassign: bool = True,
    ) -> Rewrite:
        """Try these events in place of those from `start` up to `stop`, and replay the rest."""
        rewrite, diverged = Rewrite(start), False
        with self._rewound(start) as moves:
            for line, call in events:
                self._try(rewrite, line, call)
            for index, move in enumerate(moves[stop - start :], stop):
                if move.forced:
                    continue
                line = move.line
                if reassign and move.drop is not None:
                    line = self.match.line_for(move.drop)
                if diverged or not self._try(rewrite, line, self._calls.get(index)):
                    rewrite.lost += 1
                    # Once a stand or a target is refused, the later events no longer fit this game.
                    diverged |= move.drop is None
        return rewrite

    def _try(self, rewrite: Rewrite, line: str | None, call: Call | None) -> bool:
        if line is None:
            return False
        try:
            rewrite.events.append((self.match.play(line), call))
        except RuleError:
            return False
        while forced := self.match.forced_line():
            rewrite.events.append((self.match.play(forced), None))
        return True
