"""Parses message templates, which have the same syntax in the source and in a catalogue.

`{name}` is a placeholder. Square brackets enclose what is said of the table's two buttons, which
a screen leaves out since it has its own: "Drop[, or tap A to stand]."
"""

import re
from functools import cache

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_OF_BUTTONS = re.compile(r"\[([^\[\]]*)\]")


@cache
def pieces(template: str, *, buttons: bool) -> tuple[str, ...]:
    """Split a template into literal text, at even indexes, and placeholders, at odd ones."""
    kept = _OF_BUTTONS.sub(r"\1" if buttons else "", template)
    return tuple(_PLACEHOLDER.split(re.sub("  +", " ", kept).strip(" ")))


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def sentences(text: str) -> list[str]:
    """Split a text into the pieces that a voice makes and caches, most of which recur."""
    return [piece for piece in re.split(r"(?<=[.!?]) ", " ".join(text.split())) if piece]


def is_sentence(text: str) -> bool:
    return text.rstrip("]").endswith((".", "!", "?"))
