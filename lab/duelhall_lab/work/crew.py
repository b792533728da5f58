"""Runs jobs on all cores or on a cluster, and gives their results back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from importlib.util import find_spec
from typing import Protocol, Self, TypeVar

from duelhall_lab.work.processes import Processes, cores
from duelhall_protocol import DuelhallError

T = TypeVar("T")

# Enough that no worker waits, and so few that results never pile up.
_AHEAD = 3


class ClusterLost(DuelhallError):
    """The scheduler or the last worker has gone. The results so far are good."""


class _Workers(Protocol):
    @property
    def size(self) -> int:
        """How many jobs can run at once, just now."""

    def start(self, job: Callable[[], T]) -> Callable[[], T]:
        """Returns what waits for the result."""


class Crew:
    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        """None is one for each core. With 0, jobs run in this process.

        With the address of a Dask `scheduler`, its workers run them.
        """
        if workers is not None and scheduler is not None:
            raise DuelhallError("give --jobs or --scheduler, not both")
        self._size = cores() if workers is None else workers
        self._scheduler = scheduler
        self._workers: _Workers | None = None
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._workers = self._exits.enter_context(_cluster(self._scheduler))
        elif self._size:
            self._workers = self._exits.enter_context(Processes(self._size))
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    @property
    def appetite(self) -> int:
        """How many jobs it takes before it waits for the first."""
        return _AHEAD * self._workers.size if self._workers else 1

    def run(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        waiting: deque[Callable[[], T]] = deque()
        for job in jobs:
            waiting.append(self._workers.start(job) if self._workers else job)
            while len(waiting) >= self.appetite:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


def _cluster(scheduler: str) -> AbstractContextManager[_Workers]:
    if not find_spec("distributed"):
        raise DuelhallError(
            "--scheduler needs Dask: install duelhall[dask], "
            "or in a checkout run `uv sync --extra dask`"
        )
    from duelhall_lab.cluster.client import connected

    return connected(scheduler)
