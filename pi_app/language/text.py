"""English strings that keep their templates, so that they can be translated later.

The program works in English throughout. Words are translated only as they are said or shown, so no
record depends on the language, and it can change in the middle of a question.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from pi_app.language.catalogue import ENGLISH, Language, language
from pi_app.language.tags import Meaning, Tag
from pi_app.language.template import is_sentence, pieces

_SENTENCE_BEGINS = re.compile(r"(^|[.!?] )[¿¡]?$")


@dataclass(frozen=True, slots=True)
class Wording:
    """The language and the options with which a `Text` is rendered."""

    language: Language
    buttons: bool = True
    """Whether to keep what they say of the table's two buttons."""
    secrets: bool = True
    """Whether to keep passwords and codes."""
    rename: Callable[[str], str] = str
    """Gives the name to use for a player."""
    names: frozenset[str] = frozenset()
    """The players' names in lower case. No other name is translated into one of these."""
    on_tagged: Callable[[Meaning], None] | None = None
    """Called for each tagged text that is rendered."""

    def render(self, text: str) -> str:
        """Return a `Text` in this wording. Any other string is returned as it is."""
        return text.worded(self) if isinstance(text, Text) and self is not _SOURCE else text

    def render_with_meanings(self, text: str) -> tuple[str, tuple[Meaning, ...]]:
        """Return a text in this wording, and its tagged parts in the order of speaking."""
        meanings: list[Meaning] = []
        return replace(self, on_tagged=meanings.append).render(text), tuple(meanings)

    def render_all(self, shown: Any) -> Any:
        """Return a copy of a dataclass, tuple or mapping, with every `Text` in it rendered."""
        if isinstance(shown, str) or self is _SOURCE:
            return self.render(shown)
        if isinstance(shown, tuple):
            return tuple(map(self.render_all, shown))
        if isinstance(shown, Mapping):
            return {key: self.render_all(value) for key, value in shown.items()}
        if is_dataclass(shown) and not isinstance(shown, type):
            values = {field.name: getattr(shown, field.name) for field in fields(shown)}
            return replace(shown, **self.render_all(values))
        return shown


@cache
def wording_in(code: str) -> Wording:
    return Wording(language(code))


_SOURCE = wording_in(ENGLISH)


class Text(str):
    """An English string that can be translated. An f-string or a slice of it cannot be."""

    worded: Callable[[Wording], str]

    def __new__(cls, worded: Callable[[Wording], str]) -> Self:
        text = super().__new__(cls, worded(_SOURCE))
        text.worded = worded
        return text

    def __str__(self) -> Self:
        return self  # so that an error's words can still be translated

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (self[:],)

    if TYPE_CHECKING:
        # These would leave the words in English, so mypy refuses them. Use `joined` or `capital`.
        __add__: None  # type: ignore[assignment]
        __mod__: None  # type: ignore[assignment]
        format: None  # type: ignore[assignment]
        capitalize: None  # type: ignore[assignment]

        def __radd__(self, other: str) -> None: ...  # type: ignore[misc]


class Name(Text):
    """A text that begins with a player's name, which is never given a capital."""


def _(message: str, **fillers: object) -> Text:
    """Mark a message for translation, and fill its placeholders."""
    return (
        _translated(message, lambda into: into.find(message), fillers)
        if fillers
        else _fixed(message)
    )


@cache
def _fixed(message: str) -> Text:
    return _translated(message, lambda into: into.find(message), {})


def N_(message: str) -> str:  # noqa: N802 (gettext's name for it)
    """Mark a message whose placeholders `_` will fill later."""
    return message


def pgettext(context: str, message: str, **fillers: object) -> Text:
    return _translated(message, lambda into: into.find(message, context), fillers)


def ngettext(singular: str, plural: str, amount: int, **fillers: object) -> Text:
    english = singular if amount == 1 else plural
    return _translated(
        english, lambda into: into.translations.ngettext(singular, plural, amount), fillers
    )


def untranslated(template: str, **fillers: object) -> Text:
    """Fill a template that is the same in every language."""
    return Text(lambda wording: _filled(template, fillers, wording))


def joined(*texts: str, by: str = " ") -> Text:
    return Text(lambda wording: by.join(filter(None, map(wording.render, texts))))


def capital(text: str) -> Text:
    return Text(lambda wording: _with_capital(wording.render(text)))


def without_buttons(text: str) -> Text:
    """Leave out what a text says of the table's two buttons, since a screen has its own."""
    return Text(lambda wording: replace(wording, buttons=False).render(text))


def secret(text: str) -> Text:
    """Mark a password or a code, which is said and shown but never logged."""
    return Text(lambda wording: wording.render(text) if wording.secrets else "***")


def tagged(tag: Tag, text: str, *values: object) -> Text:
    """Give a text an identifier and values, by which a program can tell what it means."""

    def worded(wording: Wording) -> str:
        words = wording.render(text)
        if wording.on_tagged:
            wording.on_tagged(Meaning(tag, values, words))
        return words

    return Text(worded)


def _translated(
    english: str, find: Callable[[Language], str], fillers: Mapping[str, object]
) -> Text:
    return Text(
        lambda wording: _filled(
            english if wording is _SOURCE else find(wording.language), fillers, wording
        )
    )


def _filled(template: str, fillers: Mapping[str, object], wording: Wording) -> str:
    text, *rest = pieces(template, buttons=wording.buttons)
    for placeholder, words in zip(rest[::2], rest[1::2], strict=True):
        filler = fillers[placeholder]
        render = wording.render(str(filler))
        # Which filler begins a sentence differs from one language to the next.
        if type(filler) is Text and _SENTENCE_BEGINS.search(text) and is_sentence(template):
            render = _with_capital(render)
        text += render + words
    return text


def _with_capital(text: str) -> str:
    return text[:1].upper() + text[1:]
