"""Progress of long work, on standard error, so that standard output holds only results."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

Show = Callable[[float, str], None]

_LINE_INTERVAL = 10.0


@contextmanager
def progress_bar(title: str) -> Iterator[Show]:
    """Yield `show(share done, note)`. A terminal gets a bar; a log file gets a line now and then."""
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    # Without a refreshing thread, since forked workers would inherit its locks.
    with Progress(
        *columns, console=console, transient=True, auto_refresh=False, disable=not console.is_terminal
    ) as bar:
        task, shown = bar.add_task(title, total=1.0, note=""), time.monotonic()

        def show(share: float, note: str) -> None:
            nonlocal shown
            if time.monotonic() - shown < (0.1 if console.is_terminal else _LINE_INTERVAL):
                return
            shown = time.monotonic()
            bar.update(task, completed=share, note=note, refresh=True)
            if not console.is_terminal:
                console.out(f"{title}: {share:.0%} {note}", highlight=False)

        yield show
