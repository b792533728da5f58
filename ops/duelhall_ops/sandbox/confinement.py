"""Turns a newly forked process into a sandboxed program."""

import sys

assert sys.platform == "linux"

import ctypes
import os
import resource
import shutil
import signal
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn, TypeAlias

from landlockpy import AccessFS, Ruleset, Scope
from seccompy import Filter

from duelhall.launcher import MIB, Limits

Mechanism: TypeAlias = Literal["landlock", "bubblewrap"]
"""What keeps a program away from other files. seccomp does the rest, with either."""

_MAX_OPEN_FILES = 256
_STACK_BYTES = 8 * MIB
_MAX_STACK_BYTES = 256 * MIB

# The monitor enforces the limit on processes. This one holds a fork bomb back until it has looked.
_SPARE_TASKS = 1024

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
_WRITE = (
    AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.MAKE_SYM
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
_READABLE_SYSTEM_FILES = ("/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo")

_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION = 0x20080522

libc = ctypes.CDLL(None, use_errno=True)


@dataclass(frozen=True)
class Policy:
    """A program, and all that it may reach."""

    mechanism: Mechanism
    command: Sequence[str]
    env: dict[str, str]
    folder: Path
    scratch: Path
    readable: list[Path]
    writable: list[Path]
    limits: Limits
    cores: list[int]


@dataclass(frozen=True)
class Filters:
    monitored: Filter
    allowed: Filter


def become_program(policy: Policy, filters: Filters, monitor: socket.socket) -> NoReturn:
    """Confine this process, send the monitor its seccomp listener, and run the command."""
    os.setpgid(0, 0)
    os.chdir(policy.folder)
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    os.sched_setaffinity(0, policy.cores)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    _set_limits(policy.limits)
    listener = filters.monitored.load()
    assert listener
    socket.send_fds(monitor, [b"\0"], [listener.fileno()])
    listener.close()
    if policy.mechanism == "bubblewrap":
        command = _bubblewrap_command(policy, filters.allowed)
    else:
        command = list(policy.command)
        _restrict_files(policy)
        _drop_capabilities()
        check(libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))
        filters.allowed.load()
    os.execve(command[0], command, policy.env)


def check(result: int) -> None:
    """Raise the error of a call into libc that has failed."""
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _set_limits(limits: Limits) -> None:
    tasks_on_machine = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    for name, soft, hard in (
        # Not the address space, of which the JVM, Node and Go reserve far more than they use.
        (resource.RLIMIT_DATA, limits.memory_mb * MIB, None),
        (resource.RLIMIT_STACK, _STACK_BYTES, _MAX_STACK_BYTES),
        (resource.RLIMIT_FSIZE, limits.disk_mb * MIB, None),
        (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES, None),
        (resource.RLIMIT_NPROC, tasks_on_machine + _SPARE_TASKS, None),
        (resource.RLIMIT_CORE, 0, None),
    ):
        ceiling = resource.getrlimit(name)[1]
        ceiling = sys.maxsize if ceiling == resource.RLIM_INFINITY else ceiling
        resource.setrlimit(name, (min(soft, ceiling), min(hard or soft, ceiling)))


def _restrict_files(policy: Policy) -> None:
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in (*policy.readable, *map(Path, _READABLE_SYSTEM_FILES)):
            with suppress(FileNotFoundError):
                rules.allow_path(path, _READ if path.is_dir() else _READ & ~AccessFS.READ_DIR)
        for path in policy.writable:
            rules.allow_path(path, _READ | _WRITE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        rules.restrict()


def _drop_capabilities() -> None:
    """Give up root's powers, if we have any. With `no_new_privs`, no `exec` brings them back."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    check(libc.capset(header, (ctypes.c_uint32 * 6)()))


def _bubblewrap_command(policy: Policy, allowed: Filter) -> list[str]:
    program, writer = os.pipe()
    os.write(writer, allowed.program)  # It is a few kilobytes, so it fits.
    os.close(writer)
    os.set_inheritable(program, True)
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
    command += ["--cap-drop", "ALL", "--seccomp", str(program), "--proc", "/proc", "--dev", "/dev"]
    for path in map(str, policy.readable):
        command += ["--ro-bind-try", path, path]
    for path in map(str, policy.writable):
        command += ["--bind", path, path]
    for path in ("/proc", "/dev", "/"):
        command += ["--remount-ro", path]
    return [*command, "--chdir", str(policy.folder), "--", *policy.command]
