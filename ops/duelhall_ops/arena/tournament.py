"""Connects the submissions to a private server as ordinary clients, and runs the tournament."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any

from duelhall import BotError, DuelhallError
from duelhall.launcher import Launcher
from duelhall.online.program_executor import Cores
from duelhall.packages import builtin_package
from duelhall.signals import run_until_stopped
from duelhall_ops.arena import preparation
from duelhall_ops.arena.client import SubmissionClient, SubmissionExecutor
from duelhall_ops.arena.config import Announce, ArenaConfig
from duelhall_ops.arena.finding import find_submissions
from duelhall_ops.arena.preparation import MatchTerms
from duelhall_ops.arena.results import ResultsFolder
from duelhall_ops.arena.seeds import Seeds, is_guessable, random_seed
from duelhall_ops.arena.submissions import Submission, entrants, name_accounts
from duelhall_ops.serve.private_server import create_account, private_server
from duelhall_protocol import Refusal
from duelhall_protocol.messages import Clock
from duelhall_protocol.plugins import BOTS, plugins
from duelhall_server.app.application import Application
from duelhall_server.app.server import RunningServer
from duelhall_server.core.times import utc_now
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.tournament import MAX_PLAYERS, Tournament

_TOURNAMENT = "arena"
_PROGRESS_INTERVAL_S = 10
_LAST_STATES_TIMEOUT_S = 10

# Only the time that a program is charged may lose it a game. The server's limits on a move and on
# an absence would count a busy machine's delays too, so they are set beyond any.
_DAY_MS = 24 * 60 * 60 * 1000
_CLOCK = Clock(initial_ms=_DAY_MS, increment_ms=600_000)


def run_arena(config: ArenaConfig, announce: Announce) -> list[dict[str, Any]]:
    """Run the arena, write its results in `config.out`, and return the standings.

    After Ctrl-C the results so far are written, and `DuelhallError` says so.
    """
    fewest = (
        preparation.match_terms(config.game, config).seats if config.game else config.seats or 2
    )
    yardsticks = _yardsticks(config)
    results = ResultsFolder(config.out)
    submissions = find_submissions(config, announce, is_check=False)
    absent = preparation.apply_roster(config, submissions, announce)
    submissions += yardsticks
    name_accounts(submissions)
    for submission in submissions:
        if submission.rejection:
            preparation.announce_rejection(submission, announce)
    if not fewest <= (count := len(entrants(submissions))) <= MAX_PLAYERS:
        raise DuelhallError(
            f"{config.source} has {count} bot{'s' * (count != 1)}; an arena takes {fewest} to "
            f"{MAX_PLAYERS}" + ". To try one bot, give --check" * (count < 2)
        )
    arena = _Arena(submissions, config, results, announce)
    run_until_stopped(arena.run())
    if not arena.has_started:
        raise DuelhallError("stopped before the first game")
    standings = results.write(_TOURNAMENT, submissions, absent)
    if not standings.is_final:
        cause = f", as {arena.failure}" if arena.failure else ""
        raise DuelhallError(f"stopped early{cause}; the standings so far are in {config.out}")
    if standings.remark:
        announce(standings.remark)
    announce(f"The standings, games, replays and logs are in {config.out}.")
    return standings.rows


def _yardsticks(config: ArenaConfig) -> list[Submission]:
    if config.yardsticks and config.format == "knockout":
        raise DuelhallError(
            "--with needs a round robin or a Swiss, as a yardstick would knock students out"
        )
    known = sorted(plugins(BOTS).names)
    if unknown := [name for name in config.yardsticks if name not in known]:
        raise DuelhallError(
            f"there is no built-in bot {unknown[0]!r}; choose from {', '.join(known)}"
        )
    return [
        Submission(f"built-in {name}", builtin_package(name), is_yardstick=True)
        for name in dict.fromkeys(config.yardsticks)
    ]


class _Arena:
    """One run, from building the submissions to the last game."""

    def __init__(
        self,
        submissions: Sequence[Submission],
        config: ArenaConfig,
        results: ResultsFolder,
        announce: Announce,
    ) -> None:
        self._submissions = submissions
        self._config = config
        self._results = results
        self._announce = announce
        self._cores = Cores(config.at_once)
        self._clients: dict[SubmissionClient, asyncio.Task[None]] = {}
        self.has_started = False
        self.failure: BaseException | None = None
        """What went wrong on this machine, if that has stopped the tournament."""

    async def run(self) -> None:
        # Closing the sandbox ends its builds, whose threads the event loop waits for after Ctrl-C.
        with preparation.launcher_for(self._config) as launcher:
            await self._hold_tournament(launcher, await self._prepare(launcher))

    async def _hold_tournament(self, launcher: Launcher, terms: MatchTerms) -> None:
        seeds = self._seeds()
        self._results.create(self._submissions)
        async with AsyncExitStack() as stack:
            server = await stack.enter_async_context(private_server(self._results.db))
            stack.push_async_callback(self._stop_clients)
            application = server.application
            application.director.presets = seeds.preset
            async with application.director.changing():
                await application.database.write(tournament_store.create, self._tournament(terms))
            with self._announcing_rejections(terms.seats):
                # One by one, as the order of checking in is the seeding.
                for submission in entrants(self._submissions):
                    await self._check_in(submission, launcher, seeds, server)
            count, page = len(self._clients), f"{server.url}/tournaments/{_TOURNAMENT}"
            self._announce(f"{count} bots play {terms.game.title}. Watch at {page}")
            await self._play(application)

    async def _prepare(self, launcher: Launcher) -> MatchTerms:
        """Build every submission, choose the game, and leave out whoever cannot play it."""
        config, submissions = self._config, self._submissions
        for_each = partial(preparation.for_each_entrant, submissions, config.at_once)
        self._announce(f"Building and loading {len(entrants(submissions))} bots.")
        with self._announcing_rejections():
            await for_each(partial(preparation.build, launcher))
        game_id = config.game or preparation.most_declared_game(submissions)
        terms = preparation.match_terms(game_id, config)
        with self._announcing_rejections(terms.seats):
            await for_each(partial(preparation.enter, launcher, terms.game))
        return terms

    @contextmanager
    def _announcing_rejections(self, seats: int = 2) -> Iterator[None]:
        """Name whoever the block leaves out, and raise if too few are left for a match."""
        before = entrants(self._submissions)
        yield
        for submission in before:
            if submission.rejection:
                preparation.announce_rejection(submission, self._announce)
        left = entrants(self._submissions)
        if len(left) < 2 or all(submission.is_yardstick for submission in left):
            raise DuelhallError("fewer than two submissions can play; --check shows their logs")
        if len(left) < seats:
            raise DuelhallError(
                f"a match takes {seats} bots, and {len(left)} can play; --with adds built-in ones"
            )

    def _seeds(self) -> Seeds:
        seed = self._config.seed
        if seed is None:
            seed = random_seed()
            self._announce(f"To repeat these deals, give --seed {seed}")
        elif is_guessable(seed):
            self._announce(
                f"A bot could guess the seed {seed}, so it is mixed with the submissions' files. "
                "It gives the same deals for as long as none of them changes."
            )
        packages = [each.package for each in entrants(self._submissions) if not each.is_yardstick]
        return Seeds(seed, [package.digest for package in packages if package])

    def _tournament(self, terms: MatchTerms) -> Tournament:
        return Tournament(
            name=_TOURNAMENT,
            game=terms.game.id,
            options=terms.options,
            seats=terms.seats,
            rounds=self._config.rounds,
            format=self._config.format,
            clock=_CLOCK,
            games=self._config.games or terms.seats,
            starts_at=utc_now() + timedelta(milliseconds=_DAY_MS),
            check_in_ms=_DAY_MS,
            absence_ms=_DAY_MS,
            at_once=self._config.at_once,
            seeding=None,
        )

    async def _check_in(
        self, submission: Submission, launcher: Launcher, seeds: Seeds, server: RunningServer
    ) -> None:
        """Create the submission's account, start its client, and wait until that has checked in."""

        def keep_log(match_id: str, log: str) -> None:
            self._results.append_log(submission, f"match {match_id}", log)

        client = SubmissionClient(
            SubmissionExecutor(submission, launcher, self._cores, keep_log),
            server.url,
            await create_account(server.application, submission.account, "bot"),
            tournament=_TOURNAMENT,
            move_ms=self._config.move_ms,
            seed=seeds.bot_seed(submission.account),
        )
        self._clients[client] = playing = asyncio.create_task(client.run())
        playing.add_done_callback(lambda _: client.ready.set())
        await client.ready.wait()
        if playing.done():
            try:
                await self._clients.pop(client)
            except (BotError, Refusal) as error:
                submission.reject(error)
                self._results.append_log(submission, "left out", submission.rejection)

    async def _play(self, application: Application) -> None:
        """Start the tournament, and report progress until it is over or a client has failed."""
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
            # A bot's own failure only loses it a game, so a client that ends is our failure.
            failed, _ = await asyncio.wait(
                self._clients.values(), timeout=0.1, return_when=asyncio.FIRST_COMPLETED
            )
            if failed:
                self.failure = failed.pop().exception()
                return
            if time.monotonic() - announced_at > _PROGRESS_INTERVAL_S:
                self._announce(f"{len(ended)} games played.")
                announced_at = time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_STATES_TIMEOUT_S):
                for client in self._clients:
                    await client.finished.wait()

    async def _stop_clients(self) -> None:
        """End every client and its programs, and wait until their logs are written."""
        for playing in self._clients.values():
            playing.cancel()
        await asyncio.gather(*self._clients.values(), return_exceptions=True)
        for client in self._clients:
            await client.executor.wait_until_idle()
