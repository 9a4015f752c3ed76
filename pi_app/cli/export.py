"""`timedisk export`: a game's scoresheet."""

import sys
from typing import Annotated

import typer

from firmware.errors import TimediskError
from pi_app.cli.common import DataDirOption, complain


def export(
    game: Annotated[
        int | None,
        typer.Argument(metavar="[GAME]", help="Its number in `history`; the latest by default."),
    ] = None,
    data_dir: DataDirOption = None,
) -> None:
    """Print a game's scoresheet, which `arbitrate` reads."""
    from pi_app.journal.store import Store
    from pi_app.storage.data_folder import DataFolder

    folder = DataFolder.find(data_dir)
    store = Store(folder.journal)
    latest = next(store.latest_games(), None)
    chosen = latest if game is None else store.game(game)
    warnings = store.warnings(each.number for each in (latest, chosen) if each)
    for warning in warnings:
        complain(warning)
    if latest is None:
        raise TimediskError(
            f"No game has been played in {folder.path}. Play one, or give another --data-dir."
        )
    if chosen is None:
        raise TimediskError(
            f"There is no game {game}: the latest is {latest.number}. "
            "`timedisk history` lists them."
        )
    sys.stdout.buffer.write(chosen.scoresheet.encode())  # UTF-8, whatever the terminal's is
    sys.stdout.buffer.flush()
    if warnings:
        raise typer.Exit(1)
