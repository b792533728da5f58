"""Accepts the challenges that a bot can play, and declines the others with a reason."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall.jobs import Profile
from duelhall.online.matches import Matches
from duelhall.online.workload import MatchTerms, Workload
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Challenged, Deck

log = logging.getLogger("duelhall")


@dataclass(eq=False)
class Challenges:
    """Answers the challenges to a bot, and tracks those whose matches are about to begin."""

    profile: Profile
    workload: Workload
    matches: Matches
    deck_for: Callable[[str], Awaitable[str | Deck | None]]

    def __post_init__(self) -> None:
        self._is_closed = False
        self._one_settled = asyncio.Event()
        self._accepting: dict[str, MatchTerms] = {}
        """The challenges that the bot has decided to accept, until their matches begin."""

    async def answer(self, client: Client, offer: Challenged) -> None:
        """Accept or decline a challenge."""
        challenge = offer["challenge"]
        try:
            reason = self._reason_to_decline(offer) or await self._accept(client, offer)
            if reason:
                self.forget(challenge)
                await client.decline(challenge, reason)
        except (Disconnected, Refusal):
            self.forget(challenge)  # Either way the challenge is gone.

    def forget(self, challenge: str) -> None:
        """Stop tracking a challenge whose match has begun, or never will."""
        self._accepting.pop(challenge, None)
        self._one_settled.set()

    def on_reconnect(self) -> None:
        self._accepting.clear()
        self._one_settled.set()

    def close(self) -> None:
        """Decline every challenge from now on."""
        self._is_closed = True

    async def wait_until_settled(self) -> None:
        """Wait until each accepted challenge has become a running match."""
        while self._accepting:
            self._one_settled.clear()
            await self._one_settled.wait()

    def _reason_to_decline(self, offer: Challenged) -> str | None:
        if self._is_closed:
            reason: str | None = "it is about to go offline"
        elif not self.profile.plays(offer["game"]):
            reason = f"it {self.profile.refusal(offer['game'])}"
        else:
            running = [*self.matches.terms(), *self._accepting.values()]
            reason = self.workload.reason_to_decline(
                MatchTerms(offer["game"], offer["clock"]), running
            )
        if reason:
            _log_decline(offer, reason)
        return reason

    async def _accept(self, client: Client, offer: Challenged) -> str | None:
        """Accept a challenge. On failure, log the cause and return a reason for the challenger."""
        self._accepting[offer["challenge"]] = MatchTerms(offer["game"], offer["clock"])
        try:
            await client.accept(offer["challenge"], deck=await self.deck_for(offer["game"]))
        except (BotError, Refusal) as error:
            _log_decline(offer, str(error))
            if isinstance(error, BotError) or error.code == Code.ILLEGAL_DECK:
                return "it has no deck for this match"
            return "the server did not let it start the match"
        return None


def _log_decline(offer: Challenged, reason: str) -> None:
    log.warning("declining %s's challenge: %s", offer["challenger"], reason)
