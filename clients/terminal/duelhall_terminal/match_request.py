"""Tracks the player's requests for a match until that match starts."""

import contextlib
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

from duelhall import Refusal
from duelhall_protocol import Code
from duelhall_protocol.messages import Challenged, State
from duelhall_terminal.session import Session, is_correspondence


@dataclass
class PendingRequest:
    """A request for a live match, such as a challenge or a queue entry, until the match starts."""

    kind: str
    fields: dict[str, Any]
    earlier_matches: set[str]
    """The matches that were already running when the request was made."""

    challenge: str | None = None
    """The id of the challenge that was sent or accepted."""


class MatchRequester:
    """Sends requests for a match, of which at most one for a live match is pending.

    The server keeps those for a correspondence match, and any number of them may be open.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.pending: PendingRequest | None = None
        self._by_days: set[str] = set()
        """The open correspondence challenges that were sent or accepted here."""

        self._rematches: dict[str, str] = {}
        """The challenge of each rematch that was asked for here, by the earlier match."""

    async def request_match(self, kind: str, **fields: Any) -> str | None:
        """Request a live match, cancelling any earlier request. Return any challenge's id."""
        accepted: str | None = fields.get("challenge")
        if accepted and self.pending and self.pending.challenge == accepted:
            return accepted  # Cancelling the first acceptance would decline the challenge.
        await self.cancel()
        pending = self.pending = PendingRequest(kind, fields, set(self._session.running), accepted)
        try:
            answer = await self._session.request(kind, **fields)
        except Refusal:
            self.pending = None
            raise
        pending.challenge = answer.get("challenge", accepted)
        if kind == "rematch" and answer.get("match") in pending.earlier_matches:
            self.pending = None
            raise Refusal(Code.FORBIDDEN, "the rematch has begun already, and is in the lobby")
        return pending.challenge

    async def challenge(self, **terms: Any) -> None:
        if is_correspondence(terms["clock"]):
            self._by_days.add((await self._session.request("challenge", **terms))["challenge"])
        else:
            await self.request_match("challenge", **terms)

    async def accept(self, offer: Challenged) -> None:
        if not is_correspondence(offer["clock"]):
            await self.request_match("accept", challenge=offer["challenge"])
            return
        self._by_days.add(offer["challenge"])  # First, as the match may begin before the answer.
        try:
            await self._session.request("accept", challenge=offer["challenge"])
        except Refusal:
            self._by_days.discard(offer["challenge"])
            raise

    def has_accepted(self, offer: Challenged) -> bool:
        return self._is_open(offer["challenge"]) or self._session.name in offer["accepted"]

    async def rematch(self, ended: State) -> None:
        """Ask for a rematch, or accept the one that another player has asked for."""
        match = ended["match"]
        if offer := self._session.rematch_offer(match):
            await self.accept(offer)
        elif is_correspondence(ended["clock"]):
            challenge = (await self._session.request("rematch", match=match))["challenge"]
            self._by_days.add(challenge)
            self._rematches[match] = challenge
        else:
            self._rematches[match] = await self.request_match("rematch", match=match) or ""

    def wants_rematch(self, match: str) -> bool:
        """Return whether the player has asked for this match's rematch, or has accepted it."""
        offer = self._session.rematch_offer(match)
        return self.has_accepted(offer) if offer else self._is_open(self._rematches.get(match, ""))

    async def refuse_rematch(self, match: str) -> None:
        """Decline another player's rematch, or withdraw one's own."""
        if offer := self._session.rematch_offer(match):
            await self._session.request("decline", challenge=offer["challenge"])
        elif challenge := self._rematches.get(match):
            await self._session.request("withdraw", challenge=challenge)

    def cancel(self) -> Awaitable[None]:
        """Forget the pending request at once. Await the result to withdraw it on the server."""
        pending, self.pending = self.pending, None
        return self._withdraw(pending)

    def is_answered_by(self, state: State) -> bool:
        """Return whether `state` belongs to a match that began by a request made here."""
        if is_correspondence(state["clock"]):
            return state.get("challenge") in self._by_days
        pending, match = self.pending, state["match"]
        return bool(
            pending and match in self._session.running and match not in pending.earlier_matches
        )

    def forget_challenge(self, challenge: str) -> None:
        self._by_days.discard(challenge)
        if self.pending and self.pending.challenge == challenge:
            self.pending = None

    async def renew(self) -> None:
        """Rejoin the queue after a reconnection, or forget a challenge, which ended with it."""
        if self.pending and self.pending.kind == "queue":
            await self._session.request("queue", **self.pending.fields)
        elif self.pending and self.pending.challenge:
            self.pending = None

    def _is_open(self, challenge: str) -> bool:
        is_pending = self.pending is not None and self.pending.challenge == challenge
        return is_pending or challenge in self._by_days

    async def _withdraw(self, pending: PendingRequest | None) -> None:
        if pending and pending.kind == "queue":
            await self._session.request("leave_queue", game=pending.fields["game"])
        elif pending and pending.challenge:
            kind = "decline" if pending.kind == "accept" else "withdraw"
            with contextlib.suppress(Refusal):  # It has been answered already.
                await self._session.request(kind, challenge=pending.challenge)
