"""Writes games down as they are played, and keeps them in memory while the disk fails."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import assert_never

from firmware import computer
from firmware.errors import TimediskError
from pi_app.journal import log, old_formats
from pi_app.journal.events import NO_NOTES, Notes, SavedGame
from pi_app.journal.log import NOTES, StoredEvent
from pi_app.journal.store import IN_MEMORY, NewerJournalError, Store, beside
from pi_app.journal.writer import Writer
from pi_app.language.text import _
from pi_app.messages import records
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned, JournalSetAside, Notice

RETRY_S = 10.0
"""The wait between retries of a failed disk, which is about one turn of play."""
CHECK_S = 0.5
"""The pause between batches of old games that are checked after a start."""
CLOCK_S = 60
"""How often to check whether the clock has been set. Smaller errors are not corrected."""
A_DAY_S = 24 * 60 * 60
NAMING_GAMES = 500
"""How many of the latest games' headings are read to name the marbles."""

LOST_AT_POWER_OFF = _("Some play could not be saved before I was stopped, and is lost.")
OVERLAY = (
    "{path} is on an overlay file system, which forgets every game at power off: download a "
    "backup, and turn the overlay off in raspi-config's Performance Options."
)

News = DeviceFailed | DeviceReturned | JournalSetAside | Notice


@lru_cache(maxsize=1)
def _notes_in(content: bytes) -> Notes:
    return Notes(log.decode(content))


class Journal:
    """Saves games. When `write` returns, the records are on disk or a fault was reported."""

    def __init__(
        self,
        path: Path,
        *,
        must_play: bool = False,
        before_long_work: Callable[[], None] = lambda: None,
    ) -> None:
        """Open the journal. Newer files raise `NewerJournalError`, or go unused if `must_play`.

        `before_long_work` is called ahead of a repair or an upgrade, which go through every game.
        """
        self._path, self._before_long_work = path, before_long_work
        self._writer: Writer | None = None
        """None until the journal has been read."""
        self._logs = {NOTES: NO_NOTES}
        """The logs in memory: the notes, the two latest games, and any not yet in both copies."""
        self._latest: list[int] = []
        self._newest = 0
        self._outlines: dict[int, SavedGame | None] = {}
        self._played: set[int] = set()
        """The logs that have been added to since all was last saved."""
        self._news: list[News] = []
        self._mended: list[News] = []
        self._failure = ""
        self._write_at: float | None = None
        self._is_undated = False
        self._forgets = computer.forgets_at_power_off(path)
        try:
            self._open()
        except TimediskError as error:  # the first `write` meets it again, and reports it
            if isinstance(error, NewerJournalError) and not must_play:
                raise

    @property
    def notes(self) -> Notes:
        return _notes_in(self._logs[NOTES])

    def game(self, games_back: int = 0) -> SavedGame | None:
        """Return the latest game, or the one that would be the latest if that were withdrawn."""
        numbers = self._latest[::-1][games_back:]
        return SavedGame.of(numbers[0], log.decode(self._logs[numbers[0]])) if numbers else None

    @property
    def games_played(self) -> int:
        return self.notes.rank(self._latest[-1])[0] if self._latest else 0

    @property
    def headings(self) -> dict[str, Mapping[str, str]]:
        """The headings of recent games, with the latest last, and their players' new names."""
        notes, headings = self.notes, dict[str, Mapping[str, str]]()
        for game in filter(None, [*self._outlines.values(), self.game(1), self.game()]):
            headings.pop(game.heading, None)
            headings[game.heading] = notes.new_names(game)
        return headings

    @property
    def unsaved(self) -> list[SavedGame]:
        """The games that would be lost, whole or in part, if the program ended now."""
        numbers = self._played & self._writer.unsaved if self._writer else self._played
        games = (SavedGame.of(n, log.decode(self._logs[n])) for n in sorted(numbers - {NOTES}))
        return list(filter(None, games))

    def write(self, now: float, new: Sequence[records.Record] = ()) -> list[News]:
        """Append the records, and save them with any backlog."""
        for record in new:
            self._take(record)
        self._learn_the_time()
        is_due = self._write_at is None or now >= self._write_at
        failure = self._save(check_more=is_due)
        failure = failure or (OVERLAY.format(path=self._path) if self._forgets else "")
        if failure and not self._failure:
            self._news.append(DeviceFailed(Device.JOURNAL, failure))
        elif self._failure and not failure:
            self._news.append(DeviceReturned(Device.JOURNAL))
        self._failure = failure
        if failure or not self._writer:
            self._write_at = now + RETRY_S
        elif self._writer.unchecked:
            self._write_at = now + CHECK_S if is_due else self._write_at
        else:
            self._write_at = now + CLOCK_S if self._is_undated else None
        news, self._news = self._news, []
        return news

    def deadline(self) -> float | None:
        """Return when to call `write` again, even with nothing new."""
        return self._write_at

    def save(self) -> None:
        """Try now to save any backlog. `unsaved` then tells what could not be."""
        self._learn_the_time()
        if self._played:
            self._save(check_more=False)

    def close(self) -> None:
        self.save()
        if IN_MEMORY.get(self._path) is self._logs:
            del IN_MEMORY[self._path]

    def _learn_the_time(self) -> None:
        if self._is_undated and computer.is_clock_set():
            self._is_undated = False
            self._date_this_boot(time.time())

    def _date_this_boot(self, true_time: float) -> None:
        if uptime := computer.uptime():
            boot, began = uptime[0], round(true_time) - uptime[1]
            if abs(began - self.notes.boots.get(boot, 0)) > CLOCK_S:
                self._add("booted", f"{boot}\n{began}", NOTES)

    def _take(self, record: records.Record) -> None:
        match record:
            case records.GameBegun(heading):
                self._begin(heading.rstrip("\n"))
            case records.HeadingChanged(heading):
                self._add("heading", heading.rstrip("\n"))
            case records.Played(line):
                self._add("line", line)
            case records.Seated(names):
                people, game = self.notes.people, self.game()
                for name in names:
                    if game and game.identity(name) != (identity := people.identity_of(name)):
                        self._add("person", f"{name}\n{identity}")
            case records.SheetRewritten(new_names, heading, lines):
                self._add("rewritten", json.dumps([new_names, heading, lines], ensure_ascii=False))
            case records.GameWithdrawn():
                self._add("line", log.WITHDRAWN)
                self._latest.pop()
            case _:
                self._amend(record)

    def _amend(self, record: records.Amendment) -> None:
        match record:
            case records.GameResumed(number):
                self._make_latest(number, self._log(number))
                self._add("resumed", f"{number}\n{self._newest}", NOTES)
            case records.GameStruck(number, struck):
                self._add("struck" if struck else "restored", "", number)
            case records.PlayerRenamed(identity, name):
                self._add("named", f"{identity}\n{name}", NOTES)
            case records.NameSpelled(identity, spelling):
                self._add("spoken", f"{identity}\n{spelling}", NOTES)
            case records.PlayersMerged(identity, into):
                self._add("merged", f"{identity}\n{into or ''}", NOTES)
            case records.TimeTold(seconds):
                # Our clock can only be behind, so a phone that is further behind is wrong.
                if not computer.is_clock_set() and seconds > time.time() - A_DAY_S:
                    self._date_this_boot(seconds)
            case _:
                assert_never(record)

    def _begin(self, heading: str) -> None:
        self._newest += 1
        self._make_latest(self._newest, b"")
        self._add("heading", heading)
        if (uptime := computer.uptime()) and not computer.is_clock_set():
            self._add("uptime", "{} {}".format(*uptime))
            self._is_undated = True

    def _make_latest(self, number: int, content: bytes) -> None:
        if earlier := self.game(1):
            self._outlines[earlier.number] = earlier
        self._logs[number] = content
        self._latest = [*(other for other in self._latest if other != number), number][-2:]

    def _log(self, number: int) -> bytes:
        return self._logs[number] if number in self._logs else Store(self._path).content(number)

    def _add(self, kind: str, text: str, number: int | None = None) -> None:
        number = self._latest[-1] if number is None else number
        at = datetime.now().astimezone().isoformat(timespec="seconds")
        self._logs[number] = log.extended(number, self._log(number), StoredEvent(at, kind, text))
        self._played.add(number)
        if self._writer:
            self._writer.note_change(number)

    def _open(self) -> Writer:
        """Read the journal. Games that were played while it could not be read go at its end."""
        IN_MEMORY.pop(self._path, None)
        if old_formats.files(self._path):
            self._before_long_work()
        store = Store(self._path)
        writer, numbers = Writer(store, self._before_long_work), store.numbers
        offset = max(numbers, default=0)
        played = {n + offset: log.renumbered(self._logs[n], n + offset) for n in self._played if n}
        latest = [game.number for game in islice(store.latest_games(), 2)][::-1]
        logs = store.in_memory | {n: store.content(n) for n in (NOTES, *latest)} | played
        self._outlines = {number: store.outline(number) for number in numbers[-NAMING_GAMES:]}
        self._latest = [*latest, *(number + offset for number in self._latest)][-2:]
        self._newest, self._played = self._newest + offset, set(played)
        if not logs[NOTES]:
            logs[NOTES], played[NOTES] = NO_NOTES, NO_NOTES
        for number in played:
            writer.note_change(number)
        if store.old_damage:
            self._news.append(JournalSetAside(str(writer.aside)))
        with suppress(OSError):
            beside(self._path, "unsaved").unlink()
            self._news.append(Notice(LOST_AT_POWER_OFF))
        self._writer, self._logs = writer, logs
        IN_MEMORY[self._path] = logs
        game, uptime = self.game(), computer.uptime()
        self._is_undated |= bool(game and game.uptime and uptime and game.uptime[0] == uptime[0])
        return writer

    def _save(self, *, check_more: bool) -> str:
        """Save to both copies. Return the reason for a failure, or else an empty string."""
        try:
            writer, store = self._writer or self._open(), Store(self._path)
            if damage := writer.find_damage(store, more=check_more):
                # A loss is told at once, and a repair only when it is done.
                kept_as = str(writer.aside) if damage.files[0].suffix else ""
                news = self._mended if damage.whole else self._news
                news.append(JournalSetAside(kept_as, damage.whole))
            writer.save(store, self._played - {NOTES})
        except TimediskError as error:
            return str(error)
        except OSError as error:
            return (
                f"Cannot save to {error.filename or self._path} ({error.strerror}): free some "
                "space or make it writable, and the game will be saved then."
            )
        self._news += self._mended
        self._mended, self._played = [], set()
        for number in self._logs.keys() - {NOTES, *self._latest}:
            del self._logs[number]
        return ""
