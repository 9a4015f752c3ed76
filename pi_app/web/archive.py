"""What the page reads from files: past games, the rules, and the wizard's pictures."""

import re
from dataclasses import asdict
from functools import cache
from pathlib import Path

from pi_app.games import registry
from pi_app.games.protocol import Score
from pi_app.journal.events import SavedGame
from pi_app.journal.store import read_game
from pi_app.language.catalogue import ENGLISH, Language
from pi_app.language.documents import MARKDOWN, read_markdown, translate_markdown
from pi_app.language.text import Wording, _, ngettext
from pi_app.runtime.history import History
from pi_app.runtime.past_games import PastGame
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.web.page_state import Json

RULES = Path(__file__).with_name("rules")
NUMBER = re.compile("[0-9]{1,9}")


def history(journal: Path, count: int, wording: Wording) -> Json:
    """Return the latest `count` games, and the totals of all."""
    past = History.latest(journal, count)
    disk = past.fairness
    return {
        "games": [_game(game, wording) for game in past.games],
        "struck": [_game(game, wording) for game in past.struck],
        "earlier": past.totals.games - len(past.games),
        "earlier_struck": past.totals.struck - len(past.struck),
        "unreadable": [game.saved.number for game in past.unreadable],
        "players": [{"name": name, "counts": counts} for name, counts in past.players.items()],
        "disk": {
            "counts": disk.counts,
            "verdict": disk.verdict,
            "words": wording.put(disk.in_words()),
        },
    }


def _game(game: PastGame, wording: Wording) -> Json:
    """A summary comes from a cache as plain English, so its words are looked up again."""
    scores = [asdict(each) | {"text": wording.put(_amount(each))} for each in game.summary.scores]
    return game.listed() | {"title": wording.language.find(game.summary.title), "scores": scores}


def _amount(score: Score) -> str:
    beasts = ngettext("{count} beast", "{count} beasts", score.amount, count=score.amount)
    return beasts if beasts == score.text else score.text


def saved_game(journal: Path, number: str) -> SavedGame | None:
    return read_game(journal, int(number)) if NUMBER.fullmatch(number) else None


def commentary(game: SavedGame, wording: Wording) -> list[str]:
    return list(map(wording.put, registry.read(game.scoresheet).commentary()))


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
    note = MARKDOWN.render("> " + Wording(language).put(_("This page is only in English.")))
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
