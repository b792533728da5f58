"""The process that starts one sandboxed program, holds it to its limits, and ends all of it.

Its host sends it a `Policy`. It answers with `Started` or an error's text, and later with an
`Exit`. When the host sends anything more, or is gone, it kills the program and removes the scratch
folder.
"""

import sys

assert sys.platform == "linux"

import ctypes
import errno
import os
import select
import signal
import socket
import stat
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from seccompy import syscall_name
from seccompy.notify import Listener, Notification, RespFlag, pidfd_open

from duelhall.launcher import Exit, remove_scratch
from duelhall.process_tree import read_proc
from duelhall_ops.sandbox.confinement import Filters, Policy, become_program, check, libc
from duelhall_ops.sandbox.syscalls import SIGNAL_CALLS
from duelhall_ops.sandbox.usage import UsageCheck

_CHECK_INTERVAL_S = 0.025
_PR_SET_CHILD_SUBREAPER = 36


class Started(NamedTuple):
    monitor_pid: int
    group: int
    """The process group that holds the whole program."""


def monitor_program(host: Connection, streams: Sequence[int], filters: Filters) -> None:
    """Run one program on these standard streams, from its start to the removal of its files."""
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # The program's orphans become our children, so they are still counted and reaped.
    check(libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
    policy: Policy = host.recv()
    monitor = None
    try:
        monitor = _Monitor(policy)
        monitor.start(streams, filters)
        host.send(Started(os.getpid(), monitor.group))
        if end := monitor.watch(host):
            monitor.kill()
            host.send(end)
            host.poll(None)  # Until we reap it, the group's number is safe for the host to signal.
    except OSError as error:
        host.send(str(error))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if monitor:
            monitor.kill()
        with suppress(ChildProcessError):
            while True:
                os.wait()
        remove_scratch(policy.scratch)


class _Monitor:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        own_processes = 2 if policy.mechanism == "bubblewrap" else 0
        self._usage = UsageCheck(policy.limits, policy.writable, own_processes)
        self.group = 0

    def start(self, streams: Sequence[int], filters: Filters) -> None:
        """Start the program. Raise `OSError` if it cannot be confined."""
        ours, theirs = socket.socketpair()
        self.group = os.fork()
        if not self.group:
            try:
                for number, stream in enumerate(streams):
                    os.dup2(stream, number)
                become_program(self._policy, filters, theirs)
            except Exception as error:
                os.write(theirs.fileno(), f"\0{error}".encode(errors="replace"))
            finally:
                os._exit(1)
        theirs.close()
        for stream in streams:
            os.close(stream)
        _, listeners, _, _ = socket.recv_fds(ours, 1, 1)
        # The socket closes with nothing more in it when the `exec` succeeds.
        if (problem := ours.recv(4096)) or not listeners:
            raise OSError(problem.decode().lstrip("\0") or "it was killed as it started")
        self._listener = Listener(listeners[0])

    def watch(self, host: Connection) -> Exit | None:
        """Return when the program ends or breaks a limit, or with None when the host wants."""
        # Some builds of Python, such as conda-forge's, lack `os.pidfd_open`.
        exited, poller = pidfd_open(self.group), select.poll()
        for source in (host.fileno(), exited, self._listener.fileno()):
            poller.register(source, select.POLLIN)
        check_at = monotonic() + _CHECK_INTERVAL_S
        while True:
            ready = dict(poller.poll(max(0, check_at - monotonic()) * 1000))
            if host.fileno() in ready:
                return None
            if exited in ready:
                end = os.waitid(os.P_PID, self.group, os.WEXITED | os.WNOWAIT)
                assert end
                return Exit(end.si_status if end.si_code == os.CLD_EXITED else -end.si_status)
            if ready.get(self._listener.fileno(), 0) & select.POLLIN:
                with suppress(OSError):  # A signal has interrupted the call.
                    self._answer(self._listener.recv())
            if monotonic() >= check_at:
                self._reap_orphans()
                if broken := self._usage.broken_limit():
                    return Exit(-signal.SIGKILL, broken)
                check_at = monotonic() + _CHECK_INTERVAL_S

    def kill(self) -> None:
        if self.group:
            for kill in (os.kill, os.killpg):  # It may not have made its group yet.
                with suppress(ProcessLookupError):
                    kill(self.group, signal.SIGKILL)

    def _answer(self, call: Notification) -> None:
        if syscall_name(call.nr) not in SIGNAL_CALLS:
            # Landlock does not guard a file's mode, and a path in the program's memory can change
            # after we have read it. A linker only wants its output to run, so all files here may.
            for folder in self._policy.writable:
                with suppress(OSError, RecursionError):
                    _make_executable(folder)
            self._listener.respond(call.id)
        elif self._is_own(ctypes.c_int(call.args[0]).value):
            self._listener.respond(call.id, flags=RespFlag.CONTINUE)
        else:
            self._listener.respond(call.id, error=errno.ESRCH)

    def _is_own(self, target: int) -> bool:
        """Return whether a signal to this process, thread or group stays within the program."""
        if self._policy.mechanism == "bubblewrap":
            return True  # Its namespace has no other process.
        with suppress(ProcessLookupError):
            return target in (0, -self.group) or (target > 0 and os.getpgid(target) == self.group)
        return False

    def _reap_orphans(self) -> None:
        for pid in map(int, read_proc(f"self/task/{os.getpid()}/children").split()):
            if pid != self.group:
                os.waitpid(pid, os.WNOHANG)


def _make_executable(folder: Path) -> None:
    for _, _, names, parent in os.fwalk(folder):
        for name in names:
            with suppress(OSError):
                if not os.stat(name, dir_fd=parent, follow_symlinks=False).st_mode & stat.S_IXUSR:
                    file = os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=parent)
                    os.fchmod(file, 0o700)
                    os.close(file)
