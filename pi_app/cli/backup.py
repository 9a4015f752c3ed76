"""`timedisk backup` and `timedisk restore`: the whole table, to one file and back."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pi_app.cli.common import DataDirOption, complain

if TYPE_CHECKING:
    from pi_app.backup.contents import Backup


def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", readable=False, help="A ZIP file, such as table.zip.")
    ],
    data_dir: DataDirOption = None,
) -> None:
    """Save the games, names, settings and calibration in one file. The table may be playing.

    If FILE is a backup that holds anything which this one lacks, this one is written beside it.
    """
    from pi_app.backup.saving import save
    from pi_app.storage.data_folder import DataFolder

    saved = save(DataFolder.find(data_dir), file)
    print(f"{saved.path} has {_contents(saved.backup)}.")
    if saved.only_in_older:
        complain(
            f"{file} was kept, and the new backup is beside it as {saved.path.name}, because the "
            f"table has since lost or changed {_listed(saved.only_in_older)}."
        )
    for warning in saved.backup.warnings:
        complain(warning)
    if saved.backup.warnings:
        raise typer.Exit(1)


def restore(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            readable=False,
            help="A backup, or the folder it was unpacked into.",
        ),
    ],
    data_dir: DataDirOption = None,
) -> None:
    """Put a backup in the place of this table's files, which are set aside."""
    from pi_app.backup import restoring
    from pi_app.storage.data_folder import DataFolder

    restored, aside = restoring.restore(DataFolder.find(data_dir), file)
    print(f"Restored {_contents(restored)}, as of {restored.made:%Y-%m-%d %H:%M}.")
    if aside:
        print(f"What they replaced is kept in {aside}.")
    for warning in restored.warnings:
        complain(f"When it was made: {warning}")


def _contents(backup: Backup) -> str:
    from pi_app.backup.contents import PARTS

    others = [PARTS[part] for part in backup.parts if part != "kit"]
    return _listed(["the games" if backup.journal.events else "no games", *others])


def _listed(things: list[str]) -> str:
    *most, last = things
    return f"{', '.join(most)} and {last}" if most else last
