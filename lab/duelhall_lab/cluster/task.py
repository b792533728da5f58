"""What a Dask worker runs: it hands each job to a process that serves only that job's run.

Its own threads would share one GIL, one `random` and one set of modules, could not be stopped,
and would all die of one bot's crash.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias

from distributed import Status, get_worker

from duelhall_lab.cluster.builds import Build, difference
from duelhall_lab.cluster.packing import Parcel
from duelhall_lab.work.processes import kill_group

_LOOK_EVERY = 0.2
_LEAVING_SECONDS = 2

# Nobody tells a worker that a run is over, as its client may have been killed.
_IDLE_SECONDS = 10


Answer: TypeAlias = tuple[str, bytes | Build | None]
"""The worker's address, and the job's pickled result or error.

In its place comes the worker's build if that is another, or None if the job's process has died.
"""


class _Gone(Exception):
    """The process has died, or its job is no longer wanted."""


class _Runner:
    def __init__(self, run: str, folder: str, hash_seed: str) -> None:
        self.run = run
        self.build: Build | None = None
        self.timer: threading.Timer | None = None
        scratch = get_worker().local_directory
        self._root = Path(tempfile.mkdtemp(prefix="duelhall-", dir=scratch)).resolve()
        self._unpacked: set[str] = set()
        self._answers = SimpleQueue[Any]()
        (self._root / folder).mkdir(parents=True, exist_ok=True)
        # Not multiprocessing, which refuses children to a daemon, as a nanny's worker is.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "duelhall_lab.cluster.runner", self._root],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._root / folder,
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            start_new_session=True,
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def do(self, job: bytes, parcels: dict[str, Parcel]) -> bytes:
        for bot in parcels.keys() - self._unpacked:
            for place, content in parcels[bot].items():
                (self._root / place).parent.mkdir(parents=True, exist_ok=True)
                (self._root / place).write_bytes(content)
            self._unpacked.add(bot)
        assert self._process.stdin
        with suppress(OSError):  # Its death is noticed with any other.
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
        return bytes(self.answer())

    def answer(self) -> Any:
        while self._process.poll() is None and _is_wanted():
            with suppress(Empty):
                return self._answers.get(timeout=_LOOK_EVERY)
        raise _Gone

    def dismiss(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_LEAVING_SECONDS)
        kill_group(self._process.pid)
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._root, ignore_errors=True)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as answers, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._answers.put(pickle.load(answers))


_idle: list[_Runner] = []
_lock = threading.Lock()


def perform(
    run: str, build: Build, folder: str, hash_seed: str, job: bytes, parcels: dict[str, Parcel]
) -> Answer:
    """`build`, `folder` and `hash_seed` are the client's own."""
    runner = _take(run) or _Runner(run, folder, hash_seed)
    answer: bytes | Build | None = None
    try:
        with suppress(_Gone):
            # The runner's counts, as Duelhall may have been upgraded since this worker started.
            runner.build = runner.build or runner.answer()
            answer = runner.build if difference(runner.build, build) else runner.do(job, parcels)
    finally:
        if isinstance(answer, bytes):
            _keep(runner)
        else:
            runner.dismiss()
    return get_worker().address, answer


def _is_wanted() -> bool:
    """Dask cannot stop a thread, so a task has to look whether it has been cancelled."""
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status in (Status.closing, Status.closed)
    return task is not None and task.state != "cancelled" and not is_closing


def _take(run: str) -> _Runner | None:
    with _lock:
        runner = next((each for each in _idle if each.run == run), None)
        if runner and runner.timer:
            _idle.remove(runner)
            runner.timer.cancel()
        return runner


def _keep(runner: _Runner) -> None:
    def expire() -> None:
        with _lock:
            if runner not in _idle:
                return
            _idle.remove(runner)
        runner.dismiss()

    with _lock:
        _idle.append(runner)
        runner.timer = threading.Timer(_IDLE_SECONDS, expire)
        runner.timer.daemon = True
        runner.timer.start()
