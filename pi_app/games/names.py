"""The one rule for a player's name, and what a player who has no name is called."""

import unicodedata

from pi_app.games.protocol import UNDO, RuleError
from pi_app.games.sheets import quoted, tidy
from pi_app.language.text import _
from pi_app.spelling import fold

LONGEST_NAME = 120
_OWN_WORDS = frozenset(
    (
        *("players", "game", "numbering", "order", "broke"),
        *("clockwise", "counterclockwise", "once", "each-round", "sits-out", "plays-on"),
        *("target", "toss", "won", "lost", "declined", "tired", UNDO, "stand", "spill", "fiver"),
        *("sloppy", "sloppy-drop", "sloppy drop"),
    )
)


def check_name(name: str) -> None:
    """Raise `RuleError` unless a scoresheet can hold this name."""
    key = fold(name)
    if len(name) > LONGEST_NAME:
        raise RuleError(
            _(
                "{name} is too long: a name has {most} letters at most",
                name=quoted(name),
                most=LONGEST_NAME,
            )
        )
    if not key or name != tidy(name) or any(_is_unwritable(char) for char in name):
        raise RuleError(
            _("{name} cannot be written as a name: use letters and spaces", name=quoted(name))
        )
    if key in _OWN_WORDS:
        raise RuleError(
            _("{name} is one of the scoresheet's words: use another name", name=quoted(name))
        )


def numbered_player(place: int) -> str:
    return f"Player {place}"


def _is_unwritable(char: str) -> bool:
    return char in "#;" or unicodedata.category(char) in ("Cc", "Cs")
