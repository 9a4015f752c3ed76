"""The page itself in the table's language, with the translations that its scripts need."""

import json
from functools import cache
from gettext import c2py
from pathlib import Path

from pi_app import __version__
from pi_app.language.catalogue import ENGLISH, Language, codes, forms, language, usable_catalogue
from pi_app.language.documents import translate_html
from pi_app.web.page_state import Json

INDEX = Path(__file__).with_name("index.html")
STATIC = Path(__file__).with_name("static")
NAMES = ("player", "marble")
"""The contexts of pi_app.language.names, whose messages the scripts look up by a variable."""
PLURALS = 200
"""How many counts the table of plural forms covers. Larger counts use their last digits.

The page needs a table because it is not allowed to evaluate gettext's plural rule.
"""


def index(shown: Language) -> str:
    return _index(shown, tuple(map(language, codes())))


@cache
def _index(shown: Language, choices: tuple[Language, ...]) -> str:
    catalogue = {
        "language": shown.code,
        "languages": [(choice.code, choice.name) for choice in choices],
        **_translations(shown.code),
    }
    html = translate_html(INDEX.read_text("utf-8"), shown).replace("$VERSION", __version__)
    # With no "<" in it, no translation can close the element that holds it.
    data = json.dumps(catalogue, ensure_ascii=False).replace("<", r"\u003c")
    return html.replace("$LANGUAGE", shown.code.replace("_", "-")).replace("$CATALOGUE", data)


def _translations(code: str) -> Json:
    """Return the forms of each message that the scripts quote, and the form for each count."""
    if code == ENGLISH:
        return {"messages": {}, "plurals": []}
    catalogue = usable_catalogue(code)
    scripts = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    messages = {}
    for message in catalogue:
        english = forms(message.id)[0]
        is_quoted = json.dumps(english, ensure_ascii=False) in scripts
        if english and (is_quoted or message.context in NAMES):
            messages[f"{message.context or ''}|{english}"] = forms(message.string)
    plurals = map(c2py(catalogue.plural_expr), range(PLURALS))
    return {"messages": messages, "plurals": list(plurals)}
