"""What a game offers the rest of the program, and what the arbiter offers a game."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from firmware.errors import TimediskError
from pi_app.dialogue.prompts import Callback, Choice, Prompt, Timeout
from pi_app.dialogue.ring_marks import FLASH_S
from pi_app.dialogue.table_setup import TableSetup
from pi_app.messages.cues import Chime, Manner, Mark, Occasion
from pi_app.messages.observations import Drop
from pi_app.messages.views import Form, GameView, SeatChoice

UNDO = "undo"
"""The one line that every game's scoresheet has."""


class RuleError(TimediskError):
    """An event that cannot be read, or that the rules refuse. Nothing has changed."""


@dataclass(frozen=True, slots=True)
class Move:
    """An event that still counts."""

    line: str
    spoken: str
    """How the event is named aloud, as in "Take back Red's seven?"."""
    drop: Drop | None = None
    forced: bool = False
    """The companion played it, so it is taken back with the event before."""
    outcomes: tuple[object, ...] = ()
    """The event's outcomes. After a correction, it is announced again only if these changed."""
    player: str = ""
    """Who made it, in a game that has silent moves."""


class MarbleMove(NamedTuple):
    """A move of a player's marble, in steps from the start. 0 is anywhere off the spools."""

    player: str
    start: int
    end: int


class Position(Protocol):
    """An immutable snapshot of a game that has rounds, stands and marbles.

    The arbiter plays on from it to try out what may have happened. Forced events are played too.
    """

    @property
    def state(self) -> Hashable:
        """A key that is equal for two positions from which play continues in the same way."""

    @property
    def line(self) -> str:
        """The scoresheet line of the event that led to this position."""

    @property
    def moves(self) -> Sequence[MarbleMove]:
        """The marble moves that the latest event calls for."""

    @property
    def puts_out(self) -> bool:
        """Whether the event that led to this position put its player out."""

    @property
    def player(self) -> str:
        """Whose turn it is to drop, or nothing if no drop is awaited."""

    @property
    def throwers(self) -> Mapping[str, str]:
        """Every player, with the person who drops for them: a lone player drops for both sides."""

    @property
    def stand_chance(self) -> float:
        """A first guess of how often people stand here. It is 0 if the player may not."""

    @property
    def between_rounds(self) -> bool: ...

    @property
    def target(self) -> int | None:
        """The spool of the latest target."""

    @property
    def marbles(self) -> Mapping[str, str | None]:
        """Every player, with the colour of their marble if it is known."""

    @property
    def steps(self) -> Mapping[str, int]:
        """The players whose marbles belong on a spool, with its steps from the start."""

    def steps_to(self, spool: int) -> int: ...

    def after_drop(self, drop: Drop) -> "Position": ...

    def after_overshoot(self) -> "Position | None":
        """Return the position after a drop of an unknown number that goes too far, if one can."""

    def after_stand(self) -> "Position": ...

    def after_target(self, spool: int) -> "Position": ...


@dataclass(frozen=True, slots=True)
class LineUp:
    """Who plays a game and how, as its form would be filled in."""

    seats: tuple[SeatChoice, ...] = ()
    options: Mapping[str, str] = field(default_factory=dict)


NOBODY = LineUp()


@dataclass(frozen=True, slots=True)
class Score:
    player: str
    amount: int
    text: str
    """The amount in words: "7 beasts"."""
    won: bool


@dataclass(frozen=True, slots=True)
class Summary:
    """A game as `history` tells it."""

    title: str
    players: tuple[str, ...]
    over: bool
    winner: str | None
    played: bool
    """Whether anybody has dropped the bead or rolled a die."""
    scores: tuple[Score, ...]
    """One for each seat, as the game stands, and then one for each player who has left."""
    tallies: Mapping[str, Mapping[str, int]]
    """By player, counts that can be added up over games: {"Ada": {"rounds won": 3}}."""
    numbers: tuple[int, ...]
    """Every number that the disk gave, in order."""
    stand_in: str | None = None
    """The name in `players` that is no real person, such as a lone player's opponent."""

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(name for name in self.players if name != self.stand_in)


class Match(Protocol):
    """One game, kept as its scoresheet."""

    @property
    def heading(self) -> str: ...

    @property
    def over(self) -> bool: ...

    def __len__(self) -> int:
        """Return how many events still count."""

    def move(self, index: int) -> Move: ...

    def play(self, line: str) -> str:
        """Apply an event or `undo`, and return it as it is written. Raises `RuleError`."""

    def line_for(self, drop: Drop) -> str | None:
        """Return the event that a drop would be now, if one is awaited."""

    def forced_line(self) -> str | None:
        """Return the event that the companion plays by itself now, if any."""

    def silent_move(self) -> Move | None:
        """Return a move that the player could make now and forget to tell, such as standing.

        It is spoken as a question: "Had Red stood?".
        """
        return None

    def position(self) -> Position | None:
        """Return the present position, or None if a drop is always the next player's."""
        return None

    def closing_move(self) -> Move | None:
        """Return a move that would stop the game here and give it a winner, if there is one.

        It is spoken as a question: "Shall we call it tired, so that Red wins?".
        """
        return None

    def state(self) -> dict[str, object]:
        """Return what `arbitrate --json` prints."""

    def commentary(self) -> Iterable[str]: ...

    def summary(self) -> Summary: ...

    def line_up(self) -> LineUp:
        """Return the people who are at the table by now, and what they chose."""

    def renamed(self, names: Mapping[str, str]) -> "Match":
        """Return the same game, with new names for some of its people. Raises `RuleError`."""


class Senses(Protocol):
    """What the camera and the switches can tell of the board just now."""

    @property
    def sees(self) -> bool:
        """Whether the camera is calling drops."""

    @property
    def detects_marbles(self) -> bool: ...

    @property
    def marbles(self) -> Mapping[int, str | None]:
        """The occupied spools, and the colour on each if it is known."""


class Talk(Protocol):
    """How a game addresses its players, by voice and ring."""

    @property
    def speaking(self) -> bool: ...

    @property
    def manner(self) -> Manner:
        """How much to say now. For `CHIMES` use the brief words, which screens still show."""

    def say(self, text: str, chime: Chime | None = None) -> None:
        """Say something in every manner: an answer, a refusal, or what the ring cannot show."""

    def narrate(
        self, text: str, chime: Chime | None = None, occasions: tuple[Occasion, ...] = ()
    ) -> None:
        """Narrate an event that the ring also shows. `Manner.CHIMES` sounds only a chime."""

    def flash(self, marks: Sequence[Mark], seconds: float = FLASH_S) -> None:
        """Show an event on the ring for a moment."""

    def ask(self, question: Prompt) -> None:
        """Put a question ahead of the dialogue's prompt, until it is answered."""


class Host(Protocol):
    """The arbiter, as a game's dialogue sees it. It keeps the game's record."""

    @property
    def setup(self) -> TableSetup: ...

    @property
    def senses(self) -> Senses: ...

    @property
    def talk(self) -> Talk: ...

    @property
    def switched_on(self) -> bool:
        """Whether this game may be played again. If not, `rematch` sets up another."""

    @property
    def last_players(self) -> Sequence[SeatChoice]:
        """The players of this game before power-on. It is empty once a game has been begun."""

    def begin(self, match: Match) -> None: ...

    def rematch(self, match: Match) -> None:
        """Begin a game, but do not record it until its first event."""

    def play(self, line: str) -> None:
        """Record an event, then have it announced."""

    def heading_changed(self) -> None: ...

    def count_drop(self) -> None:
        """Open number entry, with one tap of B already counted."""

    def runners_up(self) -> Sequence[Drop]:
        """Return the camera's other guesses for the latest event."""

    def reopen_call(self, drop: Drop) -> None:
        """Ask whether the latest event was really this drop."""


class PromptSource(Protocol):
    """What gives the current prompt: a game being set up, or one being played."""

    def prompt(self) -> Prompt:
        """Return the current prompt. It is called after every step, so it changes nothing."""

    def marks(self) -> Sequence[Mark]:
        """Return the board, as the ring shows it."""

    def view(self) -> GameView: ...


@dataclass(frozen=True, slots=True)
class GameMenu:
    """A game's own items in the menu, by the list that they go in."""

    game: Sequence[Choice] = ()
    players: Sequence[Choice] = ()
    drops: Sequence[Choice] = ()
    """Shortcuts for entering a drop. If there are none, the drop is counted with taps."""


class GameDialogue(PromptSource, Protocol):
    """Gives the prompts and announcements of a match."""

    def open(self) -> None:
        """Say that the game begins or, if it is under way, where everything belongs."""

    def announce(self) -> None:
        """Tell what the latest event did."""

    def amend(self, news: Sequence[int]) -> None:
        """Announce a correction: the events at these indexes, and what must move on the table."""

    def score(self) -> str: ...

    def timeout(self) -> Timeout | None:
        """Return a timeout that points out misplaced pieces if nothing changes, or None."""
        return None

    def deferral(self, line: str, /) -> Callback | None:
        """Return a callback that queues a screen's line, if it must wait. Raises `RuleError`."""
        return None

    def menu(self) -> GameMenu: ...


class Game(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def names(self) -> tuple[str, ...]:
        """What the `game` line of its scoresheets may say."""

    @property
    def translated(self) -> bool:
        """Whether its words are translated. If not, it is played in English."""

    def read(self, sheet: str) -> Match:
        """Read a scoresheet and play it through. Raises `SheetError`."""

    def equip(self, heading: str, setup: TableSetup) -> Match:
        """Read a heading, taking what it omits from the table. Raises `TimediskError`."""

    def check(self, setup: TableSetup) -> None:
        """Raise `TimediskError` if the game cannot be played as preset."""

    def set_up(self, host: Host, *, preset: bool) -> PromptSource:
        """Find out who plays and how, ending in `host.begin`."""

    def form(self, setup: TableSetup, last: LineUp = NOBODY, people: Sequence[str] = ()) -> Form:
        """Return the form that sets up the game on a screen, filled in from the `last` match.

        `people` are the players of another game that has been played since.
        """

    def heading(self, seats: Sequence[SeatChoice], options: Mapping[str, str]) -> str:
        """Return the scoresheet's heading for a filled-in form. Raises `RuleError`."""

    def dialogue(self, host: Host, match: Match) -> GameDialogue: ...

    def sentences(self, setup: TableSetup) -> Iterable[str]:
        """Return what a voice should make ahead of time, the most urgent first."""
