"""The host's end of the sandbox: it decides what a program may reach, and has it started."""

import sys

assert sys.platform == "linux"

import os
import random
import shutil
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path

import landlockpy

from duelhall.launcher import (
    BUILD_LIMITS,
    Exit,
    Launch,
    Launcher,
    LaunchError,
    Limits,
    Process,
    prepare_scratch,
    remove_scratch,
    run_build,
)
from duelhall.streams import Streams
from duelhall_ops.sandbox.confinement import Mechanism, Policy
from duelhall_ops.sandbox.monitor import Started
from duelhall_ops.sandbox.runtimes import find_runtimes
from duelhall_protocol import DuelhallError

_SELF_TEST_TIMEOUT_S = 30

# Build tools start a process for each core, which on a large machine would pass their limit.
_MAX_CORES = 4


class SandboxLauncher(Launcher):
    """Starts programs in the sandbox, by Landlock if the kernel has it and else by bubblewrap.

    Raises:
        LaunchError: The sandbox does not work on this machine.
        DuelhallError: One of the `private` paths lies where programs may read.
    """

    is_sandboxed = True

    def __init__(
        self, limits: Limits, private: Iterable[Path] = (), mechanism: Mechanism | None = None
    ) -> None:
        super().__init__()
        self.mechanism = mechanism or _best_mechanism()
        self._limits = limits
        self._runtimes = find_runtimes()
        for path in (*private, Path.home(), Path(tempfile.gettempdir())):
            self._require_hidden(path)
        self._lock = threading.Lock()
        self._start_server()
        try:
            self._test()
        except BaseException:
            self.close()
            raise

    def _start(self, launch: Launch) -> Process:
        try:
            scratch = Path(tempfile.mkdtemp(prefix="duelhall-bot-")).resolve()
            try:
                return self._request_monitor(self._policy(launch, scratch), launch.is_build)
            except BaseException:
                remove_scratch(scratch)
                raise
        except (OSError, EOFError) as error:
            cause = str(error) or "the sandbox has stopped"
            raise LaunchError(f"cannot start a program in the sandbox: {cause}") from None

    def close(self) -> None:
        super().close()
        with self._lock:
            self._requests.close()
            self._server.wait()

    def _require_hidden(self, path: Path) -> None:
        for readable in self._runtimes.readable:
            if path.resolve().is_relative_to(readable):
                raise DuelhallError(
                    f"bots could read {path}, because their languages need {readable}; "
                    "move it out of there"
                )

    def _start_server(self) -> None:
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", "duelhall_ops.sandbox.fork_server"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def _test(self) -> None:
        """Show that a program runs, and that it cannot read a file beside its folder."""
        if not Path(f"/proc/self/task/{os.getpid()}/children").exists():
            raise LaunchError("this kernel does not list a process's children in /proc")
        with tempfile.TemporaryDirectory() as parent:
            (folder := Path(parent, "bot")).mkdir()
            Path(parent, "outside").write_text("outside\n")
            command = "read line < ../outside && exit 3; exit 0"
            finished = run_build(self, command, folder, _SELF_TEST_TIMEOUT_S)
        if finished.exit_code == 3:
            raise LaunchError(f"{self.mechanism} let a program read a file outside its folder")
        if finished.failure:
            raise LaunchError(" ".join(finished.output.split()) or finished.failure)

    def _policy(self, launch: Launch, scratch: Path) -> Policy:
        folder, command = launch.folder.resolve(), launch.command
        self._require_hidden(folder)  # Otherwise every bot could read this one.
        limits = BUILD_LIMITS if launch.is_build else self._limits
        variables = prepare_scratch(scratch, launch, limits)
        return Policy(
            mechanism=self.mechanism,
            command=["/bin/sh", "-c", command] if isinstance(command, str) else command,
            env={**self._runtimes.env, **variables, "HOME": str(scratch)},
            folder=folder,
            scratch=scratch,
            readable=[*self._runtimes.readable, folder],
            writable=[scratch, folder] if launch.is_build else [scratch],
            limits=limits,
            cores=_some_cores() if launch.core is None else [launch.core],
        )

    def _request_monitor(self, policy: Policy, is_build: bool) -> Process:
        monitor, theirs = Pipe()
        with Streams.create(merged=is_build) as (streams, descriptors):
            with theirs, self._lock:
                if self._requests.fileno() >= 0 and self._server.poll() is not None:
                    self._requests.close()
                    self._start_server()
                socket.send_fds(self._requests, [b"\0"], [theirs.fileno(), *descriptors])
            monitor.send(policy)
            if not isinstance(started := monitor.recv(), Started):
                raise OSError(started)
        return _SandboxedProcess(streams, started, monitor, policy.scratch)


class _SandboxedProcess(Process):
    def __init__(
        self, streams: Streams, started: Started, monitor: Connection, scratch: Path
    ) -> None:
        super().__init__(streams, started.monitor_pid, started.group)
        self._monitor = monitor
        self._scratch = scratch
        self._exit: Exit | None = None

    def _poll(self) -> Exit | None:
        if not self._exit and self._monitor.poll():
            message = "it was stopped from outside"
            with suppress(EOFError, OSError):
                message = self._monitor.recv()
            if not isinstance(message, Exit):
                raise LaunchError(f"a program's sandbox has failed: {message}")
            self._exit = message
        return self._exit

    def _clean_up(self) -> None:
        # The monitor closes its end once every process and file of the program is gone.
        with self._monitor, suppress(EOFError, OSError):
            self._monitor.send(None)
            while True:
                self._monitor.recv()
        remove_scratch(self._scratch)  # In case the monitor itself was killed.


def _some_cores() -> list[int]:
    cores = list(os.sched_getaffinity(0))
    return random.SystemRandom().sample(cores, min(len(cores), _MAX_CORES))


def _best_mechanism() -> Mechanism:
    with suppress(OSError):  # An old container runtime forbids even the question.
        if landlockpy.supported():
            return "landlock"
    if shutil.which("bwrap"):
        return "bubblewrap"
    raise LaunchError("this kernel has no Landlock, and bubblewrap is not installed")
