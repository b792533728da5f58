"""Takes a bot offline without abandoning a match: it finishes them, or else resigns them."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from duelhall.challenges import Challenges
from duelhall.client import Client
from duelhall.link import Link
from duelhall.matches import Matches
from duelhall.workload import count_of_matches
from duelhall_protocol import Refusal

log = logging.getLogger("duelhall")

# How long it waits for a server that does not answer.
_TIMEOUT_SECONDS = 5.0


class Shutdown:
    def __init__(
        self,
        link: Link,
        matches: Matches,
        challenges: Challenges,
        start: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]],
        stop: Callable[[], None],
    ) -> None:
        """`stop` is called when nothing is left to wait for."""
        self._link = link
        self._matches = matches
        self._challenges = challenges
        self._start = start
        self._stop = stop
        self.has_begun = False
        self.closed_client: Client | None = None
        """The connection that it has closed, to say `hello` again with no games."""

        self._is_in_tournament = False
        self._is_resigning = False

    def note_tournament(self) -> None:
        if self.has_begun and not self._is_in_tournament:
            self._start(self._leave_tournaments())
        self._is_in_tournament = True

    def finish_matches(self, ladders: Collection[str]) -> None:
        self.has_begun = True
        self._challenges.close()
        self._start(self._finish(ladders))

    def resign_matches(self) -> None:
        if not self._is_resigning:
            self._is_resigning = True
            log.info("resigning %s", count_of_matches(len(self._matches)))
            self._matches.resign_all()
            self._start(self._stop_after_timeout())

    async def _finish(self, ladders: Collection[str]) -> None:
        is_playing = bool(self._matches)
        if is_playing:
            self._announce()
        await asyncio.wait([self._start(self._withdraw(ladders))], timeout=_TIMEOUT_SECONDS)
        if self._matches and not is_playing:
            self._announce()
        await self._matches.finished()
        log.info("stopped, with no match left running")
        self._stop()

    def _announce(self) -> None:
        message = "stopping: taking no new match, and finishing %s; Ctrl-C again resigns"
        log.info(message, count_of_matches(len(self._matches)))

    async def _withdraw(self, ladders: Collection[str]) -> None:
        """Returns once no new match can begin, and the bot has heard of all that have."""
        for ladder in list(ladders):
            with suppress(Refusal):
                await self._link.insist(partial(Client.leave_ladder, ladder=ladder))
        await self._challenges.settled()
        if self._is_in_tournament:
            await self._leave_tournaments()
        # This does nothing, but its answer comes behind every state that is on its way.
        await self._link.insist(lambda client: client.request("unwatch", match=""))

    async def _leave_tournaments(self) -> None:
        """A tournament starts games for whoever is connected, unless their `hello` names none."""

        async def close(client: Client) -> None:
            self.closed_client = client
            await client.close()

        log.info("a tournament's other games are forfeited if this bot stays away for too long")
        await self._link.insist(close)

    async def _stop_after_timeout(self) -> None:
        await asyncio.sleep(_TIMEOUT_SECONDS)
        if self._matches:
            left = count_of_matches(len(self._matches))
            log.error("the server does not answer, so %s could not be resigned", left)
        self._stop()
