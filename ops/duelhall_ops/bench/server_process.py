"""Starts a server to measure, in a child process on loopback."""

import contextlib
import os
import re
import sys
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from duelhall.supervisor import Child, ChildDiedError, start_command
from duelhall_protocol import DuelhallError

_NO_LIMITS = {"no_rate_limits": "1"}
_STOP_TIMEOUT_S = 60


class Server(NamedTuple):
    url: str
    process: Child


@contextlib.contextmanager
def scratch_database() -> Iterator[str]:
    """Yield the URL of a SQLite file on a disk, and delete the file after the block."""
    # Many systems keep /tmp in memory, where a commit costs far less than it really does.
    disk = "/var/tmp" if os.access("/var/tmp", os.W_OK) and "TMPDIR" not in os.environ else None
    with TemporaryDirectory(prefix="duelhall-bench-", dir=disk) as folder:
        yield f"sqlite:///{Path(folder, 'bench.db')}"


def temporary_server(
    db: str, settings: Mapping[str, str] = _NO_LIMITS
) -> contextlib.AbstractAsyncContextManager[Server]:
    """Run `duelhall serve` with these settings."""
    command = [sys.executable, "-P", "-m", "duelhall_cli", "serve"]
    return server_process(command, server_variables(db, settings))


def server_variables(db: str, settings: Mapping[str, str] = _NO_LIMITS) -> dict[str, str]:
    """Return an environment with these settings, and none of the shell's DUELHALL_* variables."""
    env = {
        name: text for name, text in os.environ.items() if not name.upper().startswith("DUELHALL_")
    }
    all_settings = {"db": db, "host": "127.0.0.1", "port": "0", "log_level": "warning", **settings}
    return env | {f"DUELHALL_{name.upper()}": text for name, text in all_settings.items()}


@contextlib.asynccontextmanager
async def server_process(
    command: Sequence[str], env: Mapping[str, str] | None = None
) -> AsyncIterator[Server]:
    """Run any server that prints its address once it listens, and kill it after the block."""
    with TemporaryFile() as log:
        process = start_command(command, env=env, stderr=log, grace_s=_STOP_TIMEOUT_S)
        try:
            first_line = b""
            with contextlib.suppress(ChildDiedError):
                first_line = await process.in_thread(process.receive)
            if not (url := re.search(r"http://\S+", first_line.decode())):
                log.seek(0)
                raise DuelhallError(f"the server did not start: {log.read().decode()[-500:]}")
            yield Server(url[0], process)
        finally:
            process.kill()
        log.seek(0)
        sys.stderr.write(log.read().decode(errors="replace"))
