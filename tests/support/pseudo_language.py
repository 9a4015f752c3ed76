"""A language made from the source's messages, in which any Latin letter is untranslated."""

import re
import string
from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import write_po

from pi_app.language.catalogue import forms
from tests.support.harness import scratch_folder

ROOT = Path(__file__).parents[2]
CODE = "ru_UA"
"""It has a country, three plural forms, and dates with no Latin letter."""

_LETTERS = "абцдефгхійклмнопярстувшжыз"
_CYRILLIC = str.maketrans(string.ascii_letters, _LETTERS + _LETTERS.upper())
_KEPT = re.compile(r"(\{\w+\}|`[^`]*`)")


def pseudo(english):
    """Return a message in other letters, and with its longer words a third longer, as German's."""
    pieces = _KEPT.split(english)
    for at in range(0, len(pieces), 2):
        longer = re.sub(
            r"[a-z]{4,}", lambda word: word[0] + word[0][: len(word[0]) // 3], pieces[at]
        )
        pieces[at] = longer.translate(_CYRILLIC)
    return "".join(pieces)


@cache
def extracted():
    """Return every message, as `make catalogues` finds them."""
    with (ROOT / "babel.cfg").open() as mapping:
        methods, options = parse_mapping_cfg(mapping)
    catalogue = Catalog(locale=CODE, fuzzy=False)
    for path, line, message, _, context in extract_from_dir(ROOT / "pi_app", methods, options):
        catalogue.add(message, locations=[(path, line)], context=context)
    return catalogue


@cache
def locale():
    """Return a folder with only this language. A plural form has as many ° as its index."""
    catalogue = extracted()
    for message in catalogue:
        english = forms(message.id)
        if message.pluralizable:
            message.string = [
                re.sub("(?=[.!?]?$)", "°" * form, pseudo(english[min(form, 1)]), count=1)
                for form in range(3)
            ]
        elif message.id:
            message.string = pseudo(message.id)
    folder = scratch_folder().path
    write(catalogue, folder)
    return folder


def write(catalogue, folder):
    path = folder / str(catalogue.locale) / "LC_MESSAGES" / "timedisk.po"
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        write_po(file, catalogue)
