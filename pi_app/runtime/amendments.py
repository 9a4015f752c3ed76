"""Decides requests about past games: to resume one, strike one out, or change a name."""

from pathlib import Path
from typing import NamedTuple, assert_never

from firmware.errors import TimediskError
from pi_app.games import registry
from pi_app.games.names import check_name
from pi_app.games.protocol import Summary
from pi_app.games.sheets import quoted, tidy
from pi_app.journal.events import SavedGame
from pi_app.journal.journal import Journal
from pi_app.journal.store import Store
from pi_app.language.catalogue import codes, language
from pi_app.language.names import sayable
from pi_app.language.text import _
from pi_app.messages.inputs import RecentGame, RecentGames
from pi_app.messages.records import (
    Amendment,
    GameResumed,
    GameStruck,
    NameSpelled,
    PlayerRenamed,
    PlayersMerged,
)
from pi_app.messages.requests import (
    HistoryRequest,
    RenamePlayer,
    ResumeGame,
    SpellName,
    StrikeGame,
    UndoMerge,
)
from pi_app.runtime.history_keeper import is_caught_up
from pi_app.runtime.past_games import results_of
from pi_app.spelling import fold

LONGEST_SPELLING = 40


class _Seat(NamedTuple):
    name: str
    """The player's present name, as this game spells it."""
    stand_in: str
    """The name of the game's built-in player, such as Time, if it has one."""


def decide(request: HistoryRequest, journal: Path) -> Amendment:
    """Return the record that grants a request. Raises `TimediskError`."""
    store = Store(journal)
    match request:
        case ResumeGame(number):
            saved, over = _numbered(number, store)
            if over:
                raise TimediskError(
                    _("game {number} is over: choose an unfinished one", number=number)
                )
            if saved.struck:
                raise TimediskError(
                    _("game {number} is struck out: put it back first", number=number)
                )
            return GameResumed(number, saved.scoresheet, store.notes.new_names(saved))
        case StrikeGame(number, struck):
            return GameStruck(_numbered(number, store)[0].number, struck)
        case RenamePlayer(name, new_name):
            return _renaming(tidy(name), tidy(new_name), store)
        case SpellName(name, spelling):
            return _spelling(tidy(name), tidy(spelling), store)
        case UndoMerge(identity):
            return _unmerging(identity, store)
        case _:
            assert_never(request)


def latest_games(journal: Journal) -> RecentGames:
    """Return what the table needs to know of the games before, as they stand."""
    notes = journal.notes
    last, previous = (
        RecentGame(None if game.struck else game.scoresheet, notes.new_names(game))
        if game
        else RecentGame()
        for game in (journal.game(), journal.game(games_back=1))
    )
    return RecentGames(last, previous, journal.headings, notes.people.spellings)


def _numbered(number: int, store: Store) -> tuple[SavedGame, bool]:
    """Return a game that the history lists, and whether it is over."""
    saved = store.game(number)
    if saved and (summary := registry.read(saved.scoresheet).summary()).played:
        return saved, summary.over
    raise TimediskError(_("there is no game {number}: the history lists them", number=number))


def _renaming(name: str, new_name: str, store: Store) -> PlayerRenamed | PlayersMerged:
    check_name(new_name)
    notes, old, new = store.notes, fold(name), fold(new_name)
    games = _games_by_name(store)
    if old not in games:
        raise TimediskError(
            _("nobody called {name} has played: the history lists who has", name=quoted(name))
        )
    against_stand_in = {n for n, seat in games[old].items() if fold(seat.stand_in) == new}
    if old != new and (both := games[old].keys() & {*games.get(new, ()), *against_stand_in}):
        why = _(
            "{name} and {other} both played in game {number}, so they are two people: "
            "give another name",
            name=quoted(name),
            other=quoted(new_name),
            number=min(both),
        )
        raise TimediskError(why)
    if merges := old != new and new in games:  # the other keeps their spelling
        new_name = list(games[new].values())[-1].name
    if (latest := next(store.latest_games(), None)) and latest.number in games[old]:
        match = registry.read(latest.scoresheet)  # it must be able to go on under the new name
        names = notes.present_names(latest, match.summary().people)
        match.renamed({own: new_name if fold(now) == old else now for own, now in names.items()})
    if merges:
        return PlayersMerged(notes.people.identity_of(name), notes.people.identity_of(new_name))
    return PlayerRenamed(notes.people.identity_of(name), new_name)


def _spelling(name: str, spelling: str, store: Store) -> NameSpelled:
    check_name(name)
    if spelling and not (len(spelling) <= LONGEST_SPELLING and _can_be_said(spelling)):
        why = _(
            "the voice cannot say {name}: spell it in up to {most} ordinary letters",
            name=quoted(spelling),
            most=LONGEST_SPELLING,
        )
        raise TimediskError(why)
    return NameSpelled(store.notes.people.identity_of(name), spelling)


def _can_be_said(spelling: str) -> bool:
    return any(sayable(spelling, language(code)) for code in codes())


def _unmerging(identity: str, store: Store) -> PlayersMerged:
    people = store.notes.people
    if fold(identity) not in people.merged:
        raise TimediskError(_("there is no such merge: the history lists them"))
    if fold(name := people.own_name(identity)) in _games_by_name(store):
        raise TimediskError(
            _("somebody else is called {name} now: rename them first", name=quoted(name))
        )
    return PlayersMerged(identity, None)


def _games_by_name(store: Store) -> dict[str, dict[int, _Seat]]:
    """Return each person's games by folded present name, including struck and unplayed ones."""
    if not is_caught_up(store):
        raise TimediskError(
            _("the old games are still being read: open the history, and try again")
        )
    games: dict[str, dict[int, _Seat]] = {}
    for result in results_of(store.path).read(store):
        if result.saved and isinstance(result.summary, Summary):
            for name in result.summary.people:
                now = store.notes.present_name(result.saved, name)
                seat = _Seat(now, result.summary.stand_in or "")
                games.setdefault(fold(now), {})[result.saved.number] = seat
    return games
