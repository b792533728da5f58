"""The child's half of `duelhall.supervisor`: sets the process up, and runs its function."""

import base64
import contextlib
import faulthandler
import multiprocessing
import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

# The usual 8 MB would count against a limit on the child's address space.
_THREAD_STACK_BYTES = 256 * 1024


class Parent(Protocol):
    """A child's connection to its parent."""

    def send(self, message: Any, /) -> None:
        """Send an object, which must pickle."""

    def recv(self) -> Any:
        """Wait for the next object, and return it."""


class Task(NamedTuple):
    """What a child is to run, and how it is to stop."""

    function: Callable[..., object]
    args: tuple[object, ...]
    grace_s: float
    ignore_sigterm: bool = False
    own_group: bool = True

    def run(self, parent: Parent, wait_for_lifeline: Callable[[], object]) -> None:
        """Call the function, and end the process early if the lifeline closes."""
        self._set_up_signals()
        faulthandler.enable(file=2)  # A crash in C then prints the Python stack.
        usual_size = threading.stack_size(_THREAD_STACK_BYTES)
        threading.Thread(target=self._end_after, args=(wait_for_lifeline,), daemon=True).start()
        threading.stack_size(usual_size)
        with contextlib.suppress(EOFError, BrokenPipeError, ConnectionResetError):
            self.function(parent, *self.args)  # Those errors mean that the parent has gone.

    def _set_up_signals(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if self.ignore_sigterm:
            # Not SIG_IGN, which the processes that this one starts would inherit.
            signal.signal(signal.SIGTERM, lambda *_: None)
        if sys.platform != "win32":
            if self.ignore_sigterm:
                os.register_at_fork(
                    after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL)
                )
            if self.own_group and os.getpgrp() != os.getpid():
                os.setpgid(0, 0)
            signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # It may still write to the terminal.
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def _end_after(self, wait_for_lifeline: Callable[[], object]) -> None:
        with contextlib.suppress(EOFError, OSError):
            wait_for_lifeline()
        if self.grace_s:
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGTERM)  # Windows's `os.kill` would run no handler.
            else:
                os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(self.grace_s)
        for child in multiprocessing.active_children():
            child.kill()
        if sys.platform != "win32" and self.own_group:  # Otherwise the group is the parent's.
            os.killpg(0, signal.SIGKILL)
        os._exit(1)


def encode(message: object) -> bytes:
    """Pickle a message into one line."""
    return base64.b64encode(pickle.dumps(message))


def decode(line: bytes) -> Any:
    return pickle.loads(base64.b64decode(line))


class _StandardStreams:
    """An isolated child's connection to its parent, over standard input and output."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        # Keep the function's own input and output away from these two pipes.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._lines = queue.SimpleQueue[bytes]()
        self._lines.put(self._input.readline())

    def send(self, message: Any, /) -> None:
        self._output.write(encode(message) + b"\n")
        self._output.flush()

    def recv(self) -> Any:
        return decode(self._lines.get())

    def read_until_closed(self) -> None:
        """Queue the parent's messages, so that its end is noticed while the function is busy."""
        for line in self._input:
            self._lines.put(line)


if __name__ == "__main__":
    streams = _StandardStreams()
    with contextlib.suppress(EOFError):
        streams.recv().run(streams, streams.read_until_closed)
