"""Understands another language by a reverse look-up in its catalogue.

It is given only the words that were spoken, so a translation that loses a number, or that makes
two sentences alike, misleads it as it would a family.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from pi_app.language.catalogue import ENGLISH, forms, usable_catalogue
from pi_app.language.template import is_sentence, pieces, placeholders, sentences

_Entry = tuple[re.Pattern[str], list[str], str]
"""What is heard, the placeholders that its groups fill, and the English."""


def in_english(sentence: str, code: str) -> str:
    """Return what a sentence means, or the sentence itself if the catalogue lacks it."""
    if code == ENGLISH or not is_sentence(sentence):
        return sentence
    english = _phrasebook(code).look_up(sentence)[1]
    return english[:1].upper() + english[1:]


class _Phrasebook:
    def __init__(self, code: str) -> None:
        self._sentences: list[_Entry] = []
        self._phrases: list[_Entry] = []
        for heard, english in _pairs(code):
            (self._sentences if is_sentence(english) else self._phrases).append(
                _entry(heard, english)
            )
        self.look_up = lru_cache(maxsize=4096)(self._look_up)

    def _look_up(self, heard: str) -> tuple[int, str]:
        """Return how many letters the best reading leaves unexplained, and that reading."""
        best = (0 if heard.isdecimal() else len(heard), heard)
        for pattern, names, english in self._sentences if is_sentence(heard) else self._phrases:
            if (found := pattern.fullmatch(heard)) and heard not in found.groups():
                readings = [self._filler(filler) for filler in found.groups()]
                if (unexplained := sum(letters for letters, _ in readings)) < best[0]:
                    fillers = dict(zip(names, (words for _, words in readings), strict=True))
                    best = unexplained, english.format_map(defaultdict(str, fillers))
        return best

    def _filler(self, heard: str) -> tuple[int, str]:
        readings = [self.look_up(heard), self.look_up(heard[:1].lower() + heard[1:])]
        if ", " in heard:
            items = [self._filler(item) for item in heard.split(", ")]
            # A list costs one letter, so that a pattern with a comma of its own is preferred.
            readings.append((sum(n for n, _ in items) + 1, ", ".join(word for _, word in items)))
        return min(readings, key=lambda reading: reading[0])


_phrasebook = cache(_Phrasebook)


def _pairs(code: str) -> Iterator[tuple[str, str]]:
    """Yield each translated sentence or phrase with its English, numbers and names first."""
    for message in sorted(usable_catalogue(code), key=lambda message: not message.context):
        is_only_shown = message.locations and not any(
            f.endswith(".py") for f, _ in message.locations
        )
        if message.id and not is_only_shown:
            singular, plural = forms(message.id)[0], forms(message.id)[-1]
            for place, form in enumerate(forms(message.string)):
                is_singular = place == 0 and placeholders(form) == placeholders(singular)
                english = singular if is_singular else plural
                yield from zip(_spoken(form), _spoken(english), strict=False)


def _spoken(template: str) -> list[str]:
    return sentences(re.sub(r"[\[\]]", "", template))


def _entry(heard: str, english: str) -> _Entry:
    split = pieces(heard, buttons=True)
    return re.compile("(.+?)".join(map(re.escape, split[::2]))), list(split[1::2]), english
