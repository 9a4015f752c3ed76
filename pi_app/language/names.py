"""Players' names and marbles' colours, as they are shown and as a voice can say them."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, count

from pi_app.language.catalogue import Language
from pi_app.language.text import Name, Wording, pgettext

# Translators: As in "the red marble", so it agrees with your word for a marble.
_MARBLES = (
    pgettext("marble", "red"), pgettext("marble", "orange"), pgettext("marble", "yellow"),
    pgettext("marble", "green"), pgettext("marble", "turquoise"), pgettext("marble", "blue"),
    pgettext("marble", "purple"), pgettext("marble", "pink"), pgettext("marble", "brown"),
    pgettext("marble", "white"), pgettext("marble", "grey"), pgettext("marble", "black"),
)  # fmt: skip
# Translators: A player who has no other name. It is used as a proper name, with no article.
_STOCK_NAMES = (
    pgettext("player", "Red"), pgettext("player", "Orange"), pgettext("player", "Yellow"),
    pgettext("player", "Green"), pgettext("player", "Turquoise"), pgettext("player", "Blue"),
    pgettext("player", "Purple"), pgettext("player", "Pink"), pgettext("player", "Brown"),
    pgettext("player", "White"), pgettext("player", "Grey"), pgettext("player", "Black"),
    pgettext("player", "Player 1"), pgettext("player", "Player 2"), pgettext("player", "Player 3"),
    pgettext("player", "Player 4"), pgettext("player", "Player 5"), pgettext("player", "Player 6"),
    pgettext("player", "Time"),
)  # fmt: skip
_COLOURS: dict[str, str] = {colour: colour for colour in _MARBLES}
_NAMES: dict[str, str] = {name: name for name in _STOCK_NAMES}
_LAST_PLAIN_LETTER = "\u024f"
"""Both voices spell out a name that has a later Latin letter, as Vietnamese names have."""


def marble(colour: str) -> str:
    return _COLOURS.get(colour, colour)


@lru_cache(maxsize=64)
def player(name: str) -> Name:
    """Return a name as the scoresheet has it. One that the table gave is translated.

    "Red" stays "Red" in German, though, while somebody else is called "Rot".
    """

    def worded(wording: Wording) -> str:
        own = wording.rename(name)
        translated = wording.put(_NAMES.get(own, own))
        return own if translated.casefold() in wording.names else translated

    return Name(worded)


def names_to_say(colours: Mapping[str, str], language: Language) -> dict[str, str]:
    """Return a name for each player that a voice can say, and no two alike.

    It is their own if it can be, or else their marble's colour, or else a number.
    """
    said = {name: sayable for name in colours if (sayable := _sayable(name, language))}

    def heard(name: str) -> str:
        return language.find(name, "player").casefold()

    for place, (name, colour) in enumerate(colours.items(), 1):
        if name not in said:
            taken = set(map(heard, said.values()))
            numbered = (f"Player {number}" for number in count(place))
            wishes = chain([_sayable(colour.capitalize(), language)], numbered)
            said[name] = next(wish for wish in wishes if wish and heard(wish) not in taken)
    return said


def _sayable(name: str, language: Language) -> str | None:
    """Return the name as the language's voices can say it: in Latin letters, or in its own."""
    if name.isascii():
        return name if any(map(str.isalnum, name)) else None
    plain = "".join(map(_unaccented, unicodedata.normalize("NFKC", name)))
    letters = [letter for letter in plain if unicodedata.category(letter) in ("Lu", "Ll", "Lo")]
    scripts = {"LATIN", *map(_script, language.name)}
    if any(map(str.isalnum, plain)) and scripts.issuperset(map(_script, letters)):
        return plain
    return None


def _unaccented(letter: str) -> str:
    is_rare = letter > _LAST_PLAIN_LETTER and _script(letter) == "LATIN"
    return unicodedata.normalize("NFD", letter)[0] if is_rare else letter


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
