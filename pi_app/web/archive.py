"""What the page reads from files: past games, the rules, and the wizard's pictures."""

import re
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from pi_app.games import registry
from pi_app.games.protocol import RuleError, Score
from pi_app.journal.events import SavedGame
from pi_app.journal.store import Store
from pi_app.language.catalogue import ENGLISH, Language
from pi_app.language.documents import MARKDOWN, read_markdown, translate_markdown
from pi_app.language.text import Wording, _, ngettext
from pi_app.runtime.history import History, PastGame
from pi_app.spelling import fold
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.web.page_state import Json

RULES = Path(__file__).with_name("rules")
NUMBER = re.compile("[0-9]{1,9}")
_TITLES = {"Roulette, Game 1": _("Roulette"), "Roulette, Game 2": _("Roulette with the Endgame")}
"""In a numbered list of games, "Game 1" would be taken for the first of them."""


def history(journal: Path, count: int, wording: Wording) -> Json:
    """Return the latest `count` games, and the totals of all."""
    store = Store(journal)
    past, spellings = History.read(store), store.notes.people.spellings
    disk = past.fairness
    earlier, earlier_struck = (max(len(games) - count, 0) for games in (past.games, past.struck))
    return {
        "games": [_game(game, wording) for game in past.games[earlier:]],
        "struck": [_game(game, wording) for game in past.struck[earlier_struck:]],
        "earlier": earlier,
        "earlier_struck": earlier_struck,
        "unreadable": [saved.number for saved, _ in past.unreadable],
        "players": [{"name": name, "counts": counts} for name, counts in past.players.items()],
        "spellings": {
            name: spellings[fold(name)] for name in past.players if fold(name) in spellings
        },
        "merged": [
            {"identity": identity, "name": name, "into": into}
            for identity, name, into in past.merged
        ],
        "disk": {
            "counts": disk.counts,
            "verdict": disk.verdict,
            "words": wording.render(disk.in_words()),
        },
    }


def _game(game: PastGame, wording: Wording) -> Json:
    """Return a game for the page. Its cached summary is plain English, so translate it here."""
    scores = [asdict(each) | {"text": _amount(each, wording)} for each in game.summary.scores]
    title = wording.render(_TITLES.get(game.summary.title, game.summary.title))
    return game.listed() | {"title": title, "scores": scores}


def _amount(score: Score, wording: Wording) -> str:
    beasts = ngettext("{count} beast", "{count} beasts", score.amount, count=score.amount)
    return wording.render(beasts) if beasts == score.text else wording.language.find(score.text)


def saved_game(journal: Path, number: str) -> SavedGame | None:
    return Store(journal).game(int(number)) if NUMBER.fullmatch(number) else None


def commentary(journal: Path, game: SavedGame, wording: Wording) -> list[str]:
    """Return a game's commentary, with its players' present names if its rules allow them."""
    match, notes = registry.read(game.scoresheet), Store(journal).notes
    names = notes.present_names(game, match.summary().people)
    with suppress(RuleError):
        match = match.renamed(names)
    wording = replace(wording, names=frozenset(name.casefold() for name in names.values()))
    return list(map(wording.render, match.commentary()))


def rules(name: str, language: Language) -> str | None:
    """Return a page of rules as HTML, or None if there is no such page."""
    return _rules(name, language) if name in {path.stem for path in RULES.glob("*.md")} else None


@cache
def _rules(name: str, language: Language) -> str:
    path = RULES / f"{name}.md"
    text = translate_markdown(path, language)
    html: str = MARKDOWN.render(text)
    if language.code == ENGLISH or text != read_markdown(path):
        return html
    note = MARKDOWN.render("> " + Wording(language).render(_("This page is only in English.")))
    return f'{note}<div lang="{ENGLISH}">{html}</div>'


def kit_picture(store: CalibrationStore, part: str) -> bytes:
    """Return a picture from the unfinished kit, or else the last. It is empty if neither has it."""
    for folder in (store.draft, store.kit):
        for path in folder.glob("*.jpg"):
            if path.stem == part:
                try:
                    return path.read_bytes()
                except FileNotFoundError:
                    break  # the wizard has just finished, and moved it to the kit
    return b""
