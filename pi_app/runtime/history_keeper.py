"""The listener that replays past games a few at a time, so that nobody waits for their results."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from firmware.errors import TimediskError
from pi_app.journal.store import Store
from pi_app.messages.part import Message, is_due
from pi_app.messages.records import GameBegun
from pi_app.runtime.past_games import WORTH_SAVING, results_of

START_S = 60.0
"""Replaying starts this long after start-up, when the voice and camera need less CPU."""
GAMES_AT_ONCE = 5
REST_S = 0.5
"""The pause between batches, which is meant to match a batch's time on a Pi Zero."""


class HistoryKeeper:
    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._due: float | None = START_S
        self._store: Store | None = None
        self._to_replay: list[int] = []

    def step(self, now: float, message: Message) -> Sequence[Message]:
        if isinstance(message, GameBegun):
            self._due = self._due or now + REST_S
        elif is_due(self._due, now):
            with suppress(TimediskError):  # the journal reports these
                self._replay_some()
            self._due = now + REST_S if self._to_replay else None
        return ()

    def deadline(self) -> float | None:
        return self._due

    def _replay_some(self) -> None:
        results = results_of(self._journal)
        if not (self._store and self._to_replay):
            self._store = Store(self._journal)
            self._to_replay = results.games_to_replay(self._store)
        for _ in self._to_replay[:GAMES_AT_ONCE]:
            results.replay(self._store, self._to_replay.pop())
        if not self._to_replay:
            self._store = None
            results.save()


def is_caught_up(store: Store) -> bool:
    """Return whether the history has so little to replay that the loop can wait for it."""
    return len(results_of(store.path).games_to_replay(store)) <= 2 * WORTH_SAVING
