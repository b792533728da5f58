"""A crew's workers on a Dask cluster. Each job is a task, and Dask places it and repeats it."""

import logging
import operator
import pickle
import pkgutil
import platform
import ssl
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from time import monotonic, sleep
from typing import Any, TypeVar, cast

from dask.task_spec import Task
from distributed import Client, KilledWorker, Security, rpc
from distributed.comm.addressing import get_address_host_port
from distributed.comm.core import CommClosedError
from distributed.utils import LoopRunner

from duelhall_lab.cluster.builds import Build, difference, this_build
from duelhall_lab.cluster.packing import Packer, Parcel
from duelhall_lab.cluster.task import Answer
from duelhall_lab.work.copies import place_of
from duelhall_lab.work.crew import ClusterLost
from duelhall_lab.work.processes import DIED, hash_seed
from duelhall_protocol import DuelhallError
from duelhall_protocol.redaction import hide_passwords

T = TypeVar("T")

# For a scheduler and a first worker, which the same script may have only just started.
STARTING_SECONDS = 10

# For a silent scheduler, or a cluster whose workers are all being restarted.
ABSENT_SECONDS = 60

_LOOK_EVERY = 0.5
_CLOSING_SECONDS = 2

# A job's process may die of its machine's shutdown, and not of the job.
_DEATHS = 3

_VERSIONS: dict[str, Callable[[], str]] = {
    "Python": platform.python_version,
    "Dask": partial(version, "dask"),
}

# By name, so that a scheduler needs no Duelhall, and a worker without it fails only the task.
_PERFORM = Task(None, pkgutil.resolve_name, "duelhall_lab.cluster.task:perform")
_THIS_BUILD = Task(None, pkgutil.resolve_name, "duelhall_lab.cluster.builds:this_build")


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    """Leaving cancels whatever has not finished."""
    try:
        host, port = get_address_host_port(address)
    except (ValueError, NotImplementedError):
        host, port = "", 0
    if not host or "@" in address or not 0 < port < 2**16:
        shown = hide_passwords(address)
        raise DuelhallError(f"a scheduler's address is like tls://host:8786, not {shown!r}")
    credentials = _credentials(address)
    with _quiet():
        try:
            LoopRunner().run_sync(_greet, address, credentials, callback_timeout=STARTING_SECONDS)
            client = Client(
                address, timeout=STARTING_SECONDS, set_as_default=False, name="duelhall"
            )
        except Exception as problem:
            raise DuelhallError(_why_unreachable(address, problem)) from None
        try:
            yield Cluster(client, address)
        finally:
            with suppress(OSError):
                client.close(_CLOSING_SECONDS)


def _credentials(address: str) -> dict[str, Any]:
    """The certificates that Dask's configuration names, as the arguments of a connection."""
    remedy = (
        "set DASK_DISTRIBUTED__COMM__TLS__CA_FILE and DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT"
    )
    try:
        credentials: dict[str, Any] = Security().get_connection_args("client")
    except OSError as problem:
        cause = problem.strerror
        raise DuelhallError(f"cannot read the cluster's key ({cause}); {remedy} to it") from None
    if address.startswith("tls://") and not credentials["ssl_context"]:
        raise DuelhallError(f"{address} needs the cluster's key; {remedy} to its file")
    return credentials


def _why_unreachable(address: str, problem: Exception) -> str:
    causes: list[BaseException] = [problem]
    while earlier := causes[-1].__cause__:
        causes.append(earlier)
    if any(isinstance(each, ssl.SSLError) for each in causes):
        return f"the scheduler at {address} has another key than this machine, or has no TLS"
    message = f"no Dask scheduler answers at {address}"
    if isinstance(problem, CommClosedError):
        return f"{message}: it hung up, as one does that wants tls:// and the cluster's key"
    return f"{message}: {problem}" if str(problem) and not isinstance(problem, OSError) else message


async def _greet(address: str, credentials: dict[str, Any]) -> None:
    """A `Client` would wait for ever on a port that accepts it and says nothing."""
    async with rpc(address, connection_args=credentials) as peer:
        if (kind := (await peer.identity())["type"]) != "Scheduler":
            raise DuelhallError(f"it is a {kind}")


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks and tables about what is told here in a line."""
    with ExitStack() as restore:
        for log in map(logging.getLogger, ("distributed", "distributed.client", "tornado")):
            restore.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        restore.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="distributed")
        yield


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._build = this_build()
        self._run = (uuid.uuid4().hex, self._build, place_of(Path.cwd()), hash_seed())
        self._packer = Packer(self._send)
        self._threads, self._counted_at = 0, -_LOOK_EVERY
        self._staffed_at, self._patience = monotonic(), STARTING_SECONDS
        self._check_scheduler()
        while not self._count():
            sleep(_LOOK_EVERY)
        self._patience = ABSENT_SECONDS
        self._check_workers()

    @property
    def size(self) -> int:
        return max(1, self._count())

    def start(self, job: Callable[[], T]) -> Callable[[], T]:
        submit = partial(self._submit, *self._packer.pack(job))
        return cast(Callable[[], T], partial(self._result, submit(), submit))

    def _send(self, parcel: Parcel) -> object:
        """As a task, which unlike scattered data outlasts the workers that hold it."""
        with self._in_touch():
            return self._client.submit(dict, parcel, key=f"duelhall-files-{uuid.uuid4().hex}")

    def _submit(self, job: bytes, parcels: dict[str, object]) -> Any:
        with self._in_touch():
            return self._client.submit(
                operator.call,
                *(_PERFORM, *self._run, job, parcels),
                key=f"duelhall-{uuid.uuid4().hex}",
                fifo_timeout="0 ms",
            )

    def _result(self, future: Any, again: Callable[[], Any]) -> object:
        for _ in range(_DEATHS):
            # Dask suspects a task that was on several dying workers, but our jobs run apart.
            while not (answered := self._answer(future)):
                future = again()
            worker, answer = answered
            if isinstance(answer, bytes):
                if isinstance(outcome := pickle.loads(answer), DuelhallError):
                    raise type(outcome)(f"{outcome} (on the worker {worker})")
                return outcome
            if answer:
                self._check_build(worker, answer)
            future = again()
        raise DuelhallError(DIED)

    def _answer(self, future: Any) -> Answer | None:
        """None if Dask has given the task up."""
        while True:
            self._count()
            with self._in_touch(), suppress(TimeoutError):
                if problem := future.exception(_LOOK_EVERY):
                    break
                # Fetching takes its time, and has to begin anew if it is cut short.
                return cast(Answer, future.result(ABSENT_SECONDS))
        if isinstance(problem, KilledWorker):
            return None
        self._check_workers()
        raise DuelhallError(f"a worker failed: {type(problem).__name__}: {problem}")

    def _count(self) -> int:
        """The workers' threads, as of a moment ago."""
        if monotonic() - self._counted_at >= _LOOK_EVERY:
            with self._in_touch():
                self._threads = sum(self._client.nthreads(callback_timeout=ABSENT_SECONDS).values())
            self._counted_at = monotonic()
            if self._threads:
                self._staffed_at = monotonic()
            elif monotonic() - self._staffed_at > self._patience:
                raise ClusterLost(
                    f"the scheduler at {self._address} has had no worker for {self._patience:g} "
                    f"seconds; start one with `dask worker {self._address}`"
                )
        return self._threads

    def _check_scheduler(self) -> None:
        """Dask's own messages are pickles, which fail obscurely between versions."""
        for part, ask in _VERSIONS.items():
            with self._in_touch():
                theirs, ours = self._client.run_on_scheduler(ask), ask()
            if theirs.split(".")[:2] != ours.split(".")[:2]:
                raise _unlike(f"the scheduler at {self._address}", part, theirs, ours)

    def _check_workers(self) -> None:
        """Only to fail early and by name. Each task checks its own worker."""
        run = partial(self._client.run, on_error="return", callback_timeout=STARTING_SECONDS)
        with self._in_touch(), suppress(TimeoutError):
            for worker, build in run(operator.call, Task(None, operator.call, _THIS_BUILD)).items():
                if isinstance(build, ImportError):
                    found = run(version, "duelhall", workers=[worker])[worker]
                    if not isinstance(found, str) or found == self._build["Duelhall"]:
                        raise DuelhallError(
                            f"the worker {worker} cannot import Duelhall ({build}); "
                            "install duelhall[dask] there"
                        )
                    build = {"Duelhall": found}
                if isinstance(build, dict):
                    self._check_build(worker, build)

    def _check_build(self, worker: str, build: Build) -> None:
        if part := difference(build, self._build):
            raise _unlike(f"the worker {worker}", part, build[part], self._build[part])

    @contextmanager
    def _in_touch(self) -> Iterator[None]:
        try:
            yield
        except DuelhallError:
            raise
        except Exception as problem:
            # What a client raises once its connection is gone depends on when it noticed.
            if isinstance(problem, OSError | CancelledError) or self._client.status != "running":
                raise self._lost() from None
            raise

    def _lost(self) -> ClusterLost:
        return ClusterLost(f"lost the scheduler at {self._address}")


def _unlike(who: str, part: str, theirs: str, ours: str) -> DuelhallError:
    return DuelhallError(
        f"{who} has {part} {theirs}, and this machine {ours}; install the same on both"
    )
