"""Decides what people ask of past games: to take one up, strike one out, or rename a player."""

from pathlib import Path
from typing import assert_never

from firmware.errors import TimediskError
from pi_app.games import registry
from pi_app.games.sheets import quoted, tidy
from pi_app.journal.events import SavedGame
from pi_app.journal.store import read_game
from pi_app.language.text import _
from pi_app.messages.records import Amendment, GameResumed, GameStruck, PlayerRenamed
from pi_app.messages.requests import HistoryRequest, RenamePlayer, ResumeGame, StrikeGame
from pi_app.runtime.history import History

LONGEST_NAME = 120
"""The same as on a scoresheet."""


def decide(request: HistoryRequest, journal: Path) -> Amendment:
    """Return the record that grants a request. Raises `TimediskError`."""
    match request:
        case ResumeGame(number):
            saved, over = _numbered(number, journal)
            if over:
                raise TimediskError(
                    _("game {number} is over: choose an unfinished one", number=number)
                )
            if saved.struck:
                raise TimediskError(
                    _("game {number} is struck out: put it back first", number=number)
                )
            return GameResumed(number, saved.scoresheet)
        case StrikeGame(number, struck):
            return GameStruck(_numbered(number, journal)[0].number, struck)
        case RenamePlayer(name, new_name):
            return _renaming(tidy(name), tidy(new_name), History.read(journal))
        case _:
            assert_never(request)


def _numbered(number: int, journal: Path) -> tuple[SavedGame, bool]:
    """Return a game that the history lists, and whether it is over."""
    saved = read_game(journal, number)
    if saved and (summary := registry.read(saved.scoresheet).summary()).played:
        return saved, summary.over
    raise TimediskError(_("there is no game {number}: the history lists them", number=number))


def _renaming(name: str, new_name: str, past: History) -> PlayerRenamed:
    if not (0 < len(new_name) <= LONGEST_NAME and new_name.isprintable()):
        raise TimediskError(
            _(
                "{name} cannot be a name: give 1 to {most} printable characters",
                name=quoted(new_name),
                most=LONGEST_NAME,
            )
        )
    old, new = name.casefold(), new_name.casefold()
    spellings = []
    for saved, summary in (*past.games, *past.struck):
        if old != new and {old, new} <= {player.casefold() for player in summary.players}:
            why = _(
                "{name} and {other} both played in game {number}, so they are two people: "
                "give another name",
                name=quoted(name),
                other=quoted(new_name),
                number=saved.number,
            )
            raise TimediskError(why)
        own = (spelled for spelled, now in saved.names.items() if now.casefold() == old)
        spellings += [(saved.number, spelled) for spelled in own]
    if not spellings:
        raise TimediskError(
            _("nobody called {name} has played: the history lists who has", name=quoted(name))
        )
    return PlayerRenamed(tuple(spellings), new_name)
