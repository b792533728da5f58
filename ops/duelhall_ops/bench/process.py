"""A server in a process of its own, on loopback."""

import asyncio
import contextlib
import os
import re
import sys
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from duelhall_protocol import DuelhallError

_NO_LIMITS = {"no_rate_limits": "1"}


class Server(NamedTuple):
    url: str
    process: asyncio.subprocess.Process


@contextlib.contextmanager
def scratch_database() -> Iterator[str]:
    """The URL of a SQLite file on a disk, which is deleted after the block."""
    # Many systems keep /tmp in memory, where a commit costs far less than it really does.
    disk = "/var/tmp" if os.access("/var/tmp", os.W_OK) and "TMPDIR" not in os.environ else None
    with TemporaryDirectory(prefix="duelhall-bench-", dir=disk) as folder:
        yield f"sqlite:///{Path(folder, 'bench.db')}"


def own_server(
    db: str, settings: Mapping[str, str] = _NO_LIMITS
) -> contextlib.AbstractAsyncContextManager[Server]:
    """`duelhall serve`, deaf to the DUELHALL_* variables that are meant for a real one."""
    env = {
        name: text for name, text in os.environ.items() if not name.upper().startswith("DUELHALL_")
    }
    given = {"db": db, "host": "127.0.0.1", "port": "0", "log_level": "warning", **settings}
    env |= {f"DUELHALL_{name.upper()}": text for name, text in given.items()}
    return started([sys.executable, "-P", "-m", "duelhall_cli", "serve"], env)


@contextlib.asynccontextmanager
async def started(
    command: Sequence[str], env: Mapping[str, str] | None = None
) -> AsyncIterator[Server]:
    """Runs a server that prints its address once it listens, and kills it in the end."""
    with TemporaryFile() as log:
        # In a session of its own it misses Ctrl-C, and is still there while the players leave.
        process = await asyncio.create_subprocess_exec(
            *command, env=env, stdout=asyncio.subprocess.PIPE, stderr=log, start_new_session=True
        )
        try:
            assert process.stdout
            url = re.search(r"http://\S+", (await process.stdout.readline()).decode())
            if not url:
                log.seek(0)
                raise DuelhallError(f"the server did not start: {log.read().decode()[-500:]}")
            yield Server(url[0], process)
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        log.seek(0)
        sys.stderr.write(log.read().decode(errors="replace"))
