"""Runs jobs on all cores or on a cluster, and returns their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Protocol, Self, TypeVar

from duelhall.supervisor import usable_cores
from duelhall_lab.execution.processes import ProcessPool
from duelhall_protocol import DuelhallError
from duelhall_protocol.extras import require_extra

T = TypeVar("T")

# Enough that no worker waits, and so few that results never pile up.
_PENDING_JOBS_PER_WORKER = 3


class ClusterLostError(DuelhallError):
    """The scheduler or the last worker has gone. The results so far are valid."""


class _Backend(Protocol):
    @property
    def size(self) -> int:
        """How many jobs can run at once. On a cluster this changes as workers come and go."""

    def submit(self, job: Callable[[], T]) -> Callable[[], T]:
        """Queue a job, and return a function that waits for its result."""


class JobExecutor:
    """Runs jobs within a `with` block. Leaving the block stops those that have not finished."""

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        """Use this many processes, or the workers of the Dask scheduler at this address.

        The default is a process for each core. With 0, jobs run in this process.
        """
        if workers is not None and scheduler is not None:
            raise DuelhallError("give --jobs or --scheduler, not both")
        self._size = usable_cores() if workers is None else workers
        self._scheduler = scheduler
        self._backend: _Backend | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            require_extra("dask", "distributed")
            from duelhall_lab.execution.cluster.connection import connect

            self._backend = self._cleanup.enter_context(connect(self._scheduler))
        elif self._size:
            self._backend = pool = ProcessPool(self._size)
            self._cleanup.callback(pool.close)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def max_pending(self) -> int:
        """How many jobs are submitted before the first one's result is awaited."""
        return _PENDING_JOBS_PER_WORKER * self._backend.size if self._backend else 1

    def run(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        """Yield each job's result in order. Jobs are taken lazily, so they may be endless."""
        pending: deque[Callable[[], T]] = deque()
        for job in jobs:
            pending.append(self._backend.submit(job) if self._backend else job)
            while len(pending) >= self.max_pending:
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()


def batches(start: int, stop: int, size: int) -> Iterator[range]:
    """Split a range at the multiples of `size`, so that a resumed run gets the same batches."""
    while start < stop:
        yield (batch := range(start, min(stop, start - start % size + size)))
        start = batch.stop
