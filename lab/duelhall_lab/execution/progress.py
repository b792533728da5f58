"""Tells the user how a long command is getting on, on standard error."""

import sys
from time import monotonic
from typing import Self

from rich import progress
from rich.console import Console

_LINE_INTERVAL_S = 10


def notify(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Progress:
    """Shows a bar on a terminal, and elsewhere prints a line now and then."""

    def __init__(self, total: int, done: int = 0, unit: str = "") -> None:
        self._of_total = f"of {total:,} {unit}".rstrip()
        self._bar = progress.Progress(
            *(progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True, highlight=False, markup=False, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("", total=total, completed=done)
        self._has_bar = self._bar.console.file.isatty()
        self._printed_at = monotonic()

    def __enter__(self) -> Self:
        if self._has_bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_bar:
            self._bar.stop()

    def show(self, done: int, status: str = "") -> None:
        if self._has_bar:
            self._bar.update(self._task, completed=done, description=status)
        elif monotonic() - self._printed_at > _LINE_INTERVAL_S:
            notify(": ".join(filter(None, [f"{done:,} {self._of_total}", status])))
            self._printed_at = monotonic()
