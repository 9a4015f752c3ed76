"""Which names sound alike, as Jon and John do, in English, German, Spanish or French.

Soundex and Metaphone ignore vowels, so they would take Tim for Tom, and Anna for Ann.
"""

import re
import unicodedata
from functools import lru_cache

_SAME_SOUNDS = (
    (r"ph|[vw]", "f"),
    (r"c(?=[eiy])|t?z", "s"),
    (r"ch(?=[rl]|\b)|qu?|c(?!h)", "k"),
    (r"x", "ks"),
    (r"(?<![cs])h", ""),
    (r"y", "i"),
    (r"(?<=\w\w)(ie|ee|ei)\b", "i"),
    (r"(?<=\w[^aeiou\W])e\b", ""),
    (r"ai", "ei"),
    (r"dt?\b", "t"),
    (r"([a-z])\1+", r"\1"),
    (r"(?<=\w\w[^aeiou\W])[ei](?=[^aeiou\W])", ""),
    (r"\W", ""),
)
"""Spellings, each with a plainer one for the same sound. They are applied in this order."""


@lru_cache(maxsize=64)
def sound_of(name: str) -> str:
    """Return a key that two names share if a listener could hardly tell them apart."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("ç", "s"))
    key = "".join(letter for letter in letters if not unicodedata.combining(letter))
    for spelling, sound in _SAME_SOUNDS:
        key = re.sub(spelling, sound, key)
    return key
