"""Reads text as people save and type it, for the settings, the scoresheets and the boards."""

import io
import json
import re
import tomllib
from collections import defaultdict, deque
from contextlib import suppress
from typing import Any

INVISIBLE = str.maketrans("", "", "\ufeff\u200b\u2060\u00ad\u200e\u200f\x1a")
"""Removes what editors and copying leave behind: byte-order marks, zero-width spaces, soft
hyphens, direction marks and DOS's end of file."""
TO_PLAIN = INVISIBLE | str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
TO_PLAIN |= str.maketrans("\u2010\u2011\u2013\u2212\u00a0", "---- ")
"""Also undoes the curly quotes, dashes and no-break spaces of phones and word processors."""
MOST_KEY_PARTS = 16
"""Our deepest TOML key has two. The parser's memory grows with the square of a key's parts."""

# Every closing quote is optional, so that an unclosed string is scanned only once.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^"\\]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:\\.|[^"\\\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MOST_KEY_PARTS}}}")
_QUOTED_VALUE = re.compile(
    r"^([^=#\n]*+=[^\S\n]*+)[\u2018\u201a\u201c\u201e\u00ab\u00bb\u2039\u203a](.*?)"
    r"[\u2018\u2019\u201c\u201d\u00ab\u00bb\u2039\u203a\"'](?=[^\S\n]*+(?:#|$))"
)
_BARE_WORDS = re.compile(r"^([\w. \t]++=[ \t]*+)(?!(?:true|false|inf|nan)\b)([A-Za-z/][\w :/-]*+)$")
_FENCE = re.compile(r"```\w*")
"""A Markdown code fence, which comes along when a file is copied from a message."""
_HEADER = re.compile(r"\s*\[+\s*(\w*)")


def encoding_of(data: bytes) -> str:
    """Return a file's encoding. One with any multi-byte UTF-8 letter is never Windows-1252."""
    encoding: str = json.detect_encoding(data)  # by its byte-order mark or its zero bytes
    # The detecting libraries all read a UTF-8 file with one stray byte as Windows-1252.
    is_windows = not data.isascii() and data.decode(errors="ignore").isascii()
    return "cp1252" if encoding == "utf-8" and is_windows else encoding


def decode(data: bytes, errors: str = "strict") -> str:
    """Return a file's text, with every line ended by LF. Raises `UnicodeDecodeError`."""
    return "\n".join(lines(data.decode(encoding_of(data), errors)))


def lines(text: str) -> list[str]:
    """Split at LF, CRLF and CR. `str.splitlines` knows more, and would misnumber the lines."""
    return io.StringIO(text, newline=None).read().split("\n")


def parse_toml(text: str) -> dict[str, Any]:
    """Return a TOML text's tables. Raises `ValueError` for bad syntax or too deep a nesting."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "_" + "\n" * found[0].count("\n"), text)
    if deep := _DEEP_KEY.search(bare):
        line = bare.count("\n", 0, deep.start()) + 1
        raise ValueError(f"A name has over {MOST_KEY_PARTS} parts joined by dots (at line {line})")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise ValueError("Brackets are nested too deeply") from error


def mend_toml_line(line: str) -> str:
    """Undo what a phone or a word processor has done to a line, but no more than it needs."""
    if _FENCE.fullmatch(line):
        return f"# {line}"
    key, sign, value = _QUOTED_VALUE.sub(lambda f: f'{f[1]}"{f[2].strip()}"', line).partition("=")
    requoted = key.translate(TO_PLAIN) + sign + value
    for mended in (line, requoted):  # inside a text, curly quotes and dashes are meant
        with suppress(ValueError):
            parse_toml(mended)
            return mended
    return requoted.translate(TO_PLAIN)


class TypedToml:
    """A TOML file of short values. Reading forgives typing slips, and saving keeps its layout."""

    def __init__(self, data: bytes) -> None:
        """Decode the file's bytes. Raises `UnicodeDecodeError`."""
        self._encoding = encoding_of(data)
        text = data.decode(self._encoding, "surrogateescape")  # a stray byte is saved back as it is
        self._typed = io.StringIO(text, newline="").readlines()
        self._plain = [_plain_line(line.rstrip("\r\n")) for line in self._typed]
        self._text = "".join(f"{line}\n" for line in self._plain)

    def parse(self) -> dict[str, Any]:
        """Return its tables. Raises `ValueError`."""
        return parse_toml(self._text)

    def parse_each_line(self) -> dict[str, Any]:
        """Return the values on each valid line, for a file that cannot be parsed whole."""
        tables: dict[str, Any] = {}
        prefix = ""
        for line in self._plain:
            if header := _HEADER.match(line):
                prefix = f"{header[1]}."
            with suppress(ValueError):
                for key, value in parse_toml(prefix + line).items():
                    are_tables = isinstance(value, dict) and isinstance(tables.get(key), dict)
                    tables[key] = tables[key] | value if are_tables else value
        return tables

    def with_value(self, name: str, value: float | str | bool) -> bytes:
        """Return the file with one value set, such as "sound.volume". No other line is altered.

        Raises `ValueError`.
        """
        import tomlkit

        document = tomlkit.parse(self._text)
        section, _, key = name.rpartition(".")
        (document.setdefault(section, {}) if section else document)[key] = (
            tomlkit.value(_in_ascii(value)) if isinstance(value, str) else value
        )
        as_typed = defaultdict[str, deque[str]](deque)
        for plain, typed in zip(self._plain, self._typed, strict=True):
            as_typed[plain].append(typed)
        first = self._typed[0] if self._typed else ""
        ending = first[len(first.rstrip("\r\n")) :] or "\n"
        changed = tomlkit.dumps(document).removesuffix("\n").split("\n")
        kept = (as_typed[line].popleft() if as_typed[line] else line for line in changed)
        text = "".join(line if line.endswith(("\r", "\n")) else line + ending for line in kept)
        return text.encode(self._encoding, "surrogateescape")


def _in_ascii(text: str) -> str:
    """Return an ASCII-only TOML string, which survives any encoding and the mending of quotes."""
    return '"' + re.sub(r'[^ -~]|["\\]', lambda found: f"\\U{ord(found[0]):08x}", text) + '"'


def _plain_line(line: str) -> str:
    code, sign, comment = mend_toml_line(line).partition("#")
    code = code.translate(TO_PLAIN).encode(errors="replace").decode()  # a stray byte is a "?"
    if bare := _BARE_WORDS.match(code):
        code = f'{bare[1]}"{bare[2].rstrip()}"{" " if sign else ""}'
    return code + sign + comment
