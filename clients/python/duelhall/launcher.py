"""Starts a bot's program or its build. `TrustedLauncher` does so without a sandbox.

The sandbox, in `duelhall_ops.sandbox`, is the other `Launcher`.
"""

import os
import shlex
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self
from weakref import WeakSet

from duelhall.charged_time import ChargedTime
from duelhall.folders import remove_tree
from duelhall.streams import CappedLog, Streams
from duelhall_protocol import DuelhallError

MIB = 2**20


class LaunchError(DuelhallError):
    """A program could not be started or kept running, through no fault of its own."""


@dataclass(frozen=True)
class Limits:
    """What a program may use, all its processes together. Only a sandbox enforces all of these."""

    memory_mb: int = 1024
    processes: int = 8
    threads: int = 128
    disk_mb: int = 32


BUILD_LIMITS = Limits(memory_mb=2048, processes=32, threads=256, disk_mb=512)


@dataclass(frozen=True)
class Launch:
    """What to start. A `command` that is a string is run by the shell."""

    command: str | Sequence[str]
    folder: Path
    """The working directory."""
    is_build: bool = False
    """Whether it may write in `folder`, and has the limits of a build."""
    rules: bytes | None = None
    """The content of the file that `DUELHALL_RULES` names."""
    core: int | None = None
    """On Linux, the one core that it runs on."""


class Exit(NamedTuple):
    """How a process ended. A negative `code` is the signal that killed it."""

    code: int
    broken_limit: str | None = None
    """Why it was stopped, such as "it used more than 1024 MB of memory"."""

    def __str__(self) -> str:
        if self.broken_limit:
            return self.broken_limit
        # A shell reports the signal that killed its command as 128 plus its number.
        number = -self.code if self.code < 0 else self.code - 128
        name = signal.strsignal(number) if number in signal.valid_signals() else None
        return f"its process died (exit code {self.code}{f', {name}' if name else ''})"


class Process(ABC):
    """A running program, with all that it starts. Any thread may kill it."""

    def __init__(self, streams: Streams, root_pid: int, group: int) -> None:
        self.streams = streams
        self.root_pid = root_pid
        """The process whose descendants are the program's."""
        self._group = group
        self._lock = threading.RLock()
        self._is_killed = False

    def pause(self) -> None:
        """Freeze the program. On Windows this does nothing."""
        self._signal_group("SIGSTOP")

    def resume(self) -> None:
        self._signal_group("SIGCONT")

    def kill(self) -> None:
        """End the program and remove its scratch folder. Safe to repeat."""
        with self._lock:
            if not self._is_killed:
                self._signal_group("SIGKILL")
                self._is_killed = True
                self._clean_up()

    def poll(self) -> Exit | None:
        """Return how the program has ended, or None if it runs.

        Raises:
            LaunchError: It was killed by us, or its sandbox has failed.
        """
        with self._lock:
            if self._is_killed:
                raise LaunchError("the program was stopped")
            return self._poll()

    def _signal_group(self, name: str) -> None:
        with self._lock, suppress(ProcessLookupError, PermissionError):
            # Once it is cleaned up, the group's number may be another's.
            if sys.platform != "win32" and not self._is_killed:
                os.killpg(self._group, signal.Signals[name])

    @abstractmethod
    def _poll(self) -> Exit | None: ...

    @abstractmethod
    def _clean_up(self) -> None: ...


class Launcher(ABC):
    """Starts programs, from any thread. As a context manager, it is closed when the block ends."""

    is_sandboxed: bool

    def __init__(self) -> None:
        self._processes = WeakSet[Process]()
        self._processes_lock = threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, launch: Launch) -> Process:
        """Start a program. Raise `LaunchError` if this machine cannot."""
        process = self._start(launch)
        with self._processes_lock:
            self._processes.add(process)
        if self._is_closed:
            process.kill()
        return process

    def close(self) -> None:
        """Kill every program, and any that is started later."""
        self._is_closed = True
        with self._processes_lock:
            processes = list(self._processes)
        for process in processes:
            process.kill()

    @abstractmethod
    def _start(self, launch: Launch) -> Process: ...


class Finished(NamedTuple):
    """What a build printed, and why it failed if it did."""

    output: str
    failure: str | None
    exit_code: int | None


def run_build(launcher: Launcher, command: str, folder: Path, timeout_s: float) -> Finished:
    """Run a build command in `folder`. Time that it waits for a busy machine does not count."""
    process, output = launcher.start(Launch(command, folder, is_build=True)), CappedLog()
    streams, time = process.streams, ChargedTime(process.root_pid)
    streams.on_log = output.add
    try:
        streams.close_input()
        while not (end := process.poll()) and time.update() < timeout_s:
            streams.exchange(time.until_next_sample_s())
    finally:
        process.kill()
        streams.close()
    if not end:
        return Finished(output.text(), f"it took more than {timeout_s:g} seconds", None)
    failure = end.broken_limit or (f"it ended with exit code {end.code}" if end.code else None)
    return Finished(output.text(), failure, end.code)


def prepare_scratch(scratch: Path, launch: Launch, limits: Limits | None) -> dict[str, str]:
    """Put the rules in a program's scratch folder, and return the variables that it is given."""
    variables = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    variables |= {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"}
    if launch.is_build:  # Nothing is downloaded.
        variables |= {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOWORK": "off"}
        variables["CARGO_NET_OFFLINE"] = "true"
    if launch.rules:
        (scratch / "rules.json").write_bytes(launch.rules)
        variables["DUELHALL_RULES"] = str(scratch / "rules.json")
    if limits:
        # A runtime sizes its heap and its pools by the whole machine, unless it is told otherwise.
        heap_mb = limits.memory_mb * 6 // 10
        variables |= {
            "JAVA_TOOL_OPTIONS": f"-Xms16m -Xmx{heap_mb}m -XX:ActiveProcessorCount=1 "
            f"-XX:-UsePerfData -Dfile.encoding=UTF-8 '-Djava.io.tmpdir={scratch}'",
            "NODE_OPTIONS": f"--max-old-space-size={heap_mb}",
            "GOMEMLIMIT": f"{heap_mb}MiB",
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
            "MALLOC_ARENA_MAX": "1",
        }
    return variables


def remove_scratch(scratch: Path) -> None:
    with suppress(OSError):
        remove_tree(scratch)


class TrustedLauncher(Launcher):
    """Runs a program with all the user's rights. On Linux, `limits` cap each process's memory."""

    is_sandboxed = False

    def __init__(self, limits: Limits | None = None) -> None:
        super().__init__()
        self._limits = limits

    def _start(self, launch: Launch) -> Process:
        try:
            return _TrustedProcess(launch, None if launch.is_build else self._limits)
        except OSError as error:
            raise LaunchError(f"cannot start a program: {error}") from None


# This leads the program's process group, and kills it when we end, even by `kill -9`.
_LIFELINE_SCRIPT = """trap '' HUP; read _; rm -rf "$0"; kill -9 0"""


class _TrustedProcess(Process):
    def __init__(self, launch: Launch, limits: Limits | None) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="duelhall-bot-"))
        env = {name: text for name, text in os.environ.items() if not name.startswith("DUELHALL_")}
        env |= prepare_scratch(self._scratch, launch, limits)
        env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), env.get("PATH", os.defpath)])
        self._leader: subprocess.Popen[bytes] | None = None
        command, group = launch.command, None
        if sys.platform != "win32":
            lifeline = ["/bin/sh", "-c", _LIFELINE_SCRIPT, str(self._scratch)]
            self._leader = subprocess.Popen(lifeline, stdin=subprocess.PIPE, process_group=0)
            group = self._leader.pid
        if sys.platform == "linux" and limits:
            script = command if isinstance(command, str) else f"exec {shlex.join(command)}"
            # The units are kilobytes, and blocks of 512 bytes.
            memory, file = limits.memory_mb * 1024, limits.disk_mb * 2048
            command = f"ulimit -c 0; ulimit -d {memory}; ulimit -f {file}; {script}"
        with Streams.create(merged=launch.is_build) as (streams, (stdin, stdout, stderr)):
            self._child = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=launch.folder,
                env=env,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                process_group=group,
            )
        if sys.platform == "linux" and launch.core is not None:
            with suppress(OSError):
                os.sched_setaffinity(self._child.pid, {launch.core})
        super().__init__(streams, self._child.pid, group or 0)

    def _poll(self) -> Exit | None:
        code = self._child.poll()
        return None if code is None else Exit(code)

    def _clean_up(self) -> None:
        if self._leader:
            self._leader.communicate()
        else:
            _kill_descendants(self._child.pid)
        self._child.kill()
        self._child.wait()
        remove_scratch(self._scratch)


def _kill_descendants(pid: int) -> None:
    """Kill what a process has started, on Windows, which has no process groups."""
    import psutil

    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            descendant.kill()
