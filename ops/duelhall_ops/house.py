"""The house bots: ordinary accounts on ordinary sockets, each thinking in its own processes."""

import asyncio
import logging
import time
from typing import Any

from duelhall import Client, Disconnected, DuelhallError, Refusal
from duelhall.http import Http
from duelhall.runner import Pace, Runner
from duelhall.stopping import run_until_stopped
from duelhall_protocol import CloseCode, Code
from duelhall_protocol.messages import RANDOM_DECK, Notice

BOTS = ("random", "greedy", "rulebase", "minimax", "mcts", "axes", "scorer", "novice")

# It loses on purpose, so beating it should earn no rating.
_OFF_LADDERS = ("novice",)

_MOVE_MS = 50

# A few quick matches fill the standings. After them a house bot asks for few, and keeps places
# free for whoever else wants one.
FIRST_MATCHES = 2
_RESTING = Pace(concurrency=16, rest_ms=10 * 60_000)

_SERVER_PATIENCE = 10.0

# A ladder that is closed, or that shuts the house out, may open again.
_KNOCK_SECONDS = 30


class HouseRunner(Runner):
    def pace(self, started: int) -> Pace:
        return Pace() if started < FIRST_MATCHES else _RESTING

    def hear(self, notice: Notice) -> None:
        """An operator who pauses a ladder need not hear of it from every bot."""

    async def _join(self, client: Client, ladder: str) -> None:
        try:
            await super()._join(client, ladder)
        except Refusal as refusal:
            if refusal.code != Code.FORBIDDEN:
                raise
            self._start(self._knock_again(client, ladder))

    async def _knock_again(self, client: Client, ladder: str) -> None:
        await asyncio.sleep(_KNOCK_SECONDS)
        await self._rejoin(client, ladder)

    def joins(self, ladder: str, game: str) -> bool:
        return self._profile.plays(game)


async def _wait_for_server(url: str) -> None:
    """Gives a server that is still starting a few seconds to answer."""
    give_up = time.monotonic() + _SERVER_PATIENCE
    while True:
        try:
            await _get(url, None, "/registration")
            return
        except Disconnected:
            if time.monotonic() > give_up:
                raise
            await asyncio.sleep(0.2)


async def _get(url: str, token: str | None, path: str) -> Any:
    http = Http(url, token)
    try:
        return await http.request("GET", path)
    finally:
        await http.close()


async def _standard_ladders(url: str, token: str) -> list[str]:
    """The ladders that are named after a game."""
    ladders = (await _get(url, token, "/ladders"))["ladders"]
    return [ladder["name"] for ladder in ladders if ladder["name"] == ladder["game"]]


def fresh_tokens(db: str) -> dict[str, str]:
    # Late, as they are slow to load and nothing else here needs them.
    from duelhall_server.accounts.house import fresh_house_token
    from duelhall_server.db.engine import for_writing
    from duelhall_server.db.opening import open_existing

    with open_existing(db) as engine, for_writing(engine).begin() as connection:
        return {bot: token for bot in BOTS if (token := fresh_house_token(connection, bot))}


def run_house_until_stopped(db: str, url: str) -> None:
    """Runs the house until Ctrl-C or SIGTERM. It finishes its matches, or at a second resigns."""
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


async def run_house(db: str, url: str, running: list[Runner] | None = None) -> None:
    """Runs the house bots until it is cancelled. `running` holds each one while it runs."""
    running = [] if running is None else running
    # The server first: until it answers, it may still be creating the database.
    await _wait_for_server(url)
    tokens = await asyncio.to_thread(fresh_tokens, db)
    if not tokens:  # All are banned.
        return
    try:
        first_token = next(iter(tokens.values()))
        await _get(url, first_token, "/me")  # So that a wrong server sees only this one.
        ladders = await _standard_ladders(url, first_token)
        async with asyncio.TaskGroup() as bots:
            for bot, token in tokens.items():
                runner = HouseRunner(
                    bot,
                    url,
                    token,
                    ladders=() if bot in _OFF_LADDERS else ladders,
                    move_ms=_MOVE_MS,
                    deck=RANDOM_DECK,
                )
                bots.create_task(_run_unless_put_out(bot, runner, running))
    except* DuelhallError as failures:
        first = failures.exceptions[0]
        if isinstance(first, Refusal) and first.code == Code.UNAUTHORIZED:
            await asyncio.to_thread(fresh_tokens, db)  # Makes what that server saw worthless.
            message = f"the server at {url} does not know the house's tokens; give its own --db"
            raise DuelhallError(message) from None
        raise first from None


async def _run_unless_put_out(bot: str, runner: Runner, running: list[Runner]) -> None:
    """An operator can ban one house bot, or revoke its token, and the others play on."""
    running.append(runner)
    try:
        await runner.run()
    except Disconnected as gone:
        if gone.close_code != CloseCode.REFUSED:
            raise
        logging.getLogger("duelhall").warning("house-%s has stopped: %s", bot, gone)
    finally:
        running.remove(runner)
