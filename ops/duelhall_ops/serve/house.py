"""Runs the house bots: the built-in bots, as ordinary accounts on ordinary connections."""

import asyncio
import logging
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from duelhall import Client, Disconnected, DuelhallError, Refusal
from duelhall.http import HttpClient, request
from duelhall.online.runner import Pace, Runner
from duelhall.signals import run_until_stopped
from duelhall.supervisor import Parent
from duelhall_protocol import CloseCode, Code
from duelhall_protocol.messages import RANDOM_DECK, Challenged, Notice
from duelhall_protocol.redaction import hide_passwords
from duelhall_server.core.logging_setup import start_logging

BOTS = (
    *("random", "greedy", "rulebase", "minimax", "mcts", "axes", "scorer", "novice"),
    *("equilibrium", "pattern", "learned"),
)

# It loses on purpose, so beating it should earn no rating.
_NOT_ON_LADDERS = ("novice",)

# Where seats move at once, `minimax` plays as `mcts` does. Where they never do, `equilibrium` does.
# In rock-paper-scissors a search of the position finds nothing, and thinks for a hundred rounds.
_LADDER_BOTS = {
    "rock-paper-scissors": ("random", "rulebase", "equilibrium", "pattern"),
    "goofspiel": ("random", "greedy", "rulebase", "mcts", "equilibrium"),
}
_NOT_ON_OTHER_FEATURED_LADDERS = ("equilibrium",)

# With more seats it plays as `minimax` does.
_ONLY_FOR_TWO_SEATS = ("learned",)

_MOVE_MS = 50

# One worker can then serve a bot's first matches on all its ladders. A ladder's clock gives the
# time back with each move.
_GROW_AFTER_S = 0.8

# A few quick matches fill the standings. After them a house bot asks for few, and keeps places
# free for whoever else wants one. Where matches are long or large, it does so from the start.
FIRST_MATCHES = 2
_RESTING_PACE = Pace(concurrency=16, rest_ms=10 * 60_000)
_LONG_GAMES = ("rock-paper-scissors",)

_SERVER_START_TIMEOUT_S = 10.0

# A ladder that is closed, shuts the house out, or lacks its game may open again.
_LADDER_RETRY_DELAY_S = 30

# An operator may invite the house to a ladder, or send it away, at any time.
_LADDER_POLL_S = 10.0


class HouseLadder(NamedTuple):
    game: str
    seats: int


@dataclass(eq=False)
class HouseSchedule:
    """The games and the ladders that a server wants the house to play."""

    featured: set[str] = field(default_factory=set)
    ladders: dict[str, HouseLadder] = field(default_factory=dict)

    async def read_games(self, http: HttpClient) -> None:
        games = (await http.request("GET", "/games"))["games"]
        self.featured = {game["id"] for game in games if game["is_featured"]}

    async def read_ladders(self, http: HttpClient) -> None:
        self.ladders = {
            ladder["name"]: HouseLadder(ladder["game"], ladder["seats"])
            for ladder in (await http.request("GET", "/ladders"))["ladders"]
            if ladder["house"]
        }

    def includes(self, game: str) -> bool:
        return game in self.featured or any(each.game == game for each in self.ladders.values())

    def ladders_for(self, bot: str) -> dict[str, str]:
        """Return the ladders that a bot is to join if it plays their games, each with its game."""
        return {name: each.game for name, each in self.ladders.items() if self._suits(bot, *each)}

    def _suits(self, bot: str, game: str, seats: int) -> bool:
        if bot in _ONLY_FOR_TWO_SEATS and seats > 2:
            return False
        if game in _LADDER_BOTS:
            return bot in _LADDER_BOTS[game]
        is_duplicate = game in self.featured and bot in _NOT_ON_OTHER_FEATURED_LADDERS
        return not is_duplicate and bot not in _NOT_ON_LADDERS


class HouseRunner(Runner):
    """Plays seldom after its first matches, and carries on when a ladder is closed to it."""

    def __init__(self, bot: str, url: str, token: str, schedule: HouseSchedule) -> None:
        ladders = list(schedule.ladders_for(bot))
        super().__init__(bot, url, token, ladders=ladders, move_ms=_MOVE_MS, deck=RANDOM_DECK)
        self.name = bot
        self.grow_after_s = _GROW_AFTER_S
        self._schedule = schedule

    def pace(self, ladder: str, matches_started: int) -> Pace:
        terms = self._schedule.ladders.get(ladder)
        is_quick = terms and terms.seats == 2 and terms.game not in _LONG_GAMES
        return Pace() if is_quick and matches_started < FIRST_MATCHES else _RESTING_PACE

    async def refresh_schedule(self) -> None:
        """Read the house's ladders again, for all the bots that share the schedule."""
        await self._schedule.read_ladders(self._http)

    def on_challenge(self, client: Client, offer: Challenged) -> None:
        if self._schedule.includes(offer["game"]):
            super().on_challenge(client, offer)
        else:
            self.start_task(_decline_game(client, offer))

    def on_notice(self, notice: Notice) -> None:
        """Ignore notices: an operator who pauses a ladder need not hear of that from every bot."""

    async def join_ladder(self, client: Client, ladder: str) -> None:
        try:
            await super().join_ladder(client, ladder)
        except Refusal as refusal:
            if refusal.code not in (Code.FORBIDDEN, Code.NOT_FOUND):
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


async def _decline_game(client: Client, offer: Challenged) -> None:
    reason = (
        f"the house plays {offer['game']} only once an operator puts it on a ladder of that game"
    )
    with suppress(Disconnected, Refusal):  # Either way the challenge is gone.
        await client.decline(offer["challenge"], reason)


async def _follow_ladders(schedule: HouseSchedule, running: Sequence[HouseRunner]) -> None:
    """Keep the running bots on the ladders that ask for the house. It never returns."""
    while True:
        await asyncio.sleep(_LADDER_POLL_S)
        if running and running[0].ready.is_set():  # Any bot's token will do.
            with suppress(Disconnected, Refusal):  # The next round tries again.
                await running[0].refresh_schedule()
        for runner in running:
            if runner.ready.is_set():
                runner.set_ladders(schedule.ladders_for(runner.name))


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
    runners: list[HouseRunner] = []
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


async def run_house(db: str, url: str, running: list[HouseRunner] | None = None) -> None:
    """Run the house bots until cancelled. Each one's runner is in `running` while it runs."""
    running = [] if running is None else running
    # The server first: until it answers, it may still be creating the database.
    await _wait_for_server(url)
    tokens = await asyncio.to_thread(replace_tokens, db)
    if not tokens:  # All are banned.
        return
    try:
        schedule = HouseSchedule()
        async with HttpClient(url, next(iter(tokens.values()))) as http:
            # If this is the wrong server, it sees only one token.
            await http.request("GET", "/me")
            await schedule.read_games(http)
            await schedule.read_ladders(http)
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(_follow_ladders(schedule, running))
            runners = [HouseRunner(bot, url, token, schedule) for bot, token in tokens.items()]
            await asyncio.wait([tasks.create_task(_run_until_refused(r, running)) for r in runners])
            following.cancel()
    except* DuelhallError as failures:
        first = failures.exceptions[0]
        if isinstance(first, Refusal) and first.code == Code.UNAUTHORIZED:
            await asyncio.to_thread(replace_tokens, db)  # Revokes the token that it has seen.
            message = f"the server at {url} does not know the house's tokens; give its own --db"
            raise DuelhallError(message) from None
        raise first from None


async def _run_until_refused(runner: HouseRunner, running: list[HouseRunner]) -> None:
    """Run one bot. If an operator bans it or revokes its token, log that and return."""
    running.append(runner)
    try:
        await runner.run()
    except Disconnected as error:
        if error.close_code != CloseCode.REFUSED:
            raise
        logging.getLogger("duelhall").warning("house-%s has stopped: %s", runner.name, error)
    finally:
        running.remove(runner)
