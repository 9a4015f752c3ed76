"""Rebuilds games, and the journal's notes, from their stored events."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from pi_app.journal.log import NOTES, WITHDRAWN, StoredEvent, extended
from pi_app.journal.people import People
from pi_app.spelling import fold

FORMAT = 3
NO_NOTES = extended(NOTES, b"", StoredEvent("", "format", str(FORMAT)))
"""The notes of a new journal."""


@dataclass(frozen=True, slots=True)
class GameInfo:
    """What the journal says of a game, apart from its scoresheet."""

    number: int
    begun_at: str
    """ISO 8601."""
    uptime: tuple[str, int] | None
    """The boot's id and the uptime in seconds when the game began, if the clock was not set."""
    struck: bool
    identities: Mapping[str, str]
    """Each player's identity, by folded name. A name that is not here is its own identity."""

    def identity(self, name: str) -> str:
        return self.identities.get(fold(name), name)


@dataclass(frozen=True, slots=True)
class SavedGame(GameInfo):
    scoresheet: str
    heading: str

    @classmethod
    def of(cls, number: int, events: Sequence[StoredEvent]) -> Self | None:
        """Return the game, unless it has no events or was withdrawn."""
        heading, lines, uptime, struck = "", [], None, False
        identities: dict[str, str] = {}
        for _, kind, text in events:
            match kind:
                case "line":
                    lines.append(text)
                case "heading":
                    heading = text
                case "struck" | "restored":
                    struck = kind == "struck"
                case "person":
                    name, identity = text.split("\n")
                    identities[fold(name)] = identity
                case "rewritten":
                    names, heading, lines = json.loads(text)
                    identities = {fold(names[n]): identities.get(fold(n), n) for n in names}
                case "uptime":
                    boot, seconds = text.split()
                    uptime = boot, int(seconds)
        if not events or lines[-1:] == [WITHDRAWN]:
            return None
        sheet = "".join(f"{text}\n" for text in (heading, *lines))
        return cls(number, events[0].at, uptime, struck, identities, sheet, heading)


class Notes:
    """The facts that span games: their order, who is who, and when each boot really began."""

    def __init__(self, events: Sequence[StoredEvent]) -> None:
        self.format = FORMAT
        self.people = People()
        self.boots: dict[str, int] = {}
        """By a boot's id, when it began, in seconds since 1970."""
        self._ranks: dict[int, tuple[int, int]] = {}
        for position, (_, kind, text) in enumerate(events):
            match kind, text.split("\n"):
                case "format", [version]:
                    self.format = int(version)
                case "resumed", [number, newest]:
                    self._ranks[int(number)] = int(newest), position + 1
                case "booted", [boot, seconds]:
                    self.boots[boot] = int(seconds)
                case "named", [identity, name]:
                    self.people.rename(identity, name)
                case "spoken", [identity, spelling]:
                    self.people.spell(identity, spelling)
                case "merged", [identity, into]:
                    self.people.merge(identity, into)

    def rank(self, number: int) -> tuple[int, int]:
        """Return a key that sorts games by when they were last played, without using the clock.

        A resumed game comes after the newest game of that moment, and before the next one begun.
        """
        return self._ranks.get(number, (number, 0))

    def dated(self, game: GameInfo) -> GameInfo:
        """Return a game with its date put right, if the time was learned from elsewhere."""
        if game.uptime is None or game.uptime[0] not in self.boots:
            return game
        begun = datetime.fromtimestamp(self.boots[game.uptime[0]] + game.uptime[1])
        return replace(game, begun_at=begun.astimezone().isoformat())

    def present_name(self, game: GameInfo, name: str) -> str:
        """Return what the player who has this name on a game's scoresheet is called now."""
        return self.people.name(game.identity(name))

    def present_names(self, game: GameInfo, names: Iterable[str]) -> dict[str, str]:
        """Return the present name for each of these names on a game's scoresheet."""
        return {name: self.present_name(game, name) for name in names}

    def new_names(self, game: GameInfo) -> Mapping[str, str]:
        """Return the present names that may differ from a scoresheet's, by the folded old ones."""
        return self.present_names(game, {*self.people.changed, *game.identities})
