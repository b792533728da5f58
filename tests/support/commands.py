"""The `duelhall` command, in real processes."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import suppress
from itertools import pairwise
from tempfile import TemporaryFile

import psutil

from tests.support.wire import PATIENCE, eventually

_RUN_SECONDS = 900  # Only a command that hangs takes this long.


class Process(subprocess.Popen):
    def __init__(self, command, **arguments):
        self._output = TemporaryFile("a+")  # noqa: SIM115
        super().__init__(command, stdout=self._output, stderr=self._output, **arguments)

    @property
    def output(self):
        self._output.seek(0)
        return self._output.read()

    async def says(self, pattern):
        async def found():
            ended = self.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, self.output
            return match

        return (await eventually(found))[0]

    async def url(self):
        return await self.says(r"http://\S+(?= )")

    async def ends(self):
        return await asyncio.to_thread(self.wait, PATIENCE)

    def stop(self):
        is_bot = ("bot", "run") in pairwise(self.args) or "house" in self.args
        if is_bot and self.poll() is None:
            # It would wait for its matches, whose server may be waiting for this.
            for process in [*psutil.Process(self.pid).children(recursive=True), self]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.terminate()
        self.wait(PATIENCE)
        self._output.close()


class Commands:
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
        self._started.append(Process(**self._call(arguments, env), **more))
        return self._started[-1]

    def run(self, *arguments, stdin="", env=None, **more):
        call = self._call(arguments, env)
        command = call.pop("command")
        return subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=_RUN_SECONDS,
            **call,
            **more,
        )

    async def fails(self, *arguments, **more):
        """The one line that it fails with."""
        done = await asyncio.to_thread(self.run, *arguments, **more)
        lines = [line for line in done.stderr.splitlines() if "running uncompiled" not in line]
        assert done.returncode != 0 and len(lines) == 1, done
        assert "DUELHALL_DEBUG" not in lines[0], "it crashed rather than explained"
        return lines[0]

    def _call(self, arguments, env):
        command = [*self._program, *map(str, arguments)]
        own = {"XDG_CONFIG_HOME": str(self._folder / "config")}  # Away from your saved tokens.
        return {"command": command, "cwd": self._folder, "env": os.environ | own | (env or {})}
