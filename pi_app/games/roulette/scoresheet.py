"""One game: its terms, and the events that still count with the state after each."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from pi_app.games.protocol import UNDO, LineUp, Move, Score, Summary
from pi_app.games.roulette import narration, rules, words
from pi_app.games.roulette.family import SPARE_COLOURS, with_spare_colours
from pi_app.games.roulette.heading import (
    NEWEST_FORMAT,
    Heading,
    is_colour,
    make_terms,
    read_heading,
    settings_of,
    write_heading,
)
from pi_app.games.roulette.model import (
    FIVER,
    TIME,
    TIME_SEAT,
    Drew,
    Dropped,
    Event,
    GameDecided,
    Joins,
    Leaves,
    Moved,
    Outcome,
    Phase,
    RoundEnded,
    State,
    Stood,
    Target,
    Terms,
    Tired,
    TurnLost,
    WentOut,
)
from pi_app.games.roulette.notation import ROUNDS, Notation, marble_in, notation_for
from pi_app.games.roulette.position import RoulettePosition, marble_moves
from pi_app.games.sheets import play_through, split_lines, tidy
from pi_app.language.text import _ as gettext
from pi_app.messages.observations import Drop
from pi_app.messages.views import SeatChoice
from pi_app.spelling import fold

# Translators: Said of a player, in place of their score.
LEFT = gettext("left the game")
_TALLIES = ("rounds", "rounds won", "drops", "fivers", "overshoots", "spills", "sloppy-drops")


@dataclass(frozen=True, slots=True)
class Entry:
    event: Event
    outcomes: tuple[Outcome, ...]
    after: State


class Scoresheet:
    """A `Match` of Roulette. Every event, undo included, takes constant time."""

    def __init__(self, heading: Heading) -> None:
        self.entries: list[Entry] = []
        self._heading = heading
        self._spellings = {fold(name): (name, -1) for name in heading.terms.seats}
        """Everybody who has played: their name as first spelled, and the event that seated them."""
        self._marbles = dict(heading.marbles)
        self.waiting = dict(heading.waiting)
        """Those who join at the next round, with their marbles."""
        self._played_with_one_broke = self._seats_changed = False

    @classmethod
    def read(cls, text: str) -> "Scoresheet":
        """Read a scoresheet and play it through. Raises `SheetError`."""
        lines = split_lines(text, NEWEST_FORMAT)
        heading, length = read_heading(lines)
        sheet = cls(heading)
        play_through(sheet, lines, length, sheet.notation.fact)
        return sheet

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def now(self) -> State:
        return self.before(len(self.entries))

    def before(self, index: int) -> State:
        return self.entries[index - 1].after if index else rules.opening(self.terms)

    @property
    def heading(self) -> str:
        heading = replace(self._heading, marbles=self._marbles, waiting=self.waiting)
        return write_heading(heading, seats_changed=self._seats_changed)

    @property
    def terms(self) -> Terms:
        return self._heading.terms

    @property
    def notation(self) -> Notation:
        return notation_for(self.now.names)

    @property
    def marbles(self) -> tuple[str | None, ...]:
        """Each seat's colour, where it is known. No two seats have the same."""
        colours = [self._marbles.get(name) for name in self.now.names]
        return tuple(None if c in colours[:seat] else c for seat, c in enumerate(colours))

    @property
    def colours(self) -> tuple[str, ...]:
        """Each seat's marble's colour, or else a spare one, which stays when others come and go."""
        marbles = dict(zip(self.now.names, self.marbles, strict=True))
        everybody = (name for name, _ in self._spellings.values())
        unmarked = (name for name in everybody if not marbles.get(name, self._marbles.get(name)))
        spare = (colour for colour in SPARE_COLOURS if colour not in self._marbles.values())
        dealt = dict(zip(unmarked, spare, strict=False))
        return with_spare_colours([marble or dealt.get(name) for name, marble in marbles.items()])

    @property
    def last_target(self) -> int | None:
        events = (entry.event for entry in reversed(self.entries))
        return next((event.spool for event in events if isinstance(event, Target)), None)

    def player_of(self, colour: str | None) -> str | None:
        """Return who had this marble earlier in the game, and has since left."""
        gone = (name for name, _ in self._spellings.values() if name not in self.now.names)
        return next((name for name in gone if colour and self._marbles.get(name) == colour), None)

    def give_marble(self, name: str, colour: str) -> None:
        self._marbles[name] = colour

    @property
    def over(self) -> bool:
        return self.now.phase == Phase.OVER

    @property
    def played(self) -> bool:
        return any(isinstance(entry.event, Dropped) for entry in self.entries)

    def play(self, line: str) -> str:
        line = tidy(line)
        if self.notation.fact(line) == UNDO:
            self._undo()
            return UNDO
        event, before = self.notation.read(line), self.now
        if isinstance(event, Joins) and (known := self._spellings.get(fold(event.name))):
            event = Joins(known[0])
        after, outcomes = rules.play(self.terms, before, event)
        if isinstance(event, Joins):
            self._spellings.setdefault(fold(event.name), (event.name, len(self.entries)))
            if (colour := marble_in(line)) and is_colour(colour):
                self.give_marble(event.name, colour)
        self.entries.append(Entry(event, outcomes, after))
        # The journal keeps the lines that were undone, so neither of these is ever reset.
        self._played_with_one_broke |= before.phase == Phase.TARGET and 0 in before.herds
        self._seats_changed |= isinstance(event, Joins | Leaves)
        return self.notation.write(event)

    def _undo(self) -> None:
        if not self.entries:
            raise rules.refusal(gettext("there is nothing to take back"), self.now)
        event = self.entries.pop().event
        if isinstance(event, Joins) and self._spellings[fold(event.name)][1] == len(self.entries):
            del self._spellings[fold(event.name)]

    @property
    def may_let_broke_play_on(self) -> bool:
        """Whether a player has no beasts, and "plays-on" would change no earlier round."""
        is_broke = self.now.phase == Phase.TARGET and 0 in self.now.herds
        return is_broke and not (self.terms.broke_plays_on or self._played_with_one_broke)

    def let_broke_play_on(self) -> None:
        self._heading = replace(self._heading, terms=replace(self.terms, broke_plays_on=True))

    def move(self, index: int) -> Move:
        event, names = self.entries[index].event, self.before(index).names
        drop = event.drop if isinstance(event, Dropped) else None
        forced, outcomes = event == self._forced_at(index), self.entries[index].outcomes
        line, spoken = notation_for(names).write(event), words.event_name(names, event)
        player = names[event.seat] if isinstance(event, Dropped | Stood) else ""
        return Move(line, spoken, drop, forced, outcomes, player)

    def line_for(self, drop: Drop) -> str | None:
        state = self.now
        if state.to_play is None or state.phase == Phase.TOSS:
            return None
        return self.notation.write(Dropped(state.to_play, drop))

    def forced_line(self) -> str | None:
        event = self._forced_at(len(self.entries))
        return None if event is None else self.notation.write(event)

    def _forced_at(self, index: int) -> Event | None:
        if index == 0 and self._heading.fifth:
            return Joins(self._heading.fifth)
        return Stood(TIME_SEAT) if rules.time_stands(self.terms, self.before(index)) else None

    def silent_move(self) -> Move | None:
        seat = self.now.to_play
        if seat is None or not rules.may_stand(self.now) or self.terms.is_time(seat):
            return None
        name = self.now.names[seat]
        return Move(self.notation.write(Stood(seat)), words.had_stood(name), player=name)

    def position(self) -> RoulettePosition:
        marbles = dict(zip(self.now.names, self.marbles, strict=True))
        position = RoulettePosition(self.terms, self.now, marbles, self.last_target)
        if not (self.entries and isinstance(self.entries[-1].event, Dropped | Stood)):
            return position
        moves = marble_moves(self.before(len(self) - 1), self.entries[-1].outcomes[0], self.now)
        return replace(position, moves=tuple(moves))

    def closing_move(self) -> Move | None:
        if self.now.phase in (Phase.TOSS, Phase.OVER):
            return None
        match rules.play(self.terms, self.now, Tired())[1][-1]:
            case GameDecided(int(winner)):
                question = words.close_as_tired(self.now.names[winner])
                return Move(self.notation.write(Tired()), question)
        return None

    def state(self) -> dict[str, object]:
        state, names = self.now, self.now.names
        in_turn = state.phase == Phase.TURN
        return {
            "phase": state.phase.value,
            "to_play": _name(state, state.to_play),
            "may_stand": rules.may_stand(state),
            "steps": {names[seat]: state.steps[seat] for seat in state.playing if in_turn},
            "herds": dict(zip(names, state.herds, strict=True)),
            "round_winners": self.round_winners(),
            "winner": _name(state, state.winner),
        }

    def round_winners(self) -> list[str | None]:
        return [
            _name(entry.after, outcome.winner)
            for entry in self.entries
            for outcome in entry.outcomes
            if isinstance(outcome, RoundEnded)
        ]

    def commentary(self) -> Iterator[str]:
        yield words.opening(self.terms)
        in_full = cache(narration.in_full)  # a long game is the same few events over and over
        for entry in self.entries:
            yield in_full(entry.after.names, entry.outcomes)
        yield words.standing(self.now)

    def summary(self) -> Summary:
        counts: Counter[tuple[str | None, str]] = Counter()
        for index, entry in enumerate(self.entries):
            for outcome in entry.outcomes:
                counted = _counted(outcome, self.before(index))
                counts.update((_name(entry.after, seat), label) for seat, label in counted)
        players = tuple(name for name, _ in self._spellings.values())
        drops = [entry.event for entry in self.entries if isinstance(entry.event, Dropped)]
        herds = zip(self.now.names, self.now.herds, strict=True)
        winner = _name(self.now, self.now.winner)
        scores = [Score(name, n, words.holding(n), name == winner) for name, n in herds]
        scores += (Score(name, 0, LEFT, False) for name in players if name not in self.now.names)
        return Summary(
            title=words.title(self.terms),
            players=players,
            over=self.over,
            winner=winner,
            played=self.played,
            scores=tuple(scores),
            tallies={name: {label: counts[name, label] for label in _TALLIES} for name in players},
            numbers=tuple(d.drop for d in drops if d.noted and isinstance(d.drop, int)),
            stand_in=TIME if self.terms.solo else None,
        )

    def line_up(self) -> LineUp:
        seats = enumerate(zip(self.now.names, self.marbles, strict=True))
        people = (SeatChoice(n, c or "") for seat, (n, c) in seats if not self.terms.is_time(seat))
        options = {ROUNDS: "", **settings_of(self.terms)}
        if self.terms.rounds:
            del options["broke"]  # a short game does not ask it
        return LineUp(tuple(people), options)

    def renamed(self, names: Mapping[str, str]) -> "Scoresheet":
        def new(name: str) -> str:
            return names.get(name, name)

        terms = make_terms(list(map(new, self.terms.players)), settings_of(self.terms))
        marbles = {new(name): colour for name, colour in self._marbles.items()}
        fifth = self._heading.fifth
        sheet = Scoresheet(Heading(terms, marbles, fifth and new(fifth), self.waiting))
        for entry in self.entries:
            event = entry.event
            if isinstance(event, Joins | Leaves):
                event = replace(event, name=new(event.name))
            sheet.play(sheet.notation.write(event))
        return sheet


def _name(state: State, seat: int | None) -> str | None:
    return None if seat is None else state.names[seat]


def _counted(outcome: Outcome, before: State) -> list[tuple[int | None, str]]:
    match outcome:
        case RoundEnded(winner):
            return [(winner, "rounds won"), *((seat, "rounds") for seat in before.playing)]
        case WentOut(seat, number):
            return [(seat, "drops"), (seat, "fivers" if number == FIVER else "overshoots")]
        case TurnLost(seat, drop) | Drew(seat, drop) if not isinstance(drop, int):
            return [(seat, "drops"), (seat, "spills" if drop == "spill" else "sloppy-drops")]
        case Moved(seat) | Drew(seat):
            return [(seat, "drops")]
    return []
