"""Shows the progress of long work, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress() -> Iterator[Callable[..., None]]:
    """Show a progress bar, and give the function `show(doing, done=0, of=None)` to update it."""
    if not sys.stderr.isatty():
        yield lambda doing, done=0, of=None: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    # Lines for a terminal go above the bar; lines for a pipe must stay in the pipe.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda doing, done=0, of=None: bar.update(
            task, description=doing, completed=done, total=of
        )
