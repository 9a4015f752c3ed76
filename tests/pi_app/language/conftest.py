import re
import shutil

import pytest
from babel.messages import Catalog
from babel.messages.pofile import write_po

from pi_app.language import catalogue
from pi_app.language.catalogue import forms, read_catalogue

LATIN = "abcdefghijklmnopqrstuvwxyz"
GREEK = "αβψδεφγηιξκλμνοπϙρστθωϝχυζ"
TO_GREEK = str.maketrans(LATIN + LATIN.upper(), GREEK + GREEK.upper())


def in_greek_letters(message):
    return re.sub(
        r"\{\w+\}|[^{]+", lambda m: m[0] if "{" in m[0] else m[0].translate(TO_GREEK), message
    )


def write_catalogue(locale, code, messages):
    made = Catalog(locale=code, fuzzy=False)
    for message in messages:
        made[message.id] = message
    (folder := locale / code / "LC_MESSAGES").mkdir(parents=True)
    with (folder / "timedisk.po").open("wb") as file:
        write_po(file, made)


@pytest.fixture(scope="session")
def locale_with_greek(tmp_path_factory):
    locale = shutil.copytree(catalogue.LOCALE, tmp_path_factory.mktemp("greek") / "locale")
    messages = [message for message in read_catalogue(locale / "timedisk.pot") if message.id]
    for message in messages:
        translated = tuple(map(in_greek_letters, forms(message.id)))
        message.string = translated if message.pluralizable else translated[0]
        if message.context == "Piper voice":
            message.string = "el_GR-made_up-medium"
    write_catalogue(locale, "el", messages)
    return locale


@pytest.fixture
def greek(locale_with_greek, monkeypatch):
    """A fifth language, which is English in Greek letters. Any Latin letter is untranslated."""
    monkeypatch.setattr(catalogue, "LOCALE", locale_with_greek)
    return "el"
