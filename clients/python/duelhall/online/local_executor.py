"""Runs a program online on its author's machine, and reports its faults as a Python bot's."""

import time
from collections.abc import Callable
from pathlib import Path

from duelhall import jobs
from duelhall.faults import FaultLog
from duelhall.launcher import TrustedLauncher
from duelhall.local_bots import echo_to_terminal
from duelhall.online.program_executor import ProgramExecutor
from duelhall.packages import Build
from duelhall.positions import Position
from duelhall.programs.allowance import default_timeout_s


class LocalProgramExecutor(ProgramExecutor):
    """The `BotExecutor` of a program under `bot run`, where the match's clock limits its time.

    `on_move` is told the seconds that each move took. Positions are saved in `faults`.
    """

    def __init__(
        self,
        build: Build,
        faults: Path | None,
        move_ms: int,
        on_move: Callable[[Position, float], None],
    ) -> None:
        super().__init__(
            build,
            TrustedLauncher(),
            on_fault=FaultLog(build.package.name, faults).report,
            on_log=lambda match, log: None,  # The author has seen it as it was written.
            timeout_s=default_timeout_s(None, move_ms / 1000),
            echo=echo_to_terminal,
            keep_lines=True,
        )
        self._on_move = on_move

    async def answer(self, position: Position) -> jobs.Answer:
        started = time.monotonic()
        answer = await super().answer(position)
        self._on_move(position, time.monotonic() - started)
        return answer
