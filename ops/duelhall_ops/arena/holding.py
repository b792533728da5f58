"""Loads the submissions, connects them as ordinary clients, and sees the tournament through."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from duelhall import BotError, DuelhallError, jobs
from duelhall.runner import Runner
from duelhall.stopping import run_until_stopped
from duelhall.workers import Thinkers
from duelhall_games import Game, load_game
from duelhall_ops.arena.cell import Limits
from duelhall_ops.arena.keeper import Keeper, Yard
from duelhall_ops.arena.results import write_results
from duelhall_ops.arena.submissions import Submission, submissions_in
from duelhall_protocol.messages import Clock, Options
from duelhall_server.accounts import account_store, token_store
from duelhall_server.app.application import Application
from duelhall_server.app.server import run_server
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.core.times import utc_now
from duelhall_server.db.backups import sqlite_url
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.tournament import Format, Tournament

_NAME = "arena"
_DAY = timedelta(days=1)
_FEWEST_ALIVE = 16
_NEWS_SECONDS = 10

# The limit on each move is the arena's, so the server's clock is one that never runs out first.
_CLOCK = Clock(initial_ms=600_000, increment_ms=150_000)


class Terms(NamedTuple):
    game: str | None
    options: Options
    format: Format
    games: int
    at_once: int
    limits: Limits


class _Entrant(Runner):
    def __init__(self, keeper: Keeper, name: str, url: str, token: str, move_ms: int) -> None:
        super().__init__(name, url, token, tournaments=[_NAME], move_ms=move_ms)
        self._keeper = keeper

    def hire(self) -> Thinkers:
        return self._keeper


def hold_arena(
    folder: Path, out: Path, terms: Terms, tell: Callable[[str], None]
) -> list[dict[str, Any]]:
    """Returns the standings. After Ctrl-C they are written as they stand."""
    if terms.game:
        _game_and_options(terms.game, terms.options)
    submissions = [each for each in submissions_in(folder) if each.file.resolve() != out.resolve()]
    _make_empty(out)
    logging.getLogger("duelhall").setLevel(logging.ERROR)
    db = sqlite_url(out / "arena.db")
    arena = _Arena(submissions, out, terms, tell)
    run_until_stopped(arena.run(db))
    if not arena.has_begun:
        raise DuelhallError("stopped before the first game")
    rows, is_over = write_results(db, _NAME, submissions, out)
    if not is_over:
        raise DuelhallError(f"stopped early; the standings so far are in {out}")
    tell(f"The standings, games, replays and logs are in {out}.")
    return rows


class _Arena:
    def __init__(
        self, submissions: list[Submission], out: Path, terms: Terms, tell: Callable[[str], None]
    ) -> None:
        self._submissions = submissions
        self._out = out
        self._terms = terms
        self._tell = tell
        self._clients = BackgroundTasks()
        self.has_begun = False

    async def run(self, db: str) -> None:
        terms = self._terms
        async with AsyncExitStack() as stack:
            threads = stack.enter_context(ThreadPoolExecutor(2 * terms.at_once + 1))
            yard = Yard(terms.limits, threads, max(_FEWEST_ALIVE, 4 * terms.at_once))
            self._tell(f"Loading {len(self._entrants())} submissions.")
            for submission in self._entrants():
                await self._load(submission, yard, stack)
            game, options = _game_and_options(terms.game or self._favourite(), terms.options)
            settings = Settings(host="127.0.0.1", port=0, db=db, no_rate_limits=True)
            server = await stack.enter_async_context(run_server(settings))
            stack.push_async_callback(self._clients.stop)
            async with server.application.director.changing():
                await server.application.database.write(
                    tournament_store.create, self._tournament(game, options)
                )
            # One by one, as the order of checking in is the seeding.
            for submission in self._entrants():
                await self._check_in(submission, server.application, server.url)
            self._check_enough()
            page = f"{server.url}/tournaments/{_NAME}"
            self._tell(f"{len(self._entrants())} submissions play {game.title}. Watch at {page}")
            await self._play(server.application)

    def _entrants(self) -> list[Submission]:
        return [submission for submission in self._submissions if not submission.refusal]

    def _refuse(self, submission: Submission, problem: BaseException) -> None:
        submission.refusal = str(problem)
        self._tell(f"{submission.file.name!r} is left out: {str(problem)[:300]!r}")

    async def _load(self, submission: Submission, yard: Yard, stack: AsyncExitStack) -> None:
        try:
            log = self._out.resolve() / "logs" / f"{submission.name}.log"
            submission.keeper = Keeper(submission.file, log, yard)
            stack.callback(submission.keeper.close)
            submission.profile = await submission.keeper.do(jobs.profile)
        except BotError as problem:
            self._refuse(submission, problem)

    def _check_enough(self) -> None:
        if len(self._entrants()) < 2:
            raise DuelhallError("fewer than two submissions can play")

    def _favourite(self) -> str:
        self._check_enough()
        profiles = [each.profile for each in self._entrants() if each.profile]
        named = Counter(game for profile in profiles for game in profile.games or ()).most_common(2)
        if not named:
            raise DuelhallError("the submissions do not say which game they play; give --game")
        if len(named) == 2 and named[0][1] == named[1][1]:
            one, other = sorted(game for game, _ in named)
            raise DuelhallError(f"as many submissions play {one} as {other}; give --game")
        return named[0][0]

    def _tournament(self, game: Game, options: Options) -> Tournament:
        return Tournament(
            name=_NAME,
            game=game.id,
            options=options,
            format=self._terms.format,
            clock=_CLOCK,
            games=self._terms.games,
            starts_at=utc_now() + _DAY,
            check_in_ms=_DAY // timedelta(milliseconds=1),
            absence_ms=30_000,
            at_once=self._terms.at_once,
            seeding=None,
        )

    async def _check_in(self, submission: Submission, application: Application, url: str) -> None:
        def new_token(db: Connection) -> str:
            return token_store.issue(db, account_store.create(db, submission.name, "bot").id).token

        async def play() -> None:
            try:
                await entrant.run()
            except DuelhallError as problem:
                self._refuse(submission, problem)
            finally:
                entrant.begun.set()

        assert submission.keeper
        token = await application.database.write(new_token)
        entrant = _Entrant(
            submission.keeper, submission.name, url, token, self._terms.limits.move_ms
        )
        self._clients.start(play())
        await entrant.begun.wait()

    async def _play(self, application: Application) -> None:
        ended: list[None] = []
        application.matches.on_end.append(lambda _: ended.append(None))
        async with application.director.changing():
            await application.database.write(
                tournament_store.change, _NAME, ["upcoming"], starts_at=utc_now()
            )
        await application.director.directing.run_now()
        self.has_begun, told = True, time.monotonic()
        while (await application.database.read(tournament_store.get, _NAME)).status == "running":
            await asyncio.sleep(0.1)
            if time.monotonic() - told > _NEWS_SECONDS:
                self._tell(f"{len(ended)} games played.")
                told = time.monotonic()


def _game_and_options(game_id: str, given: Options) -> tuple[Game, Options]:
    game = load_game(game_id)
    return game, dict(game.options(given))


def _make_empty(out: Path) -> None:
    try:
        if out.exists() and any(path.is_file() and path.stat().st_size for path in out.rglob("*")):
            raise DuelhallError(f"{out} is not empty; give another --out")
        (out / "logs").mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise DuelhallError(f"cannot write in {out}: {problem.strerror}") from None
