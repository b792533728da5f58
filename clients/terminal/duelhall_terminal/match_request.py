"""Tracks the player's request for a match until that match starts."""

import contextlib
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

from duelhall import Refusal
from duelhall_protocol.messages import State
from duelhall_terminal.session import Session


@dataclass
class PendingRequest:
    """A challenge, acceptance, queue entry or sandbox request whose match has not started."""

    kind: str
    fields: dict[str, Any]
    earlier_matches: set[str]
    """The matches that were already running when the request was made."""

    challenge: str | None = None
    """The id of the challenge that was sent or accepted."""


class MatchRequester:
    """Sends requests for a match, of which at most one is pending."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.pending: PendingRequest | None = None

    async def request_match(self, kind: str, **fields: Any) -> None:
        """Send a request that leads to a match, cancelling any earlier one."""
        accepted = fields.get("challenge")
        if accepted and self.pending and self.pending.challenge == accepted:
            return  # Cancelling the first acceptance would decline the challenge.
        await self.cancel()
        pending = self.pending = PendingRequest(kind, fields, set(self._session.running), accepted)
        try:
            answer = await self._session.request(kind, **fields)
        except Refusal:
            self.pending = None
            raise
        pending.challenge = answer.get("challenge", accepted)

    def cancel(self) -> Awaitable[None]:
        """Forget the pending request at once. Await the result to withdraw it on the server."""
        pending, self.pending = self.pending, None
        return self._withdraw(pending)

    def is_answered_by(self, state: State) -> bool:
        """Return whether `state` belongs to a match that began after the pending request."""
        pending, match = self.pending, state["match"]
        return bool(
            pending and match in self._session.running and match not in pending.earlier_matches
        )

    def forget_challenge(self, challenge: str) -> None:
        if self.pending and self.pending.challenge == challenge:
            self.pending = None

    async def renew(self) -> None:
        """Rejoin the queue after a reconnection, or forget a challenge, which ended with it."""
        if self.pending and self.pending.kind == "queue":
            await self._session.request("queue", **self.pending.fields)
        elif self.pending and self.pending.challenge:
            self.pending = None

    async def _withdraw(self, pending: PendingRequest | None) -> None:
        if pending and pending.kind == "queue":
            await self._session.request("leave_queue", game=pending.fields["game"])
        elif pending and pending.challenge:
            kind = "decline" if pending.kind == "accept" else "withdraw"
            with contextlib.suppress(Refusal):  # It has been answered already.
                await self._session.request(kind, challenge=pending.challenge)
