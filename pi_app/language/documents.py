"""Markdown and HTML files whose words are in the catalogue, with Babel's extractors for them.

In Markdown each paragraph, heading, list item and table cell is a message, and the file's stem is
its context. In HTML a message is written `{{message}}` or `{{context|message}}`, in Markdown.

`python -m pi_app.language.documents docs/card.md` writes docs/card.CODE.md for each language
that has any of it.
"""

import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

from markdown_it import MarkdownIt

from pi_app.language.catalogue import Language, codes, language

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")

_LINK = re.compile(r"!?\[([^\]]*)\]\([^)]*\)")
_CODE = re.compile("`[^`]*`")
_MARKED = re.compile(
    r"(?:<!-- Translators: (?P<comment>[^\n]*) -->\s*(?P<between>[^{]*))?"
    r"\{\{(?:(?P<context>[^|{}]*)\|)?(?P<message>[^{}]*)\}\}"
)

_Extracted = tuple[int, str, tuple[str | None, str], list[str]]
"""A line number, a gettext function, its arguments, and comments for the translator."""


class _Passage(NamedTuple):
    message: str
    start: int
    end: int
    row: str
    """The whole row of the table that it is a cell of, if it is one."""


def read_markdown(path: Path) -> str:
    """Return a file with each link reduced to its text, since square brackets are reserved."""
    return _LINK.sub(r"\1", path.read_text("utf-8"))


def translate_markdown(path: Path, into: Language) -> str:
    """Return a file in another language. A passage that has no translation stays as it is."""
    source = read_markdown(path)
    for message, start, end, row in reversed(list(_passages(source))):
        if (found := _one_line(into.find(message, path.stem))) != message:
            source = source[:start] + (found.replace("|", r"\|") if row else found) + source[end:]
    return source


def translate_html(source: str, into: Language) -> str:
    def translated(marked: re.Match[str]) -> str:
        found = into.find(_one_line(marked["message"]), marked["context"] or "")
        return f"{marked['between'] or ''}{MARKDOWN.renderInline(found)}"

    return _MARKED.sub(translated, source)


def extract_markdown(file: BinaryIO, *_: object, **__: object) -> Iterator[_Extracted]:
    path = Path(file.name)
    source = read_markdown(path)
    for message, start, _end, row in _passages(source):
        comments = [f"A cell of the row {row}"] if row else []
        if "`" in message:
            comments.append("What is between backticks stays as it is.")
        yield _line_at(source, start), "pgettext", (path.stem, message), comments


def extract_html(file: BinaryIO, *_: object, **__: object) -> Iterator[_Extracted]:
    source = file.read().decode()
    for marked in _MARKED.finditer(source):
        arguments = marked["context"], _one_line(marked["message"])
        comments = [marked["comment"]] if marked["comment"] else []
        yield _line_at(source, marked.start("message")), "pgettext", arguments, comments


def _passages(source: str) -> Iterator[_Passage]:
    lines, end = source.split("\n"), 0
    for before, token in pairwise(MARKDOWN.parse(source)):
        if token.type != "inline" or not token.map:
            continue
        row = lines[token.map[0]] if before.tag in ("th", "td") else ""
        # The parser tells only a passage's first line, and has taken off its "> " and escapes.
        first, *others = (token.content.replace("|", r"\|") if row else token.content).split("\n")
        start = source.index(first, max(end, len("\n".join(lines[: token.map[0]]))))
        end = start + len(first)
        for line in map(str.strip, others):
            end = source.index(line, end) + len(line)
        if re.search("[a-z]", _CODE.sub("", token.content)):  # `once` and **A** are no words
            yield _Passage(_one_line(token.content), start, end, row)


def _one_line(text: str) -> str:
    """Join a text's lines. French has spaces that must not break, and those are kept."""
    return re.sub(r"[ \t\r\n]+", " ", text).strip()


def _line_at(source: str, index: int) -> int:
    return source.count("\n", 0, index) + 1


def write_translations(path: Path) -> None:
    for code in codes():
        if (translated := translate_markdown(path, language(code))) != read_markdown(path):
            path.with_suffix(f".{code}.md").write_text(translated, "utf-8")


if __name__ == "__main__":
    write_translations(Path(sys.argv[1]))
