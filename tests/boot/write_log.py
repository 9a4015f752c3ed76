"""What a card would hold if its power had been cut, from a log of the writes that it was sent.

qemu's blklogwrites keeps the log. What was flushed before the cut is all there. Of the writes
since the last flush, chance keeps some and loses others, a block at a time.
"""

import contextlib
import os
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tests.boot.cards import run
from tests.boot.computer import Chroot

SECTOR, BLOCK = 512, 4096
FLUSH, DISCARD = 1, 4


@dataclass(frozen=True)
class Entry:
    at: int
    """Its place in the log, which is the log's size just before it was made."""
    offset: int
    size: int
    flags: int


def read_entries(log: Path) -> list[Entry]:
    entries, at = [], SECTOR
    with log.open("rb") as file:
        while len(header := os.pread(file.fileno(), 24, at)) == 24:
            sector, sectors, flags = struct.unpack("<3Q", header)
            entries.append(Entry(at, sector * SECTOR, sectors * SECTOR, flags))
            at += SECTOR + (0 if flags & DISCARD else sectors * SECTOR)
    return entries


class Replay:
    """Brings a copy of the card, as it was before the boot, forward from cut to cut."""

    def __init__(self, image: Path, log: Path) -> None:
        self._image, self._log = image, log
        self.entries = read_entries(log)
        self._written = 0

    def moments(self, start: int, end: int, count: int, dice: Random) -> list[int]:
        """Choose places in the log. Each span between two flushes is as likely as any other.

        The last spans are always among them, since that is where work is committed.
        """
        spans = [[]]
        for entry in self.entries:
            if start <= entry.at < end:
                spans[-1].append(entry.at)
                if entry.flags & FLUSH:
                    spans.append([])
        spans = [span for span in spans if span]
        assert sum(map(len, spans)) >= count, "too little was written"
        chosen = {dice.choice(span) for span in spans[-count // 3 :]}
        while len(chosen) < count:
            chosen.add(dice.choice(dice.choice(spans)))
        return sorted(chosen)

    @contextlib.contextmanager
    def cut(self, moment: int, dice: Random) -> Iterator[Chroot]:
        """Give the card as the next boot would find it, after checking its file system."""
        sent = [entry for entry in self.entries if entry.at < moment]
        flushed = max((n for n, entry in enumerate(sent) if entry.flags & FLUSH), default=0)
        assert flushed >= self._written, "cuts go forward"
        with self._image.open("r+b", buffering=0) as card, self._log.open("rb") as log:
            image = card.fileno()
            for entry in sent[self._written : flushed]:
                os.pwrite(image, _data(log, entry), entry.offset)
            self._written = flushed

            overwritten = {}
            for entry in sent[flushed:]:
                data = _data(log, entry)
                for start in range(0, len(data), BLOCK):
                    if dice.random() < 0.5:
                        block, offset = data[start : start + BLOCK], entry.offset + start
                        overwritten.setdefault(offset, os.pread(image, len(block), offset))
                        os.pwrite(image, block, offset)
            try:
                with self._checked(), self._mounted() as root:
                    yield Chroot(root)
            finally:
                for offset, block in reversed(overwritten.items()):
                    os.pwrite(image, block, offset)

    @contextlib.contextmanager
    def _checked(self) -> Iterator[None]:
        undo = self._image.with_name("fsck.undo")
        fsck = ["e2fsck", "-p", "-z", undo, self._image]
        checked = subprocess.run(fsck, capture_output=True, text=True, check=False)
        try:
            assert checked.returncode <= 1, checked.stdout + checked.stderr
            yield
        finally:
            run("e2undo", "-f", undo, self._image)
            undo.unlink()

    @contextlib.contextmanager
    def _mounted(self) -> Iterator[Path]:
        """Mount it under a layer in memory, which takes whatever the checks write."""
        card, layer, root = (self._image.with_name(name) for name in ("cut", "layer", "root"))
        with contextlib.ExitStack() as stack:

            def mount(source: object, folder: Path, *options: str) -> None:
                folder.mkdir(exist_ok=True)
                run("mount", *options, str(source), folder)
                stack.callback(run, "umount", folder)

            mount(self._image, card, "-o", "loop,ro")
            mount("layer", layer, "-t", "tmpfs")
            for name in ("upper", "work"):
                (layer / name).mkdir()
            folders = f"lowerdir={card},upperdir={layer}/upper,workdir={layer}/work"
            mount("root", root, "-t", "overlay", "-o", f"{folders},redirect_dir=on")  # for renames
            yield root


def _data(log, entry: Entry) -> bytes:
    if entry.flags & DISCARD:
        return b""
    return os.pread(log.fileno(), entry.size, entry.at + SECTOR)
