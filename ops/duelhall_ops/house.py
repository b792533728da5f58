"""The house bots: ordinary accounts on ordinary sockets, each thinking in its own processes."""

import asyncio
import logging
import time

from duelhall import Client, Disconnected, DuelhallError, Refusal
from duelhall.http import Http
from duelhall.runner import Pace, Runner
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


async def standard_ladders(url: str) -> list[str]:
    """Those named after a game. It waits a little for a server that is still starting."""
    give_up = time.monotonic() + _SERVER_PATIENCE
    http = Http(url)
    try:
        while True:
            try:
                ladders = (await http.request("GET", "/ladders"))["ladders"]
                return [ladder["name"] for ladder in ladders if ladder["name"] == ladder["game"]]
            except Disconnected:
                if time.monotonic() > give_up:
                    raise
                await asyncio.sleep(0.2)
    finally:
        await http.close()


def fresh_tokens(db: str) -> dict[str, str]:
    # Late, as they are slow to load and nothing else here needs them.
    from duelhall_server.accounts.house import fresh_house_token
    from duelhall_server.storage.engine import for_writing
    from duelhall_server.storage.opening import open_existing

    with open_existing(db) as engine, for_writing(engine).begin() as connection:
        return {bot: token for bot in BOTS if (token := fresh_house_token(connection, bot))}


async def run_house(db: str, url: str) -> None:
    # The server first: until it answers, it may still be creating the database.
    ladders = await standard_ladders(url)
    tokens = await asyncio.to_thread(fresh_tokens, db)
    try:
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
                bots.create_task(_run_unless_put_out(bot, runner))
    except* DuelhallError as failures:
        first = failures.exceptions[0]
        if isinstance(first, Refusal) and first.code == Code.UNAUTHORIZED:
            message = f"the server at {url} does not know the house's tokens; give its own --db"
            raise DuelhallError(message) from None
        raise first from None


async def _run_unless_put_out(bot: str, runner: Runner) -> None:
    """An operator can ban one house bot, or revoke its token, and the others play on."""
    try:
        await runner.run()
    except Disconnected as gone:
        if gone.close_code != CloseCode.REFUSED:
            raise
        logging.getLogger("duelhall").warning("house-%s has stopped: %s", bot, gone)
