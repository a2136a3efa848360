"""A progress bar that appears only on a terminal, and only once the work proves long."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

import click

from mcexam.model.progress import Progress, unreported

_PATIENCE_SECONDS = 0.5


@contextmanager
def progress_bar(label_key: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unreported
        return
    label = click.get_current_context().obj.text(label_key)
    started = monotonic()
    bars: list[Progress] = []
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            if not bars and monotonic() - started > _PATIENCE_SECONDS:
                bars.append(stack.enter_context(_bar(label)))
            for bar in bars:
                bar(done, total)

        yield report


@contextmanager
def _bar(label: str) -> Iterator[Progress]:
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label)
        yield lambda done, total: bar.update(task, completed=done, total=total)
