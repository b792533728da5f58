"""Loads the submissions, connects them as ordinary clients, and runs the tournament."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from duelhall import BotError, DuelhallError, jobs
from duelhall.online.executor import BotExecutor
from duelhall.online.runner import Runner
from duelhall.signals import run_until_stopped
from duelhall_games import Game, load_game
from duelhall_ops.arena.limits import Limits
from duelhall_ops.arena.results import write_results
from duelhall_ops.arena.runners import SubmissionPool, SubmissionRunner
from duelhall_ops.arena.submissions import Submission, submissions_in
from duelhall_ops.serve.private_server import create_account, private_server
from duelhall_protocol.messages import Clock, Options
from duelhall_server.app.application import Application
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.core.times import utc_now
from duelhall_server.db.copies.backups import sqlite_url
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.tournament import Format, Tournament

_TOURNAMENT = "arena"
_DAY = timedelta(days=1)
_MIN_IDLE_PROCESSES = 16
_PROGRESS_INTERVAL_S = 10

# The arena enforces its own limit on each move, so the server's clock must never run out first.
_CLOCK = Clock(initial_ms=600_000, increment_ms=150_000)


class ArenaConfig(NamedTuple):
    """The arena's flags. Without a `game`, it is the one that most submissions declare."""

    game: str | None
    options: Options
    format: Format
    games: int
    at_once: int
    limits: Limits


class _Entrant(Runner):
    """A client that plays one submission."""

    def __init__(
        self, runner: SubmissionRunner, name: str, url: str, token: str, move_ms: int
    ) -> None:
        super().__init__(name, url, token, tournaments=[_TOURNAMENT], move_ms=move_ms)
        self._executor = runner

    def create_executor(self) -> BotExecutor:
        return self._executor


def run_arena(
    folder: Path, out: Path, config: ArenaConfig, announce: Callable[[str], None]
) -> list[dict[str, Any]]:
    """Run the arena, write its results in `out`, and return the standings.

    After Ctrl-C the results so far are written, and `DuelhallError` says so.
    """
    if config.game:
        _game_and_options(config.game, config.options)
    submissions = [each for each in submissions_in(folder) if each.file.resolve() != out.resolve()]
    _create_output_folder(out)
    logging.getLogger("duelhall").setLevel(logging.ERROR)
    db = sqlite_url(out / "arena.db")
    arena = _Arena(submissions, out, config, announce)
    run_until_stopped(arena.run(db))
    if not arena.has_started:
        raise DuelhallError("stopped before the first game")
    rows, is_over = write_results(db, _TOURNAMENT, submissions, out)
    if not is_over:
        raise DuelhallError(f"stopped early; the standings so far are in {out}")
    announce(f"The standings, games, replays and logs are in {out}.")
    return rows


class _Arena:
    """One run, from loading the submissions to the last game."""

    def __init__(
        self,
        submissions: list[Submission],
        out: Path,
        config: ArenaConfig,
        announce: Callable[[str], None],
    ) -> None:
        self._submissions = submissions
        self._out = out
        self._config = config
        self._announce = announce
        self._clients = BackgroundTasks()
        self.has_started = False

    async def run(self, db: str) -> None:
        config = self._config
        async with AsyncExitStack() as stack:
            pool = SubmissionPool(config.limits, max(_MIN_IDLE_PROCESSES, 4 * config.at_once))
            self._announce(f"Loading {len(self._entrants())} submissions.")
            for submission in self._entrants():
                await self._load(submission, pool, stack)
            game, options = _game_and_options(
                config.game or self._most_declared_game(), config.options
            )
            server = await stack.enter_async_context(private_server(db))
            stack.push_async_callback(self._clients.stop)
            async with server.application.director.changing():
                await server.application.database.write(
                    tournament_store.create, self._tournament(game, options)
                )
            # One by one, as the order of checking in is the seeding.
            for submission in self._entrants():
                await self._check_in(submission, server.application, server.url)
            self._require_two_entrants()
            page = f"{server.url}/tournaments/{_TOURNAMENT}"
            self._announce(
                f"{len(self._entrants())} submissions play {game.title}. Watch at {page}"
            )
            await self._play(server.application)

    def _entrants(self) -> list[Submission]:
        return [submission for submission in self._submissions if not submission.rejection]

    def _reject(self, submission: Submission, error: BaseException) -> None:
        submission.rejection = str(error)
        self._announce(f"{submission.file.name!r} is left out: {str(error)[:300]!r}")

    async def _load(
        self, submission: Submission, pool: SubmissionPool, stack: AsyncExitStack
    ) -> None:
        try:
            log = self._out.resolve() / "logs" / f"{submission.name}.log"
            submission.runner = SubmissionRunner(submission.file, log, pool)
            stack.callback(submission.runner.close)
            submission.profile = await submission.runner.call(jobs.read_profile)
        except BotError as error:
            self._reject(submission, error)

    def _require_two_entrants(self) -> None:
        if len(self._entrants()) < 2:
            raise DuelhallError("fewer than two submissions can play")

    def _most_declared_game(self) -> str:
        self._require_two_entrants()
        profiles = [each.profile for each in self._entrants() if each.profile]
        declared = Counter(
            game for profile in profiles for game in profile.games or ()
        ).most_common(2)
        if not declared:
            raise DuelhallError("the submissions do not say which game they play; give --game")
        if len(declared) == 2 and declared[0][1] == declared[1][1]:
            one, other = sorted(game for game, _ in declared)
            raise DuelhallError(f"as many submissions play {one} as {other}; give --game")
        return declared[0][0]

    def _tournament(self, game: Game, options: Options) -> Tournament:
        return Tournament(
            name=_TOURNAMENT,
            game=game.id,
            options=options,
            format=self._config.format,
            clock=_CLOCK,
            games=self._config.games,
            starts_at=utc_now() + _DAY,
            check_in_ms=_DAY // timedelta(milliseconds=1),
            absence_ms=30_000,
            at_once=self._config.at_once,
            seeding=None,
        )

    async def _check_in(self, submission: Submission, application: Application, url: str) -> None:
        """Create the submission's account, start its client, and wait until that has checked in."""

        async def play() -> None:
            try:
                await entrant.run()
            except DuelhallError as error:
                self._reject(submission, error)
            finally:
                entrant.ready.set()

        assert submission.runner
        token = await create_account(application, submission.name, "bot")
        entrant = _Entrant(
            submission.runner, submission.name, url, token, self._config.limits.move_ms
        )
        self._clients.start(play())
        await entrant.ready.wait()

    async def _play(self, application: Application) -> None:
        """Start the tournament, and report progress until it is over."""
        ended: list[object] = []
        application.matches.on_end.append(ended.append)
        async with application.director.changing():
            await application.database.write(
                tournament_store.change, _TOURNAMENT, ["upcoming"], starts_at=utc_now()
            )
        await application.director.directing.run_now()
        self.has_started, announced_at = True, time.monotonic()
        while (
            await application.database.read(tournament_store.get, _TOURNAMENT)
        ).status == "running":
            await asyncio.sleep(0.1)
            if time.monotonic() - announced_at > _PROGRESS_INTERVAL_S:
                self._announce(f"{len(ended)} games played.")
                announced_at = time.monotonic()


def _game_and_options(game_id: str, given: Options) -> tuple[Game, Options]:
    game = load_game(game_id)
    return game, dict(game.options(given))


def _create_output_folder(out: Path) -> None:
    try:
        if out.exists() and any(path.is_file() and path.stat().st_size for path in out.rglob("*")):
            raise DuelhallError(f"{out} is not empty; give another --out")
        (out / "logs").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DuelhallError(f"cannot write in {out}: {error.strerror}") from None
