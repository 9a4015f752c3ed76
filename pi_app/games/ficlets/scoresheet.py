"""One game: its terms, and the events that still count with the state after each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from pi_app.games.ficlets import companion, model, notation, rules, words
from pi_app.games.ficlets.board import Role
from pi_app.games.ficlets.heading import Terms, read_heading, seated, write_heading
from pi_app.games.ficlets.model import ROLLING, Event, Outcome, Phase, State
from pi_app.games.protocol import UNDO, LineUp, Match, Move, RuleError, Score, Summary
from pi_app.games.sheets import play_through, quoted, split_lines, tidy
from pi_app.language.text import joined
from pi_app.messages.observations import Drop
from pi_app.messages.views import SeatChoice


@dataclass(frozen=True, slots=True)
class Entry:
    event: Event
    outcomes: tuple[Outcome, ...]
    after: State
    attempts: int
    """How many rolls in a row, including this one, have had to be made again."""


class Scoresheet(Match):
    """A `Match` of Ficlets. Every event, undo included, takes constant time."""

    def __init__(self, terms: Terms, *, introduced: bool = False) -> None:
        self.terms = terms
        self.introduced = introduced
        """The players have just heard what the game depicts."""
        self.entries: list[Entry] = []
        self._opening, self.opening_outcomes = rules.opening(terms.board)

    @classmethod
    def read(cls, text: str, usual: Terms | None = None) -> Self:
        """Read a scoresheet and play it through. Raises `SheetError`."""
        lines = split_lines(text)
        terms, length = read_heading(lines, usual)
        sheet = cls(terms)
        play_through(sheet, lines, length, notation.fact)
        return sheet

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def now(self) -> State:
        return self.before(len(self.entries))

    def before(self, index: int) -> State:
        return self.entries[index - 1].after if index else self._opening

    @property
    def heading(self) -> str:
        return write_heading(self.terms)

    @property
    def over(self) -> bool:
        return self.now.phase == Phase.OVER

    @property
    def played(self) -> bool:
        return not all(self._is_companions(self.before(index)) for index in range(len(self)))

    def play(self, line: str) -> str:
        line, before = tidy(line), self.now
        if notation.fact(line) == UNDO:
            if not self.entries:
                raise rules.refusal("there is nothing to take back", before)
            self.entries.pop()
            return UNDO
        if (event := notation.read(line)) is None:
            raise rules.refusal(f"cannot read {quoted(line)}", before)
        after, outcomes = rules.play(self.terms.board, before, event)
        attempts = self._attempts + 1 if isinstance(outcomes[-1], model.RollAgain) else 0
        self.entries.append(Entry(event, outcomes, after, attempts))
        return notation.write(event)

    def line(self, act: model.Act) -> str:
        """Return the line for this act, done by whoever is to play."""
        return notation.write(Event(self.now.to_play or self.now.turn, act))

    def companions_line(self) -> str:
        """Return the line that the companion would play now, in anybody's place."""
        terms = self.terms
        return self.line(companion.choose(terms.board, self.now, terms.seed, self._attempts))

    def move(self, index: int) -> Move:
        event = self.entries[index].event
        drop = event.act.drop if isinstance(event.act, model.DiskRoll) else None
        forced = self._is_companions(self.before(index))
        return Move(
            notation.write(event),
            words.event_name(event),
            drop,
            forced,
            self.entries[index].outcomes,
        )

    def line_for(self, drop: Drop) -> str | None:
        return self.line(model.DiskRoll(drop)) if self.now.phase in ROLLING else None

    def forced_line(self) -> str | None:
        return self.companions_line() if self._is_companions(self.now) else None

    def state(self) -> dict[str, object]:
        state, offer = self.now, self.now.offer
        players = {role.value: player for role, player in state.players.items()}
        return {
            "phase": state.phase.value,
            "to_play": state.to_play and state.to_play.value,
            "round": state.round,
            "money": {role: player.money for role, player in players.items()},
            "spaces": {role: player.space for role, player in players.items()},
            "holds": {role: player.holds for role, player in players.items()},
            "jailed": [role for role, player in players.items() if player.jailed],
            "offer": offer
            and {"from": state.turn.value, "people": offer.people, "price": offer.price},
            "fleeing": state.fleeing,
            "escaped": state.free,
            "winner": state.winner and state.winner.value,
        }

    def announcement(self, index: int) -> str:
        """Return what to say of an event. The companion's own rolls are not read out."""
        entry, unread = self.entries[index], self._is_companions(self.before(index))
        call = "" if unread else words.call(entry.event, entry.outcomes)
        return joined(call, words.narration(entry.outcomes))

    def commentary(self) -> Iterator[str]:
        yield words.NOTE
        yield words.cast(self.terms.names)
        yield words.narration(self.opening_outcomes)
        yield from filter(None, map(self.announcement, range(len(self))))
        yield words.standings(self.now)
        if not self.over:
            yield f"Next, {rules.what_next(self.now)}."

    def summary(self) -> Summary:
        """Sum the game up, with no tallies: people bought or caught are not a score to add up."""
        names = {role: self.terms.names.get(role, words.COMPANION) for role in Role}
        acts = (entry.event.act for entry in self.entries)
        drops = (act.drop for act in acts if isinstance(act, model.DiskRoll))
        return Summary(
            title=words.TITLE,
            players=tuple(dict.fromkeys(names.values())),
            over=self.over,
            winner=names[self.now.winner] if self.now.winner else None,
            played=self.played,
            scores=tuple(
                Score(
                    names[role],
                    player.money,
                    f"{words.name(role)}, ${player.money:,}",
                    role == self.now.winner,
                )
                for role, player in self.now.players.items()
            ),
            tallies={},
            numbers=tuple(drop for drop in drops if isinstance(drop, int)),
            stand_in=words.COMPANION,
        )

    def line_up(self) -> LineUp:
        seats = (SeatChoice(self.terms.names.get(role, ""), "") for role in Role)
        return LineUp(tuple(seats), {"dice": self.terms.dice})

    def renamed(self, names: Mapping[str, str]) -> Self:
        own = (self.terms.names.get(role, "") for role in Role)
        roles = seated(names.get(name, name) for name in own)
        if roles.keys() != self.terms.names.keys():
            raise RuleError(f"{quoted(words.COMPANION)} plays this game already: use another name")
        sheet = type(self)(replace(self.terms, names=roles), introduced=self.introduced)
        sheet.entries = list(self.entries)  # they name only roles
        return sheet

    @property
    def _attempts(self) -> int:
        return self.entries[-1].attempts if self.entries else 0

    def _is_companions(self, state: State) -> bool:
        """Return whether the companion acts: in its roles, on a card, or on too dear an offer."""
        if state.phase == Phase.CARD or (state.offer and not rules.can_pay(state, state.offer)):
            return True
        return state.to_play is not None and state.to_play not in self.terms.names
