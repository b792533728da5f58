"""Accepts the challenges that a bot can play, and declines the others with a reason."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall.jobs import Profile
from duelhall.matches import Matches
from duelhall.workload import MatchTerms, Workload
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Challenged, Deck

log = logging.getLogger("duelhall")


class Challenges:
    def __init__(
        self,
        profile: Profile,
        workload: Workload,
        matches: Matches,
        deck_for: Callable[[str], Awaitable[str | Deck | None]],
    ) -> None:
        self._profile = profile
        self._workload = workload
        self._matches = matches
        self._deck_for = deck_for
        self._is_closed = False
        self._one_settled = asyncio.Event()
        self._accepting: dict[str, MatchTerms] = {}
        """By challenge, from the decision to accept it until its match has begun."""

    async def answer(self, client: Client, offer: Challenged) -> None:
        challenge = offer["challenge"]
        try:
            why = self._objection(offer) or await self._accept(client, offer)
            if why:
                self.forget(challenge)
                await client.decline(challenge, why)
        except (Disconnected, Refusal):
            self.forget(challenge)  # Either way the challenge is gone.

    def forget(self, challenge: str) -> None:
        """For one whose match has begun, or never will."""
        self._accepting.pop(challenge, None)
        self._one_settled.set()

    def on_reconnect(self) -> None:
        self._accepting.clear()
        self._one_settled.set()

    def close(self) -> None:
        """Declines every challenge from now on."""
        self._is_closed = True

    async def settled(self) -> None:
        """Returns once each challenge that it has accepted is a running match."""
        while self._accepting:
            self._one_settled.clear()
            await self._one_settled.wait()

    def _objection(self, offer: Challenged) -> str | None:
        if self._is_closed:
            why: str | None = "it is about to go offline"
        elif not self._profile.plays(offer["game"]):
            why = f"it does not play {offer['game']}"
        else:
            running = [*self._matches.terms(), *self._accepting.values()]
            why = self._workload.objection(MatchTerms(offer["game"], offer["clock"]), running)
        if why:
            _log_decline(offer, why)
        return why

    async def _accept(self, client: Client, offer: Challenged) -> str | None:
        """Returns what to tell the challenger if that fails. The cause is for the log alone."""
        self._accepting[offer["challenge"]] = MatchTerms(offer["game"], offer["clock"])
        try:
            await client.accept(offer["challenge"], deck=await self._deck_for(offer["game"]))
        except (BotError, Refusal) as problem:
            _log_decline(offer, str(problem))
            if isinstance(problem, BotError) or problem.code == Code.ILLEGAL_DECK:
                return "it has no deck for this match"
            return "the server did not let it start the match"
        return None


def _log_decline(offer: Challenged, why: str) -> None:
    log.warning("declining %s's challenge: %s", offer["challenger"], why)
