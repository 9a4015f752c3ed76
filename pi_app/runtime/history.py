"""Reads past games for `timedisk history`, the spoken standings and the page."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

from pi_app.games.protocol import Summary
from pi_app.journal.events import GameInfo, Notes
from pi_app.journal.fairness import Fairness
from pi_app.journal.store import Store
from pi_app.runtime.past_games import results_of
from pi_app.spelling import fold


class PastGame(NamedTuple):
    saved: GameInfo
    summary: Summary
    """With the players under their present names."""

    def listed(self) -> dict[str, object]:
        """Return the game as `history --json` gives it."""
        return {
            "game": self.saved.number,
            "begun": self.saved.begun_at,
            "title": self.summary.title,
            "players": self.summary.people,
            "over": self.summary.over,
            "winner": self.summary.winner,
        }


@dataclass(frozen=True, slots=True)
class History:
    """The games in which anybody dropped or rolled, in the order they were last played."""

    games: list[PastGame]
    struck: list[PastGame]
    """The games that were struck out, which count in no total."""
    unreadable: list[tuple[GameInfo, str]]
    """The games that cannot be read, each with the reason."""
    merged: list[tuple[str, str, str]]
    """For each merge that stands: the identity, that person's own name, and their present one."""

    @classmethod
    def read(cls, journal: Path | Store, since: date = date.min) -> Self:
        """Read the games that were begun on or after a day. Raises `TimediskError`."""
        store = journal if isinstance(journal, Store) else Store(journal)
        results, notes, people = results_of(store.path), store.notes, store.notes.people
        merged = [
            (own, people.own_name(own), people.name(own)) for own, _ in people.merged.values()
        ]
        past, day = cls([], [], [], merged), since.isoformat()
        for result in results.read(store):
            if result.saved and (saved := notes.dated(result.saved)).begun_at >= day:
                if isinstance(summary := result.summary, str):
                    past.unreadable.append((saved, summary))
                elif summary.played:
                    game = PastGame(saved, _renamed(summary, saved, notes))
                    (past.struck if saved.struck else past.games).append(game)
        results.save()
        return past

    def listed(self) -> list[dict[str, object]]:
        return [game.listed() for game in self.games]

    @property
    def fairness(self) -> Fairness:
        return Fairness.of(chain.from_iterable(s.numbers for _, s in self.games))

    @property
    def games_won(self) -> dict[str, int]:
        return {name: counts["games won"] for name, counts in self.players.items()}

    @property
    def players(self) -> dict[str, dict[str, int]]:
        """Each person's counts, in the order in which they first played, as last spelled."""
        names: dict[str, str] = {}
        totals: dict[str, dict[str, int]] = {}
        for _, summary in self.games:
            winner = fold(summary.winner or "")
            for key, name in {fold(name): name for name in summary.people}.items():
                names[key], counts = name, totals.setdefault(key, {"games": 0, "games won": 0})
                counts["games"] += 1
                counts["games won"] += key == winner
                for label, count in summary.tallies.get(name, {}).items():
                    counts[label] = counts.get(label, 0) + count
        return {names[key]: counts for key, counts in totals.items()}


def _renamed(summary: Summary, saved: GameInfo, notes: Notes) -> Summary:
    names = notes.present_names(saved, summary.people)
    if all(name == present for name, present in names.items()):
        return summary
    return replace(
        summary,
        players=tuple(names.get(name, name) for name in summary.players),
        winner=summary.winner and names.get(summary.winner, summary.winner),
        scores=tuple(replace(s, player=names.get(s.player, s.player)) for s in summary.scores),
        tallies={names[name]: counts for name, counts in summary.tallies.items() if name in names},
    )
