"""`timedisk doctor`: check each part of the table."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from firmware.errors import TimediskError
from pi_app.cli.common import DataDirOption

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pi_app.doctor.context import CheckResult


PARTS = (
    "version", "settings", "storage", "profile", "gpio", "halls", "buttons",
    "wled", "ring", "speaker", "voice", "sounds", "camera", "mqtt", "power",
)  # fmt: skip


def doctor(
    parts: Annotated[
        list[str] | None,
        typer.Argument(metavar="PART", help=f"Only these: {', '.join(PARTS)}."),
    ] = None,
    wait: Annotated[
        int,
        typer.Option(metavar="SECONDS", min=0, help="How long to wait for you to work a switch."),
    ] = 10,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="Also write a text file to attach to a bug report."
        ),
    ] = None,
    data_dir: DataDirOption = None,
) -> None:
    """Try each part of the table in turn, and give the cure for what fails."""
    if unknown := [part for part in parts or () if part not in PARTS]:
        raise typer.BadParameter(f"{unknown[0]!r} is none of {', '.join(PARTS)}.")

    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from pi_app.doctor import checks
    from pi_app.doctor.context import CheckContext, CheckStatus
    from pi_app.settings import Settings, load_settings
    from pi_app.storage.data_folder import DataFolder
    from pi_app.storage.lock import claim

    folder = DataFolder.find(data_dir)
    try:
        settings = load_settings(folder.settings)
    except TimediskError:  # the devices are not tried on pins that their owner did not mean
        settings, parts = Settings(), ["settings"]
    console = Console()
    results = []
    with claim(folder.path), Live(console=console, transient=True, refresh_per_second=15) as live:
        context = CheckContext(settings, folder, wait, show=lambda text: live.update(Text(text)))
        optional = set() if parts else checks.optional_checks(folder)
        for part in parts or PARTS:
            found = checks.run_check(context, part)
            for result in map(checks.as_optional, found) if part in optional else found:
                live.update("", refresh=True)
                results.append((part, result))
                if console.is_terminal:
                    console.print(_row(part, result))
                else:
                    print(checks.line(part, result), flush=True)
    if report:
        _write(report, checks.report(context, results))
    failing = dict.fromkeys(part for part, each in results if each.status is CheckStatus.FAILED)
    if failing:
        raise TimediskError(f"Failed: {', '.join(failing)}. Each one's line has its cure.")


def _row(part: str, result: CheckResult) -> RenderableType:
    from rich.table import Column, Table
    from rich.text import Text

    style = {"ok": "green", "FAILED": "bold red", "note": "yellow"}[result.status.value]
    row = Table.grid(Column(width=9), Column(width=7, style=style), Column(overflow="fold"))
    row.add_row(part, result.status.value, Text(result.private + result.text))
    return row


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise TimediskError(
            f"{path} cannot be written ({error.strerror}). Give --report another file."
        ) from error
