import asyncio
import textwrap

import pytest

from duelhall.online.runner import Runner
from tests.support.wire import eventually


@pytest.fixture
def write_bot(tmp_path):
    """Write a bot's file around a class body, which begins at line 4."""

    def write(body):
        head = "import os, pathlib, re, time\nfrom duelhall import *\nclass Mine(Bot):\n"
        path = tmp_path / "mine.py"
        path.write_text(head + textwrap.indent(textwrap.dedent(body).strip(), "    "))
        return str(path)

    return write


@pytest.fixture
def go_online(exits, tmp_path):
    """Run a bot until the test ends, and return its task once it is online or has failed."""

    async def go(server, bot, name="robot", **options):
        token = await server.bot_account(name)
        runner = Runner(bot, server.url, token, faults=tmp_path / "faults", **options)
        task = asyncio.create_task(runner.run())

        async def stop():
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)

        async def online():
            return task.done() or server.application.connections.find_online(name)

        exits.push_async_callback(stop)
        await eventually(online)
        return task

    return go
