"""The `timedisk` command."""

import errno
import io
import os
import sys
from typing import Annotated

import typer

from firmware.errors import TimediskError
from firmware.memory import keep_freed_memory
from pi_app import __version__
from pi_app.cli.arbitrate import arbitrate
from pi_app.cli.backup import backup, restore
from pi_app.cli.bench import bench
from pi_app.cli.calibrate import calibrate
from pi_app.cli.common import complain
from pi_app.cli.demo import demo
from pi_app.cli.doctor import doctor
from pi_app.cli.export import export
from pi_app.cli.ficlets import ficlets
from pi_app.cli.history import history
from pi_app.cli.look import look
from pi_app.cli.pair import pair
from pi_app.cli.play import play
from pi_app.cli.score import score
from pi_app.cli.try_video import try_video
from pi_app.cli.voice import voice

app = typer.Typer(
    help="A referee for Roulette on the Back Side of Time.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("try")(try_video)
for command in (
    play, demo, calibrate, score, look, arbitrate, history, export, doctor, bench, pair, ficlets,
    backup, restore, voice,
):  # fmt: skip
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"timedisk {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    keep_freed_memory()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Print "?" for a letter that the terminal lacks, and raise a write's error at once.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="timedisk", standalone_mode=False)
        sys.exit(status or 0)
    except TimediskError as error:
        complain(error)
        sys.exit(1)
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}. Add --help to see what is expected.")
        sys.exit(error.exit_code)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        complain(f"{error.filename or 'The output'} was cut short: {error.strerror}. Make room.")
        # Python would try the same write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
