"""Players' names and marbles' colours, as they are shown and as a voice can say them."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, count

from pi_app.language.catalogue import Language
from pi_app.language.homophones import sound_of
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
_JOINERS = "-'\u2019"
_LAST_PLAIN_LETTER = "\u024f"
"""Both voices spell out a name that has a later Latin letter, as Vietnamese names have."""


def marble(colour: str) -> str:
    return _COLOURS.get(colour, colour)


@lru_cache(maxsize=64)
def player(name: str) -> Name:
    """Return a player's name as a text. A stock name, such as Red, is translated.

    "Red" stays "Red" in German, though, while somebody else is called "Rot".
    """

    def worded(wording: Wording) -> str:
        own = wording.rename(name)
        translated = wording.render(_NAMES.get(own, own))
        return own if translated.casefold() in wording.names else translated

    return Name(worded)


def names_to_say(
    colours: Mapping[str, str], language: Language, spellings: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Return a name for each player that a voice can say, and no two that sound alike.

    A player gets their own name, or the spelling that they gave for it. Their marble's colour is
    added if another name sounds the same. An unsayable name becomes the colour, or a number.
    """
    own = {name: sayable((spellings or {}).get(name, name), language) for name in colours}
    sounds = Counter(map(sound_of, filter(None, own.values())))
    spoken_names = {
        name: aloud for name, aloud in own.items() if aloud and sounds[sound_of(aloud)] == 1
    }

    def heard(name: str) -> str:
        return language.find(name, "player").casefold()

    for place, (name, colour) in enumerate(colours.items(), 1):
        if name not in spoken_names:
            taken = set(map(heard, spoken_names.values()))
            by_colour = sayable(colour.capitalize(), language)
            if own[name] and by_colour:
                by_colour = f"{own[name]} {language.find(by_colour, 'player')}"
            wishes = chain([by_colour, own[name]], (f"Player {number}" for number in count(place)))
            spoken_names[name] = next(wish for wish in wishes if wish and heard(wish) not in taken)
    return spoken_names


@lru_cache(maxsize=64)
def sayable(name: str, language: Language) -> str:
    """Return a name's letters and digits, or nothing unless the language's voices can say them.

    They can say Latin letters, and those of their own script.
    """
    kept = "".join(char if _is_spoken(char) else " " for char in unicodedata.normalize("NFC", name))
    words = (word.strip(_JOINERS) for word in unicodedata.normalize("NFKC", kept).split())
    plain = "".join(map(_unaccented, " ".join(w for w in words if any(map(str.isalnum, w)))))
    letters = [letter for letter in plain if unicodedata.category(letter) in ("Lu", "Ll", "Lo")]
    scripts = {"LATIN", *map(_script, language.name)}
    return plain if scripts.issuperset(map(_script, letters)) else ""


def _is_spoken(char: str) -> bool:
    """Return whether it is part of a word. A voice would read out the name of any symbol."""
    is_accent = unicodedata.category(char) in ("Mn", "Mc") and _script(char) != "VARIATION"
    return char.isalpha() or char.isdecimal() or is_accent or char in _JOINERS


def _unaccented(letter: str) -> str:
    is_rare = letter > _LAST_PLAIN_LETTER and _script(letter) == "LATIN"
    return unicodedata.normalize("NFD", letter)[0] if is_rare else letter


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
