"""The one form in which players' names, and a scoresheet's words, are compared."""

import unicodedata
from typing import Literal

from pi_app.plain_text import TO_PLAIN

SEPARATORS = " :,;="
# A long dash is as good as a short one, and the Turkish dotless i has the same capital as ours.
PLAIN = TO_PLAIN | str.maketrans("\u2014\u0131", "-i")
# Normalizing a run of accents takes quadratic time, and only a comment can be longer than this.
_NORMALIZED_LENGTH = 1000


def fold(text: str) -> str:
    """Return a text without differences of case and typography, for comparing names."""
    if not text.isascii():
        text = normalized("NFKC", text.casefold()).translate(PLAIN)
        text = text.replace("i\u0307", "i")  # the Turkish dotted capital folds to two dots
    return text.casefold().strip(SEPARATORS)


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    return unicodedata.normalize(form, text[:_NORMALIZED_LENGTH]) + text[_NORMALIZED_LENGTH:]
