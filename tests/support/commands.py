"""Runs the `duelhall` command, or another program, in real processes."""

import asyncio
import os
import random
import re
import socket
import subprocess
import sys
from contextlib import suppress
from itertools import pairwise
from tempfile import TemporaryFile

import psutil

from tests.support.wire import TIMEOUT_S, eventually

_RUN_TIMEOUT_S = 900  # Only a command that hangs takes this long.


def free_ports(count):
    """Ports for programs that cannot listen on port 0.

    They lie below the range that the system hands out, where any connection could take one first.
    """
    ports = []
    for port in random.SystemRandom().sample(range(15_000, 32_000), 1000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports.append(port)
        if len(ports) == count:
            return ports
    raise AssertionError("too few ports are free")


async def wait_until_ended(processes):
    """Wait for these psutil processes to end. An orphan may stay a zombie, which counts."""

    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    await eventually(lambda: asyncio.to_thread(lambda: not any(map(is_running, processes))))


class Process(subprocess.Popen):
    """A running command, whose two output streams are collected together."""

    def __init__(self, command, **arguments):
        self._output = TemporaryFile("a+")  # noqa: SIM115
        super().__init__(command, stdout=self._output, stderr=self._output, **arguments)

    @property
    def output(self):
        self._output.seek(0)
        return self._output.read()

    async def wait_for_output(self, pattern):
        """Wait for output that matches the pattern, and return the matching text."""

        async def found():
            ended = self.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, self.output
            return match

        return (await eventually(found))[0]

    async def url(self):
        """Wait for a server to print its address, and return that."""
        return await self.wait_for_output(r"http://\S+(?= )")

    async def wait_for_exit(self):
        """Wait for the command to exit, and return its exit code."""
        return await asyncio.to_thread(self.wait, TIMEOUT_S)

    def stop(self):
        is_bot = ("bot", "run") in pairwise(self.args) or "house" in self.args
        if is_bot and self.poll() is None:
            # It would wait for its matches, whose server may be waiting for this.
            for process in [*psutil.Process(self.pid).children(recursive=True), self]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.terminate()
        self.wait(TIMEOUT_S)
        self._output.close()


class Commands:
    """Runs commands in a folder, and stops those still running when its block ends."""

    def __init__(self, folder, program=(sys.executable, "-m", "duelhall_cli")):
        self._folder = folder
        self._program = program
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self._started):
            process.stop()

    def start(self, *arguments, env=None, **more):
        self._started.append(Process(**self._popen_arguments(arguments, env), **more))
        return self._started[-1]

    def run(self, *arguments, stdin="", env=None, **more):
        call = self._popen_arguments(arguments, env)
        command = call.pop("command")
        return subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=_RUN_TIMEOUT_S,
            **call,
            **more,
        )

    async def fails(self, *arguments, **more):
        """Run a command that must fail with a one-line explanation, and return that line."""
        done = await asyncio.to_thread(self.run, *arguments, **more)
        lines = [line for line in done.stderr.splitlines() if "running uncompiled" not in line]
        assert done.returncode != 0 and len(lines) == 1, done
        assert "DUELHALL_DEBUG" not in lines[0], "it crashed rather than explained"
        return lines[0]

    def _popen_arguments(self, arguments, env):
        command = [*self._program, *map(str, arguments)]
        isolated = {"XDG_CONFIG_HOME": str(self._folder / "config")}  # Away from your saved tokens.
        return {"command": command, "cwd": self._folder, "env": os.environ | isolated | (env or {})}
