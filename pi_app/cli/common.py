"""The options and the ways of printing that all commands share."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

# readable=False, here and for every path: a file that cannot be read is bad input, not bad usage.
DataDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        metavar="DIR",
        readable=False,
        help="Where profile, settings and games are kept.",
    ),
]
LanguageOption = Annotated[
    str | None,
    typer.Option(
        metavar="CODE",
        help="The language for this run, such as de. Ficlets and errors stay English.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
ProfileOption = Annotated[
    Path | None,
    typer.Option(
        "--profile",
        metavar="FILE",
        readable=False,
        help="The board's profile, if not the table's own.",
    ),
]


def print_json(answer: object) -> None:
    print(json.dumps(answer), flush=True)


def complain(problem: object) -> None:
    """Print one plain line on standard error."""
    print("timedisk:", " ".join(str(problem).split()), file=sys.stderr, flush=True)
