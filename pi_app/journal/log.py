"""Encodes and merges logs. A log holds one game or the journal's notes, in checksummed lines.

A line is never changed, so one with a valid checksum is right wherever it is found. Reading,
mending and saving therefore all use `merge`, which collects the valid lines of every copy.
"""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

NOTES = 0
"""The number of the log that belongs to no game. Games are numbered from 1."""
WITHDRAWN = "# withdrawn"
"""The last line of a game that was taken back whole. To a scoresheet it is only a comment."""
GAP = "# An event was lost here, so the rest does not count."


class StoredEvent(NamedTuple):
    at: str
    kind: str
    text: str


class Merged(NamedTuple):
    content: bytes
    has_gap: bool = False
    has_conflict: bool = False
    """Whether a copy held a different game under this number, and was left out."""


def with_checksum(text: bytes) -> bytes:
    return b"%08x %b\n" % (zlib.crc32(text), text)


def encode(number: int, events: Iterable[tuple[int, StoredEvent]]) -> bytes:
    """Return the lines of these events, which are given with their positions."""
    lines = (f"{number} {n} {json.dumps(event, ensure_ascii=False)}" for n, event in events)
    return b"".join(with_checksum(line.encode(errors="backslashreplace")) for line in lines)


def extended(number: int, content: bytes, *events: StoredEvent) -> bytes:
    return content + encode(number, enumerate(events, content.count(b"\n")))


def renumbered(content: bytes, number: int) -> bytes:
    if content.startswith(b"%d " % number, 9):
        return content
    return extended(number, b"", *decode(content))


def decode(content: bytes) -> list[StoredEvent]:
    """Return the events of lines whose checksums are known to be valid."""
    arrays = b",".join(line.split(b" ", 3)[3] for line in content.splitlines())
    return list(map(StoredEvent._make, json.loads(b"[%b]" % arrays)))


def valid_lines(content: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Yield the log number, position and bytes of each line that matches its checksum."""
    for line in content.splitlines():
        if line[9:] and (line := line + b"\n") == with_checksum(line[9:-1]):
            _, number, position, _ = line.split(b" ", 3)
            yield int(number), int(position), line


def merge(number: int, copies: Sequence[bytes]) -> Merged:
    """Merge the valid lines of a log's copies. If two copies disagree, the first wins."""
    found: dict[int, bytes] = {}
    has_conflict = False
    for copy in dict.fromkeys(copies):
        lines = {position: line for own, position, line in valid_lines(copy) if own == number}
        if any(found[position] != lines[position] for position in found.keys() & lines.keys()):
            has_conflict = True
        else:
            found |= lines
    positions = sorted(found)
    content = b"".join(found[position] for position in positions)
    gap = next((n for n, position in enumerate(positions) if n != position), None)
    if gap is None:
        return Merged(content, has_conflict=has_conflict)
    events = decode(content) if number == NOTES else _with_gap_marked(decode(content), gap)
    return Merged(extended(number, b"", *events), True, has_conflict)


def is_garbled(copy: bytes, merged: bytes, *, may_be_torn: bool = True) -> bool:
    """Return whether a copy is damaged, and not merely short or cut off in mid-line."""
    is_torn = copy.startswith(merged) and b"\n" not in copy[len(merged) :]
    return not (merged.startswith(copy) or (is_torn and may_be_torn))


def _with_gap_marked(events: list[StoredEvent], gap: int) -> list[StoredEvent]:
    """Mark a gap, and turn the later lines into comments, since they would be out of turn."""
    if gap == 0:  # without its heading, nobody knows what game it was
        return []
    later = (
        e._replace(text=f"# {e.text}") if e.kind == "line" and e.text != WITHDRAWN else e
        for e in events[gap:]
    )
    return [*events[:gap], StoredEvent(events[gap].at, "line", GAP), *later]
