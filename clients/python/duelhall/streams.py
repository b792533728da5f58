"""Our ends of a program's standard streams. Nothing that the program does can block them."""

import os
import select
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import RawIOBase
from typing import Self

_CHUNK_BYTES = 65536

MAX_LOG_BYTES = 64 * 1024

# A program that has closed both its outputs is about to exit.
_EXIT_POLL_S = 0.001


class CappedLog:
    """Keeps the start and the end of a text that may be endless."""

    def __init__(self, max_bytes: int = MAX_LOG_BYTES) -> None:
        self._half = max_bytes // 2 - 100  # This leaves room for the line about the cut.
        self._kept = bytearray()
        self._dropped = 0

    def add(self, data: bytes) -> None:
        self._kept += data
        if (excess := len(self._kept) - 2 * self._half) > 0:
            del self._kept[self._half : self._half + excess]
            self._dropped += excess

    def text(self) -> str:
        cut = f"\n[{self._dropped:,} bytes are left out here]\n" if self._dropped else ""
        data = self._kept[: self._half] + cut.encode() + self._kept[self._half :]
        # The JVM announces the options that the launcher gives it.
        lines = data.decode(errors="replace").replace("\0", "").splitlines(keepends=True)
        return "".join(line for line in lines if not line.startswith("Picked up JAVA_TOOL_OPT"))


class Streams:
    """Queues a program's input, and passes what it prints to `on_output` and `on_log`.

    Data moves only during `write` and `exchange`. One thread at a time may use it.
    """

    def __init__(self, stdin: RawIOBase, stdout: RawIOBase, stderr: RawIOBase, peek: int) -> None:
        self.on_output: Callable[[bytes], object] = len
        self.on_log: Callable[[bytes], object] = len
        self._stdin, self._stdout = stdin, stdout
        self._open_outputs = [stdout, stderr]
        self._peek = peek
        self._unsent = b""
        self._sent_bytes = 0
        self._is_last_input = False

    @classmethod
    @contextmanager
    def create(cls, *, merged: bool) -> Iterator[tuple[Self, tuple[int, int, int]]]:
        """Yield new streams, and the program's three descriptors, which last for the block.

        If `merged`, all that it prints goes to `on_log`, in the order in which it was printed.
        """
        stdin, to_stdin = os.pipe()
        from_stdout, stdout = os.pipe()
        from_stderr, stderr = os.pipe()
        if sys.platform == "linux":
            # Through /proc a program could write to its own input, and so seem not to have read it.
            os.fchmod(stdin, 0o400)
        outputs = _nonblocking(from_stdout, "r"), _nonblocking(from_stderr, "r")
        streams = cls(_nonblocking(to_stdin, "w"), *outputs, peek=os.dup(stdin))
        try:
            yield streams, (stdin, stderr if merged else stdout, stderr)
        except BaseException:
            streams.close()
            raise
        finally:
            for descriptor in (stdin, stdout, stderr):
                os.close(descriptor)

    def write(self, data: bytes) -> None:
        self._unsent += data
        self._send()

    def close_input(self) -> None:
        """Close the program's input, once all that is queued has been sent."""
        self._is_last_input = True
        self._send()

    def has_begun_reading(self) -> bool:
        """Return whether the program has read any of its input. On Windows this is never known."""
        if sys.platform == "win32":
            return False
        import fcntl
        import termios

        unread = fcntl.ioctl(self._peek, termios.FIONREAD, bytes(4))
        return int.from_bytes(unread, sys.byteorder) < self._sent_bytes

    def exchange(self, timeout_s: float) -> bool:
        """Wait until some data can move, and move it. Return whether the program printed any."""
        if not self._open_outputs:
            time.sleep(min(timeout_s, _EXIT_POLL_S))
            return False
        readable = _wait(self._open_outputs, [self._stdin] if self._unsent else [], timeout_s)
        self._send()
        for stream in readable:
            if data := stream.read(_CHUNK_BYTES):
                (self.on_output if stream is self._stdout else self.on_log)(data)
            elif data is not None:
                self._open_outputs.remove(stream)
                stream.close()
        return bool(readable)

    def drain(self) -> None:
        """Pass on what the program has printed, up to what its pipes can hold."""
        for _ in range(4):
            if not self.exchange(0):
                return

    def close(self) -> None:
        """Pass on what is left, and close the streams. Call it once."""
        self.drain()
        for stream in (self._stdin, *self._open_outputs):
            stream.close()
        os.close(self._peek)

    def _send(self) -> None:
        if self._unsent:
            sent = self._stdin.write(self._unsent) or 0
            self._unsent, self._sent_bytes = self._unsent[sent:], self._sent_bytes + sent
        if self._is_last_input and not self._unsent:
            self._stdin.close()


def _wait(readers: list[RawIOBase], writers: list[RawIOBase], timeout_s: float) -> list[RawIOBase]:
    """Wait until any stream is ready, and return the readers that are."""
    if sys.platform == "win32":
        return select.select(readers, writers, [], timeout_s)[0]
    poller = select.poll()  # `select` fails on descriptors above 1023.
    for stream in readers:
        poller.register(stream, select.POLLIN)
    for stream in writers:
        poller.register(stream, select.POLLOUT)
    ready = dict(poller.poll(timeout_s * 1000))
    return [stream for stream in readers if stream.fileno() in ready]


def _nonblocking(pipe: int, mode: str) -> RawIOBase:
    if sys.platform == "win32":
        return relayed(pipe, mode)
    os.set_blocking(pipe, False)
    return open(pipe, "wb" if mode == "w" else "rb", buffering=0)


def relayed(pipe: int, mode: str) -> RawIOBase:
    """Return a socket that a thread joins to the pipe, as Windows can wait only for sockets."""
    ours, theirs = socket.socketpair()

    def relay() -> None:
        with suppress(OSError), theirs, open(pipe, f"{mode}b", buffering=0) as file:
            while data := (theirs.recv if mode == "w" else file.read)(_CHUNK_BYTES):
                (file.write if mode == "w" else theirs.sendall)(data)

    threading.Thread(target=relay, daemon=True).start()
    with ours:
        ours.setblocking(False)
        return ours.makefile("wb" if mode == "w" else "rb", buffering=0)
