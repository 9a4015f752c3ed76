"""Each past game's result. A game is replayed once, and again only if its files change."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from firmware.errors import TimediskError
from firmware.storage import save_atomically
from pi_app import __version__
from pi_app.games import registry
from pi_app.games.protocol import Summary
from pi_app.journal.events import GameInfo
from pi_app.journal.store import Store, beside

WORTH_SAVING = 20
"""With fewer new results than this, replaying them is quicker than saving the file."""


@dataclass(frozen=True, slots=True)
class Result:
    stamp: tuple[int, ...]
    """It changes whenever the game does."""
    saved: GameInfo | None = None
    """None if the game was withdrawn."""
    summary: Summary | str = ""
    """The summary with the scoresheet's own names, or else why the game cannot be read."""


_FILE = TypeAdapter(tuple[str, dict[int, Result]])


class Results:
    """Caches games' results in a file, which is rebuilt if lost, damaged or of another release."""

    def __init__(self, journal: Path) -> None:
        self._file = beside(journal, "results")
        self._known: dict[int, Result] = {}
        self._new = 0
        with suppress(OSError, zlib.error, ValidationError):
            version, known = _FILE.validate_json(zlib.decompress(self._file.read_bytes()))
            self._known = known if version == __version__ else {}

    def games_to_replay(self, store: Store) -> list[int]:
        """Return the numbers of the games that would have to be replayed."""
        known = self._known
        return [n for n in store.numbers if n not in known or known[n].stamp != store.stamp(n)]

    def replay(self, store: Store, number: int) -> None:
        """Play a game through by its rules, which costs a hundred times more than reading it."""
        stamp = store.stamp(number)
        result = Result(stamp)
        if game := store.game(number):
            entry = GameInfo(*(getattr(game, field.name) for field in fields(GameInfo)))
            try:
                result = Result(stamp, entry, registry.read(game.scoresheet).summary())
            except TimediskError as error:
                result = Result(stamp, entry, str(error)[:])
        self._known[number] = result
        self._new += 1

    def read(self, store: Store) -> list[Result]:
        """Return every game's result, in the order in which the games were last played."""
        for number in self.games_to_replay(store):
            self.replay(store, number)
        return [self._known[number] for number in store.numbers]

    def save(self) -> None:
        if self._new >= WORTH_SAVING:
            self._new, content = 0, _FILE.dump_json((__version__, dict(self._known)))
            with suppress(OSError):  # on a full or read-only disk they are worked out each time
                save_atomically(self._file, zlib.compress(content, level=1))


results_of = lru_cache(maxsize=1)(Results)
"""Return a journal's results, which the loop and the page's threads share."""
