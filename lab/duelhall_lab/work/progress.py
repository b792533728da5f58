"""A bar on a terminal, and elsewhere a line now and then."""

from time import monotonic
from typing import Self

from rich import progress
from rich.console import Console

_SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, total: int, done: int = 0, unit: str = "") -> None:
        self._of_total = f"of {total:,} {unit}".rstrip()
        self._console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        self._bar = progress.Progress(
            *(progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()),
            progress.TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("", total=total, completed=done)
        self._has_bar = self._console.file.isatty()
        self._told_at = monotonic()

    def __enter__(self) -> Self:
        if self._has_bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_bar:
            self._bar.stop()

    def show(self, done: int, news: str = "") -> None:
        if self._has_bar:
            self._bar.update(self._task, completed=done, description=news)
        elif monotonic() - self._told_at > _SECONDS_BETWEEN_LINES:
            self._console.print(": ".join(filter(None, [f"{done:,} {self._of_total}", news])))
            self._told_at = monotonic()
