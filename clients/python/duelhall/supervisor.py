"""Starts child processes, exchanges messages with them, and makes sure that they end.

There are three ways to start a child. Each returns a `Child`, which is used in the same way.

- `start_function` runs a Python function through `multiprocessing`. The child imports the parent's
  main script and has its `sys.path`. Arguments may include sockets and shared memory.
- `start_isolated` runs a Python function in an interpreter that takes nothing from the parent's.
  A daemonic process may use it, which `multiprocessing` forbids.
- `start_command` runs any program. A message is a line on its standard input or output.

A function is called as `function(parent, *args)`, and exchanges pickled objects through
`parent.send` and `parent.recv`. The child's half of all this is in `duelhall.supervised`.

**Ctrl-C** reaches only the parent, which decides in what order things stop. By default each child
leads a process group of its own, so killing it also kills whatever it has started. Windows has no
such groups, and only the child itself is killed there.

**The lifeline** is a pipe that the parent holds open. It closes when the parent calls `stop`, or
ends in any way, `kill -9` included. A function's process then gets SIGTERM, has `grace_s` seconds
to clean up, and is killed. A command's lifeline is its standard input, and it is up to the program
to exit when that closes.

**Death** is noticed by `send` and `receive`, which raise `ChildDiedError`. `keep_running` starts a
child again whenever it ends.

**From asyncio**, make any blocking call through `Child.in_thread`.
"""

import asyncio
import atexit
import contextlib
import functools
import math
import multiprocessing
import multiprocessing.connection
import os
import signal
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any, NoReturn, Self, TypeVar

from duelhall import supervised
from duelhall.supervised import Parent as Parent
from duelhall_protocol import DuelhallError

T = TypeVar("T")

_SPAWN = multiprocessing.get_context("spawn")

# A process that the child has forked can hold its pipes open, so the child itself is polled.
_POLL_INTERVAL_S = 0.05

# A child that has closed its pipe gets this long to exit with a code of its own.
_EXIT_TIMEOUT_S = 1.0

_environment_lock = threading.Lock()


class ChildDiedError(DuelhallError):
    """The child has ended. A negative `exit_code` is the signal that killed it."""

    def __init__(self, exit_code: int) -> None:
        super().__init__(exit_code)
        self.exit_code = exit_code

    def __str__(self) -> str:
        return f"process died (exit code {self.exit_code})"


class Child(ABC):
    """A child process. As a context manager, it is stopped when the block ends.

    One thread at a time may send, and one may receive. Any thread may stop or kill the child.
    """

    def __init__(self, pid: int, pipe: Any, lifeline: Any, grace_s: float) -> None:
        self.pid = pid
        self._pipe = pipe
        self._lifeline = lifeline
        self._grace_s = grace_s
        self._exit_code: int | None = None
        self._lock = threading.RLock()
        self._threads = ThreadPoolExecutor(thread_name_prefix="child")
        atexit.register(self.kill)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def send(self, message: Any) -> None:
        """Send a message. If the pipe is full, block until the child reads from it or is killed.

        Raises:
            ChildDiedError: The child has ended.
        """
        try:
            self._write(message)
        except OSError:
            raise self._died() from None

    def receive(self, timeout_s: float | None = None) -> Any:
        """Return the next message. Those sent before the child's death are still delivered.

        Raises:
            TimeoutError: No message came within `timeout_s`. The child keeps running.
            ChildDiedError: The child has ended, and no message is left.
        """
        deadline = _deadline(timeout_s)
        with contextlib.suppress(EOFError, ConnectionError):
            while not self._pipe.poll(_time_to_next_poll(deadline)):
                if not self.is_alive() and not self._pipe.poll(_EXIT_TIMEOUT_S):
                    raise self._died()
                if time.monotonic() >= deadline and self._exit_code is None:
                    raise TimeoutError
            with contextlib.suppress(OSError):  # It died in the middle of a message.
                return self._read()
        raise self._died()

    def is_alive(self) -> bool:
        """Return whether the child runs. If it has ended, kill whatever it has left behind."""
        with self._lock:
            if self._exit_code is None and self._has_exited():
                self.kill()
            return self._exit_code is None

    def wait(self, timeout_s: float | None = None) -> int | None:
        """Wait for the child to end. Return its exit code, or None after `timeout_s`."""
        deadline = _deadline(timeout_s)
        while self.is_alive() and time.monotonic() < deadline:
            time.sleep(_time_to_next_poll(deadline))
        return self._exit_code

    def stop(self) -> int:
        """Ask the child to end, kill it after its `grace_s`, and return its exit code."""
        try:
            if self._grace_s:
                self._ask_to_stop()
                self.wait(self._grace_s)
        finally:
            exit_code = self.kill()
        return exit_code

    def kill(self) -> int:
        """Kill the child and all that it has started, and return its exit code. Safe to repeat."""
        with self._lock:
            if self._exit_code is None:
                self._signal_group("SIGKILL")
                self._exit_code = self._kill_and_reap()
                self._close_lifeline()
                atexit.unregister(self.kill)
            return self._exit_code

    def pause(self) -> None:
        """Suspend the child and all that it has started. On Windows this does nothing."""
        self._signal_group("SIGSTOP")

    def resume(self) -> None:
        """Let a paused child continue."""
        self._signal_group("SIGCONT")

    def in_thread(self, function: Callable[..., T], *args: object) -> asyncio.Future[T]:
        """Make a blocking call from asyncio, as in `await child.in_thread(child.receive, 5)`.

        Each child has its own threads, so a slow one never holds up another. Cancelling the future
        does not interrupt the call; killing the child does.
        """
        return asyncio.get_running_loop().run_in_executor(self._threads, function, *args)

    def _died(self) -> ChildDiedError:
        self.wait(_EXIT_TIMEOUT_S)
        return ChildDiedError(self.kill())

    def _signal_group(self, name: str) -> None:
        # Once the child is reaped, its number may be another process's.
        if sys.platform != "win32" and self._exit_code is None:
            with contextlib.suppress(OSError):  # It may not have made its group yet.
                os.killpg(self.pid, signal.Signals[name])

    def _close_lifeline(self) -> None:
        with contextlib.suppress(OSError):
            self._lifeline.close()

    def _ask_to_stop(self) -> None:
        with self._lock:
            self._close_lifeline()

    def _read(self) -> Any:
        return self._pipe.recv()

    @abstractmethod
    def _write(self, message: Any) -> None: ...

    @abstractmethod
    def _has_exited(self) -> bool: ...

    @abstractmethod
    def _kill_and_reap(self) -> int: ...


def start_function(
    function: Callable[..., object],
    *args: object,
    extra_env: Mapping[str, str] | None = None,
    grace_s: float = 0,
    ignore_sigterm: bool = False,
    own_group: bool = True,
) -> Child:
    """Run `function(parent, *args)` in a new process, started by `multiprocessing`.

    Args:
        function: A function that the child can import.
        *args: Its arguments, which must pickle.
        extra_env: Environment variables to set for the child, besides the parent's.
        grace_s: How long the child may take to clean up after SIGTERM. With 0 it is killed at once.
        ignore_sigterm: Whether the child survives a SIGTERM from outside. A service manager sends
            one to every process of a service, while the parent may still need the child.
        own_group: If false, the child stays in the parent's process group, so it shares the
            terminal and its signals, but what it starts is not killed with it.
    """
    _start_resource_tracker()
    with _environment(extra_env or {}), _stop_signals_blocked():
        return _FunctionChild(supervised.Task(function, args, grace_s, ignore_sigterm, own_group))


def start_isolated(
    function: Callable[..., object],
    *args: object,
    extra_env: Mapping[str, str] | None = None,
    grace_s: float = 0,
    cwd: Path | None = None,
) -> Child:
    """Run `function(parent, *args)` in a fresh interpreter, with `cwd` as its working directory.

    The function must be in an installed module. What it prints goes to standard error. The other
    arguments are those of `start_function`.
    """
    command = [sys.executable, "-P", "-m", supervised.__name__]
    child = _IsolatedChild(command, grace_s, env={**os.environ, **(extra_env or {})}, cwd=cwd)
    # Not on the command line, which any user can read: an argument may hold a password.
    child.send(supervised.Task(function, args, grace_s))
    return child


def start_command(
    command: Sequence[str],
    *,
    env: Mapping[str, str] | None = None,
    grace_s: float = 0,
    stderr: IO[bytes] | None = None,
) -> Child:
    """Run a program. Each message is a line, as bytes without the line ending.

    Args:
        command: The program and its arguments.
        env: The child's whole environment. By default it has the parent's.
        grace_s: How long `stop` waits after it has sent SIGTERM and closed standard input.
        stderr: A file for the child's standard error. By default it has the parent's.
    """
    return _CommandChild(command, grace_s, env=env, stderr=stderr)


def wait_for_any(children: Iterable[Child], timeout_s: float) -> list[Child]:
    """Wait until some children have a message or have closed their pipe, and return those."""
    by_pipe = {child._pipe: child for child in children}
    return [by_pipe[pipe] for pipe in multiprocessing.connection.wait(list(by_pipe), timeout_s)]


async def keep_running(
    start: Callable[[], Child],
    watch: Callable[[Child], Awaitable[None]],
    *,
    first_delay_s: float = 0.5,
    max_delay_s: float = 8.0,
) -> NoReturn:
    """Keep one child running until this is cancelled, and then stop it.

    `watch` is awaited with each new child. When it returns, that child is stopped and another is
    started after a delay. The delay doubles each time, and starts over once a child has lived for
    `max_delay_s`. An exception from `watch` stops the child and is raised.
    """
    delay_s = first_delay_s
    while True:
        child, started = start(), time.monotonic()
        try:
            await watch(child)
        finally:
            stopping = child.in_thread(child.stop)
            try:
                await asyncio.shield(stopping)
            finally:
                await stopping  # Even if this is cancelled meanwhile.
        if time.monotonic() - started >= max_delay_s:
            delay_s = first_delay_s
        await asyncio.sleep(delay_s)
        delay_s = min(2 * delay_s, max_delay_s)


def usable_cores() -> int:
    """Return the number of cores that this process and its children may run on."""
    return len(core_numbers())


def core_numbers() -> list[int]:
    """Return the numbers of those cores."""
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(min(os.cpu_count() or 1, 60)))  # Windows waits on at most 63 pipes at once.


class _FunctionChild(Child):
    def __init__(self, task: supervised.Task) -> None:
        pipe, their_pipe = _SPAWN.Pipe()
        their_lifeline, lifeline = _SPAWN.Pipe(duplex=False)
        self._process = _SPAWN.Process(target=task.run, args=(their_pipe, their_lifeline.recv))
        with their_pipe, their_lifeline:
            self._process.start()
        assert self._process.pid
        super().__init__(self._process.pid, pipe, lifeline, task.grace_s)

    def _write(self, message: Any) -> None:
        self._pipe.send(message)

    def _has_exited(self) -> bool:
        return not self._process.is_alive()

    def _kill_and_reap(self) -> int:
        self._process.kill()
        # Starting another process reaps the dead too, and that thread may be about to set the code.
        while (exit_code := self._process.exitcode) is None:
            self._process.join()
        return exit_code


class _CommandChild(Child):
    _is_sent_sigterm = True

    def __init__(self, command: Sequence[str], grace_s: float, **options: Any) -> None:
        process = self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            **options,
        )
        # Windows cannot wait for a program's output with a timeout, but it can for such a pipe.
        pipe, lines = _SPAWN.Pipe(duplex=False)
        threading.Thread(target=_forward_lines, args=(process.stdout, lines), daemon=True).start()
        super().__init__(process.pid, pipe, process.stdin, grace_s)

    def _read(self) -> Any:
        return self._pipe.recv_bytes()

    def _write(self, message: Any) -> None:
        try:
            self._lifeline.write(message + b"\n")
            self._lifeline.flush()
        except ValueError:  # `stop` or `kill` has closed it.
            raise BrokenPipeError from None

    def _ask_to_stop(self) -> None:
        if self._is_sent_sigterm:
            self._signal_group("SIGTERM")
        # Closing waits for any `send` that is blocked, which must not delay the kill.
        threading.Thread(target=self._close_lifeline, daemon=True).start()

    def _has_exited(self) -> bool:
        return self._process.poll() is not None

    def _kill_and_reap(self) -> int:
        self._process.kill()
        return self._process.wait()


class _IsolatedChild(_CommandChild):
    _is_sent_sigterm = False  # It sends itself SIGTERM when the lifeline closes.

    def _read(self) -> Any:
        return supervised.decode(super()._read())

    def _write(self, message: Any) -> None:
        super()._write(supervised.encode(message))


def _forward_lines(stream: IO[bytes], pipe: Any) -> None:
    with stream, pipe, contextlib.suppress(OSError):
        for line in stream:
            if line.endswith(b"\n"):  # Otherwise the child died while writing it.
                pipe.send_bytes(line.rstrip(b"\r\n"))


def _deadline(timeout_s: float | None) -> float:
    return math.inf if timeout_s is None else time.monotonic() + timeout_s


def _time_to_next_poll(deadline: float) -> float:
    return max(0, min(_POLL_INTERVAL_S, deadline - time.monotonic()))


@functools.cache
def _start_resource_tracker() -> None:
    """Have `multiprocessing` start its helper process, which it does for the first lock.

    Doing so unblocks the stop signals, so it must not be left to the start of the first child.
    """
    with contextlib.suppress(OSError, ImportError):  # Some systems have no semaphores.
        _SPAWN.Lock()


@contextlib.contextmanager
def _environment(extra: Mapping[str, str]) -> Iterator[None]:
    """Set variables for the block, as `multiprocessing` has no other way to give them."""
    with _environment_lock:
        earlier = {name: os.environ[name] for name in extra if name in os.environ}
        os.environ.update(extra)
        try:
            yield
        finally:
            for name in extra.keys() - earlier.keys():
                del os.environ[name]
            os.environ.update(earlier)


@contextlib.contextmanager
def _stop_signals_blocked() -> Iterator[None]:
    """Block SIGINT and SIGTERM. A child started meanwhile unblocks them once it is ready."""
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, supervised.STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)
