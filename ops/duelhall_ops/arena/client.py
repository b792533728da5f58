"""Plays one submission in the arena's tournament, as an ordinary client of the server."""

import asyncio
from collections.abc import Callable

from duelhall.jobs import Profile
from duelhall.launcher import Launcher
from duelhall.online.program_executor import Cores, ProgramExecutor
from duelhall.online.runner import Runner
from duelhall_ops.arena.submissions import Submission
from duelhall_protocol.messages import Deck, Notice


class SubmissionExecutor(ProgramExecutor):
    """Runs a submission's matches and counts its faults. Its profile and deck are known already."""

    def __init__(
        self,
        submission: Submission,
        launcher: Launcher,
        cores: Cores,
        on_log: Callable[[str, str], object],
    ) -> None:
        assert submission.build
        super().__init__(
            submission.build, launcher, on_fault=submission.count_fault, on_log=on_log, cores=cores
        )
        self.submission = submission

    async def read_profile(self) -> Profile:
        assert self.submission.profile
        return self.submission.profile

    async def choose_deck(self, game: str) -> str | Deck | None:
        return self.submission.deck


class SubmissionClient(Runner):
    """Checks a submission in for a tournament, and plays its games."""

    def __init__(
        self,
        executor: SubmissionExecutor,
        url: str,
        token: str,
        *,
        tournament: str,
        move_ms: int,
        seed: int,
    ) -> None:
        account = executor.submission.account
        super().__init__(account, url, token, tournaments=[tournament], move_ms=move_ms, seed=seed)
        self.executor = executor
        self.finished = asyncio.Event()
        """Set when the tournament is over, by when it has had the last state of each game."""

    def create_executor(self) -> SubmissionExecutor:
        return self.executor

    def on_notice(self, notice: Notice) -> None:
        if notice["code"] == "finished":
            self.finished.set()
        else:
            super().on_notice(notice)
