"""The machine on which a runner's bots run: its sandbox, its cores and its cache of builds."""

import asyncio
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from duelhall import saved_tokens
from duelhall.launcher import MIB, Launcher, LaunchError, Limits, run_build
from duelhall.online.program_executor import Cores
from duelhall.packages.build_cache import default_cache_folder
from duelhall.supervisor import usable_cores
from duelhall_ops.runner.config import RunnerConfig
from duelhall_ops.sandbox import open_launcher
from duelhall_protocol import DuelhallError

MIN_FREE_MB = 64

_CHECK_TIMEOUT_S = 30


class HostError(DuelhallError):
    """This machine can run no bot. It ends the runner, whose matches then go to another."""


@dataclass(eq=False)
class Host:
    """What all the bots of a runner share."""

    launcher: Launcher
    cores: Cores
    cache: Path
    is_stopping: bool = False

    async def check(self) -> None:
        """Raise `HostError` if the machine is broken. Call it before blaming a bot."""
        try:
            problem = await asyncio.to_thread(self._find_problem)
        except (OSError, LaunchError) as error:
            problem = str(error)
        if problem:
            raise HostError(f"this machine cannot run bots: {problem}")

    def _find_problem(self) -> str | None:
        self.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.cache, tempfile.gettempdir()):
            if shutil.disk_usage(folder).free < MIN_FREE_MB * MIB:
                return f"the disk of {folder} has less than {MIN_FREE_MB} MB free"
        with tempfile.TemporaryDirectory(prefix="duelhall-check-") as empty:
            finished = run_build(self.launcher, "exit 0", Path(empty), _CHECK_TIMEOUT_S)
        return finished.failure and f"an empty command failed: {finished.failure}"


@contextmanager
def open_host(config: RunnerConfig) -> Iterator[Host]:
    """Open the sandbox for the block. Raise `NoSandboxError` if there is none."""
    cache = default_cache_folder().absolute()
    private = [*config.private, cache, saved_tokens.path()]
    limits = Limits(memory_mb=config.memory_mb)
    with open_launcher(limits, trusted=config.trusted, private=private) as launcher:
        yield Host(launcher, Cores(usable_cores()), cache)
