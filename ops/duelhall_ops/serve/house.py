"""Runs the house bots: the built-in bots, as ordinary accounts on ordinary connections."""

import asyncio
import logging
import sys
import time

from duelhall import Client, Disconnected, DuelhallError, Refusal
from duelhall.http import request
from duelhall.online.runner import Pace, Runner
from duelhall.signals import run_until_stopped
from duelhall.supervisor import Parent
from duelhall_protocol import CloseCode, Code
from duelhall_protocol.messages import RANDOM_DECK, Notice
from duelhall_protocol.redaction import hide_passwords
from duelhall_server.core.logging_setup import start_logging

BOTS = ("random", "greedy", "rulebase", "minimax", "mcts", "axes", "scorer", "novice")

# It loses on purpose, so beating it should earn no rating.
_NOT_ON_LADDERS = ("novice",)

_MOVE_MS = 50

# A few quick matches fill the standings. After them a house bot asks for few, and keeps places
# free for whoever else wants one.
FIRST_MATCHES = 2
_RESTING_PACE = Pace(concurrency=16, rest_ms=10 * 60_000)

_SERVER_START_TIMEOUT_S = 10.0

# A ladder that is closed, or that shuts the house out, may open again.
_LADDER_RETRY_DELAY_S = 30


class HouseRunner(Runner):
    """Plays seldom after its first matches, and carries on when a ladder is closed to it."""

    def pace(self, ladder: str, matches_started: int) -> Pace:
        return Pace() if matches_started < FIRST_MATCHES else _RESTING_PACE

    def on_notice(self, notice: Notice) -> None:
        """Ignore notices: an operator who pauses a ladder need not hear of that from every bot."""

    async def join_ladder(self, client: Client, ladder: str) -> None:
        try:
            await super().join_ladder(client, ladder)
        except Refusal as refusal:
            if refusal.code != Code.FORBIDDEN:
                raise
            self.start_task(self._retry_ladder(client, ladder))

    async def _retry_ladder(self, client: Client, ladder: str) -> None:
        await asyncio.sleep(_LADDER_RETRY_DELAY_S)
        await self.renew_ladder(client, ladder)

    def should_join(self, ladder: str, game: str) -> bool:
        return self.profile.plays(game)


async def _wait_for_server(url: str) -> None:
    """Give a server that is still starting a few seconds to answer."""
    deadline = time.monotonic() + _SERVER_START_TIMEOUT_S
    while True:
        try:
            await request(url, None, "GET", "/registration")
            return
        except Disconnected:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.2)


async def _standard_ladders(url: str, token: str) -> list[str]:
    """Return the ladders that are named after a game."""
    ladders = (await request(url, token, "GET", "/ladders"))["ladders"]
    return [ladder["name"] for ladder in ladders if ladder["name"] == ladder["game"]]


def replace_tokens(db: str) -> dict[str, str]:
    """Revoke the house bots' tokens, and return a new one for each bot that is not banned."""
    # Imported here because they are slow to load, and the wait for the server needs none.
    from duelhall_server.accounts.house import fresh_house_token
    from duelhall_server.db.engine import for_writing
    from duelhall_server.db.opening import open_existing

    with open_existing(db) as engine, for_writing(engine).begin() as connection:
        return {bot: token for bot in BOTS if (token := fresh_house_token(connection, bot))}


def run_house_until_stopped(db: str, url: str) -> None:
    """Run the house until Ctrl-C or SIGTERM, which stops each bot as it stops `bot run`."""
    runners: list[Runner] = []
    main: asyncio.Task[None] | None = None

    async def run() -> None:
        nonlocal main
        main = asyncio.create_task(run_house(db, url, runners))
        await main

    def interrupt() -> None:
        for runner in runners:
            runner.interrupt()
        if main and not runners:
            main.cancel()

    run_until_stopped(run(), on_signal=interrupt)


def run_as_child(_: Parent, db: str, url: str, log_format: str) -> None:
    """Run the house in a child of `up`. It stops at once, as its matches stop with the server."""
    start_logging(log_format)
    try:
        run_until_stopped(run_house(db, url))
    except Exception as error:
        sys.exit(hide_passwords(f"duelhall: the house bots have stopped: {error}"))


async def run_house(db: str, url: str, running: list[Runner] | None = None) -> None:
    """Run the house bots until cancelled. Each one's runner is in `running` while it runs."""
    running = [] if running is None else running
    # The server first: until it answers, it may still be creating the database.
    await _wait_for_server(url)
    tokens = await asyncio.to_thread(replace_tokens, db)
    if not tokens:  # All are banned.
        return
    try:
        first_token = next(iter(tokens.values()))
        # If this is the wrong server, it sees only one token.
        await request(url, first_token, "GET", "/me")
        ladders = await _standard_ladders(url, first_token)
        async with asyncio.TaskGroup() as bots:
            for bot, token in tokens.items():
                runner = HouseRunner(
                    bot,
                    url,
                    token,
                    ladders=() if bot in _NOT_ON_LADDERS else ladders,
                    move_ms=_MOVE_MS,
                    deck=RANDOM_DECK,
                )
                bots.create_task(_run_until_refused(bot, runner, running))
    except* DuelhallError as failures:
        first = failures.exceptions[0]
        if isinstance(first, Refusal) and first.code == Code.UNAUTHORIZED:
            await asyncio.to_thread(replace_tokens, db)  # Revokes the token that it has seen.
            message = f"the server at {url} does not know the house's tokens; give its own --db"
            raise DuelhallError(message) from None
        raise first from None


async def _run_until_refused(bot: str, runner: Runner, running: list[Runner]) -> None:
    """Run one bot. If an operator bans it or revokes its token, log that and return."""
    running.append(runner)
    try:
        await runner.run()
    except Disconnected as error:
        if error.close_code != CloseCode.REFUSED:
            raise
        logging.getLogger("duelhall").warning("house-%s has stopped: %s", bot, error)
    finally:
        running.remove(runner)
