"""Takes a bot offline without abandoning a match: it finishes them, or else resigns them."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from duelhall.client import Client
from duelhall.online.challenges import Challenges
from duelhall.online.matches import Matches
from duelhall.online.workload import format_match_count
from duelhall.reconnect import ReconnectingClient
from duelhall_protocol import Refusal

log = logging.getLogger("duelhall")

_SERVER_TIMEOUT_S = 5.0


@dataclass(eq=False)
class Shutdown:
    """The steps of a bot's shutdown. It calls `stop` when nothing is left to wait for."""

    connection: ReconnectingClient
    matches: Matches
    challenges: Challenges
    start_task: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]
    stop: Callable[[], None]

    def __post_init__(self) -> None:
        self.has_started = False
        self.closed_client: Client | None = None
        """The client that was closed on purpose, so that the next one can offer no games."""

        self._is_in_tournament = False
        self._is_resigning = False

    def on_tournament(self) -> None:
        """Record that the bot is in a tournament, which it must leave in order to stop."""
        if self.has_started and not self._is_in_tournament:
            self.start_task(self._leave_tournaments())
        self._is_in_tournament = True

    def finish_matches(self, ladders: Collection[str]) -> None:
        """Take no new match, and stop once the running ones are over."""
        self.has_started = True
        self.challenges.close()
        self.start_task(self._finish(ladders))

    def resign_matches(self) -> None:
        """Resign the running matches, and stop soon even if the server does not answer."""
        if not self._is_resigning:
            self._is_resigning = True
            log.info("resigning %s", format_match_count(len(self.matches)))
            self.matches.resign_all()
            self.start_task(self._stop_after_timeout())

    async def _finish(self, ladders: Collection[str]) -> None:
        is_playing = bool(self.matches)
        if is_playing:
            self._announce()
        await asyncio.wait([self.start_task(self._withdraw(ladders))], timeout=_SERVER_TIMEOUT_S)
        if self.matches and not is_playing:
            self._announce()
        await self.matches.wait_until_finished()
        log.info("stopped, with no match left running")
        self.stop()

    def _announce(self) -> None:
        message = "stopping: taking no new match, and finishing %s; Ctrl-C again resigns"
        log.info(message, format_match_count(len(self.matches)))

    async def _withdraw(self, ladders: Collection[str]) -> None:
        """Wait until no new match can begin, and the bot has heard of all that have."""
        for ladder in list(ladders):
            with suppress(Refusal):
                await self.connection.call_with_retry(partial(Client.leave_ladder, ladder=ladder))
        await self.challenges.wait_until_settled()
        if self._is_in_tournament:
            await self._leave_tournaments()
        # This request does nothing, but its reply comes after every state that is on its way.
        await self.connection.call_with_retry(lambda client: client.request("unwatch", match=""))

    async def _leave_tournaments(self) -> None:
        """Reconnect offering no games. Tournaments start games for every other connected bot."""

        async def close(client: Client) -> None:
            self.closed_client = client
            await client.close()

        log.info("a tournament's other games are forfeited if this bot stays away for too long")
        await self.connection.call_with_retry(close)

    async def _stop_after_timeout(self) -> None:
        await asyncio.sleep(_SERVER_TIMEOUT_S)
        if self.matches:
            left = format_match_count(len(self.matches))
            log.error("the server does not answer, so %s could not be resigned", left)
        self.stop()
