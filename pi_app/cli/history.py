"""`timedisk history`: past games, each player's counts, and whether the disk is fair."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from firmware.errors import TimediskError
from pi_app.cli.common import DataDirOption, JsonOption, complain, print_json

if TYPE_CHECKING:
    from pi_app.runtime.history import History

LONGEST_BAR = 40
PLAYERS_TO_A_TABLE = 6

SinceOption = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="Count only games from this day on, as 2026-09-01."),
]


def history(
    data_dir: DataDirOption = None, json: JsonOption = False, since: SinceOption = None
) -> None:
    """List past games, each player's statistics, and whether the disk is fair."""
    from pi_app.journal.store import Store
    from pi_app.runtime.history import History
    from pi_app.storage.data_folder import DataFolder

    folder = DataFolder.find(data_dir)
    day = date.min if since is None else _day(since)
    store = Store(folder.journal)
    past, warnings = History.read(store, day), store.warnings()
    if json:
        for line in _json_lines(past):
            print_json(line)
    elif past.games:
        _print_tables(past)
    elif not (past.unreadable or warnings):
        print(f"No game has been played {f'since {since}' if since else 'yet'}.")
    for saved, error in past.unreadable:
        complain(f"Game {saved.number} is left out, but `export` still gives it. {error}")
    for kept in store.kept_damaged:  # nobody may have been there when it was said
        complain(f"The journal has been mended after damage. Delete {kept} to end this note.")
    for warning in warnings:
        complain(warning)
    if past.unreadable or warnings:
        raise typer.Exit(1)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError as error:
        raise TimediskError(
            f"--since {text!r} is no date: give the year, month and day, as 2026-09-01."
        ) from error


def _json_lines(past: History) -> Iterator[dict[str, object]]:
    yield from ({"kind": "game", **game} for game in past.listed())
    for name, counts in past.players.items():
        keyed = {label.replace(" ", "_").replace("-", "_"): n for label, n in counts.items()}
        yield {"kind": "player", "name": name, **keyed}
    disk = past.fairness
    yield {
        "kind": "disk",
        "drops": disk.drops,
        "counts": disk.counts,
        "chi_square": disk.chi_square,
        "p": disk.chance,
        "verdict": disk.verdict,
    }


def _print_tables(past: History) -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    from pi_app.announce.terminal import SafeStdout, printable

    screen = SafeStdout()
    for saved, summary in past.games:  # a table would take longer to lay out than all the rest
        result = f"{summary.winner or 'nobody'} won" if summary.over else "unfinished"
        begun = saved.begun_at[:16].replace("T", " ")
        screen.line(f"{saved.number:5}  {begun}  {summary.title}: {result}")
        screen.line(" " * 7 + ", ".join(f"{s.player}: {s.text}" for s in summary.scores))

    players = list(past.players.items())
    for first in range(0, len(players), PLAYERS_TO_A_TABLE):
        some = dict(players[first : first + PLAYERS_TO_A_TABLE])
        names = (Column(Text(printable(name)), justify="right", overflow="fold") for name in some)
        table = Table("", *names, box=box.SIMPLE_HEAD)
        for label in dict.fromkeys(label for counts in some.values() for label in counts):
            table.add_row(label, *(str(counts.get(label, "")) for counts in some.values()))
        screen.draw(table)

    disk = past.fairness
    scale = min(LONGEST_BAR / max(*disk.counts.values(), 1), 1)
    for number, count in disk.counts.items():
        screen.line(f"{number:4} {'#' * round(count * scale)} {count}")
    screen.line("")
    screen.line(disk.in_words())
