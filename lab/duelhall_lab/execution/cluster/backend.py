"""Submits jobs to a Dask cluster. Each job is one task, which Dask places and may repeat."""

import operator
import pickle
import pkgutil
import platform
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from time import monotonic, sleep
from typing import Any, TypeVar, cast

from dask.task_spec import Task
from distributed import KilledWorker

from duelhall_lab.execution.cluster.builds import Build, first_difference, this_build
from duelhall_lab.execution.cluster.packing import FileBundle, JobPacker
from duelhall_lab.execution.cluster.task import TaskResult
from duelhall_lab.execution.executor import ClusterLostError
from duelhall_lab.execution.processes import WORKER_DIED, worker_environment
from duelhall_lab.play.remote_files import mirror_path
from duelhall_protocol import DuelhallError

T = TypeVar("T")

# For a first worker, which the same script may have only just started.
_STARTUP_TIMEOUT_S = 10

# For a silent scheduler, or a cluster whose workers are all being restarted.
_OUTAGE_TIMEOUT_S = 60
_POLL_INTERVAL_S = 0.5

# A job's process may die because its machine shuts down, and not because of the job.
_MAX_ATTEMPTS = 3

_VERSIONS: dict[str, Callable[[], str]] = {
    "Python": platform.python_version,
    "Dask": partial(version, "dask"),
}

# By name, so that a scheduler needs no Duelhall, and a worker without it fails only the task.
_RUN_JOB = Task(None, pkgutil.resolve_name, f"{__package__}.task:run_job")
_THIS_BUILD = Task(None, pkgutil.resolve_name, f"{__package__}.builds:this_build")


class ClusterBackend:
    """The workers of a Dask cluster, as a backend of `JobExecutor`."""

    def __init__(self, client: Any, address: str) -> None:
        """Wait for a first worker, and check that the cluster has the same software as we do."""
        self._client, self._address = client, address
        self._build = this_build()
        self._run = (uuid.uuid4().hex, self._build, mirror_path(Path.cwd()), worker_environment())
        self._packer = JobPacker(self._upload)
        self._threads, self._counted_at = 0, -_POLL_INTERVAL_S
        self._check_scheduler()
        self._had_workers_at = monotonic()
        while not self._count_threads(_STARTUP_TIMEOUT_S):
            sleep(_POLL_INTERVAL_S)
        self._check_workers()

    @property
    def size(self) -> int:
        return max(1, self._count_threads())

    def submit(self, job: Callable[[], T]) -> Callable[[], T]:
        submit = partial(self._submit_packed, *self._packer.pack(job))
        return cast(Callable[[], T], partial(self._result, submit(), submit))

    def _upload(self, bundle: FileBundle) -> object:
        """Send files as a task, which unlike scattered data outlasts the workers that hold it."""
        with self._detecting_disconnect():
            return self._client.submit(dict, bundle, key=f"duelhall-files-{uuid.uuid4().hex}")

    def _submit_packed(self, job: bytes, bundles: dict[str, object]) -> Any:
        with self._detecting_disconnect():
            return self._client.submit(
                operator.call,
                *(_RUN_JOB, *self._run, job, bundles),
                key=f"duelhall-{uuid.uuid4().hex}",
                fifo_timeout="0 ms",
            )

    def _result(self, future: Any, resubmit: Callable[[], Any]) -> object:
        """Wait for a job's result, and submit the job again if its worker or its process dies."""
        for _ in range(_MAX_ATTEMPTS):
            # Dask gives up a task that was on several dying workers. A job runs in a process of
            # its own, so it cannot be what killed them.
            while not (result := self._wait_for_task(future)):
                future = resubmit()
            worker, answer = result
            if isinstance(answer, bytes):
                if isinstance(outcome := pickle.loads(answer), DuelhallError):
                    raise type(outcome)(f"{outcome} (on the worker {worker})")
                return outcome
            if answer:
                self._check_build(worker, answer)
            future = resubmit()
        raise DuelhallError(WORKER_DIED)

    def _wait_for_task(self, future: Any) -> TaskResult | None:
        """Return what a task returned, or None if Dask has given it up."""
        while True:
            self._count_threads()
            with self._detecting_disconnect(), suppress(TimeoutError):
                if error := future.exception(_POLL_INTERVAL_S):
                    break
                # A long timeout, because a fetch that is cut short has to start over.
                return cast(TaskResult, future.result(_OUTAGE_TIMEOUT_S))
        if isinstance(error, KilledWorker):
            return None
        self._check_workers()
        raise DuelhallError(f"a worker failed: {type(error).__name__}: {error}")

    def _count_threads(self, timeout_s: float = _OUTAGE_TIMEOUT_S) -> int:
        """Return the workers' threads as of a moment ago. Raise after `timeout_s` without any."""
        if monotonic() - self._counted_at >= _POLL_INTERVAL_S:
            with self._detecting_disconnect():
                by_worker = self._client.nthreads(callback_timeout=_OUTAGE_TIMEOUT_S)
            self._threads, self._counted_at = sum(by_worker.values()), monotonic()
            if self._threads:
                self._had_workers_at = monotonic()
            elif monotonic() - self._had_workers_at > timeout_s:
                raise ClusterLostError(
                    f"the scheduler at {self._address} has had no worker for {timeout_s:g} "
                    f"seconds; start one with `dask worker {self._address}`"
                )
        return self._threads

    def _check_scheduler(self) -> None:
        """Refuse another minor version, as Dask's own pickles fail obscurely between versions."""
        for part, get_version in _VERSIONS.items():
            with self._detecting_disconnect():
                theirs, ours = self._client.run_on_scheduler(get_version), get_version()
            if theirs.split(".")[:2] != ours.split(".")[:2]:
                raise _mismatch_error(f"the scheduler at {self._address}", part, theirs, ours)

    def _check_workers(self) -> None:
        """Fail early if a worker has no Duelhall or another. Each task also checks its own."""
        run = partial(self._client.run, on_error="return", callback_timeout=_STARTUP_TIMEOUT_S)
        with self._detecting_disconnect(), suppress(TimeoutError):
            for worker, build in run(operator.call, Task(None, operator.call, _THIS_BUILD)).items():
                if isinstance(build, ImportError):
                    installed = run(version, "duelhall", workers=[worker])[worker]
                    if not isinstance(installed, str) or installed == self._build["Duelhall"]:
                        raise DuelhallError(
                            f"the worker {worker} cannot import Duelhall ({build}); "
                            "install duelhall[dask] there"
                        )
                    build = {"Duelhall": installed}
                if isinstance(build, dict):
                    self._check_build(worker, build)

    def _check_build(self, worker: str, build: Build) -> None:
        if part := first_difference(build, self._build):
            raise _mismatch_error(f"the worker {worker}", part, build[part], self._build[part])

    @contextmanager
    def _detecting_disconnect(self) -> Iterator[None]:
        try:
            yield
        except DuelhallError:
            raise
        except Exception as error:
            # What a client raises once its connection is gone depends on when it noticed.
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise ClusterLostError(f"lost the scheduler at {self._address}") from None
            raise


def _mismatch_error(who: str, part: str, theirs: str, ours: str) -> DuelhallError:
    return DuelhallError(
        f"{who} has {part} {theirs}, and this machine {ours}; install the same on both"
    )
