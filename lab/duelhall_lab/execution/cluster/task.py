"""The task that a Dask worker runs: it hands a job to a process that serves only that job's run.

The worker's own threads would share one GIL, one `random` and one set of modules. They could not be
stopped, and one bot's crash would end them all.
"""

import shutil
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from distributed import Status, get_worker

from duelhall.supervisor import ChildDiedError, start_isolated
from duelhall_lab.execution.cluster.builds import Build, first_difference
from duelhall_lab.execution.cluster.job_process import serve_jobs
from duelhall_lab.execution.cluster.packing import FileBundle

_POLL_INTERVAL_S = 0.2
_STOP_TIMEOUT_S = 2

# Nobody tells a worker that a run is over, as its client may have been killed.
_IDLE_TIMEOUT_S = 10

TaskResult: TypeAlias = tuple[str, bytes | Build | None]
"""The worker's address, and the job's pickled result or error.

The second item is the worker's build if that differs, or None if the job's process has died.
"""


class _TaskCancelledError(Exception):
    pass


class _JobProcess:
    """A child process of one run, with a folder for the copies of the run's files."""

    def __init__(self, run_id: str, cwd: str, env: dict[str, str]) -> None:
        self.run_id = run_id
        scratch = get_worker().local_directory
        self._root = Path(tempfile.mkdtemp(prefix="duelhall-", dir=scratch)).resolve()
        self._unpacked: set[str] = set()
        self._build: Build | None = None
        (self._root / cwd).mkdir(parents=True, exist_ok=True)
        self._child = start_isolated(
            serve_jobs, self._root, cwd=self._root / cwd, extra_env=env, grace_s=_STOP_TIMEOUT_S
        )

    def run(self, build: Build, job: bytes, bundles: dict[str, FileBundle]) -> bytes | Build:
        """Return the job's pickled outcome, or this process's build if it is not `build`."""
        # The child's build counts, as Duelhall may have been upgraded since the worker started.
        self._build = self._build or self._receive()
        if first_difference(self._build, build):
            return self._build
        for bot in bundles.keys() - self._unpacked:
            for path, content in bundles[bot].items():
                (self._root / path).parent.mkdir(parents=True, exist_ok=True)
                (self._root / path).write_bytes(content)
            self._unpacked.add(bot)
        self._child.send(job)
        return bytes(self._receive())

    def close(self) -> None:
        self._child.stop()
        shutil.rmtree(self._root, ignore_errors=True)

    def _receive(self) -> Any:
        while not _is_cancelled():
            with suppress(TimeoutError):
                return self._child.receive(_POLL_INTERVAL_S)
        raise _TaskCancelledError


_idle: dict[_JobProcess, threading.Timer] = {}
_idle_lock = threading.Lock()


def run_job(
    run_id: str,
    build: Build,
    cwd: str,
    env: dict[str, str],
    job: bytes,
    bundles: dict[str, FileBundle],
) -> TaskResult:
    """Run a job as it would run on the client, whose `build`, `cwd` and `env` these are."""
    process = _take_idle(run_id) or _JobProcess(run_id, cwd, env)
    answer: bytes | Build | None = None
    try:
        with suppress(ChildDiedError, _TaskCancelledError):
            answer = process.run(build, job, bundles)
    finally:
        if isinstance(answer, bytes):
            _keep_idle(process)
        else:
            process.close()
    return get_worker().address, answer


def _is_cancelled() -> bool:
    """Return whether the current task is no longer wanted. Dask cannot stop a thread itself."""
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status in (Status.closing, Status.closed)
    return task is None or task.state == "cancelled" or is_closing


def _take_idle(run_id: str) -> _JobProcess | None:
    with _idle_lock:
        if process := next((each for each in _idle if each.run_id == run_id), None):
            _idle.pop(process).cancel()
        return process


def _keep_idle(process: _JobProcess) -> None:
    def expire() -> None:
        with _idle_lock:
            if not _idle.pop(process, None):
                return
        process.close()

    with _idle_lock:
        _idle[process] = timer = threading.Timer(_IDLE_TIMEOUT_S, expire)
        timer.daemon = True
        timer.start()
