"""Answers the challenges to a hosted bot, and holds a seat for each match that comes of one."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from duelhall.client import Client
from duelhall.errors import BotError, Disconnected
from duelhall_ops.runner.capacity import ChallengeSeat
from duelhall_ops.runner.context import BotContext
from duelhall_protocol import Code, Refusal
from duelhall_protocol.ladder_names import is_open_ladder
from duelhall_protocol.messages import Challenged, Deck, State


@dataclass(eq=False)
class HostedChallenges:
    """One bot's share of the runner's seats for challenges. `resign_idle` takes a match's id."""

    context: BotContext
    deck_for: Callable[[str], Awaitable[str | Deck | None]]
    resign_idle: Callable[[str], None]

    def __post_init__(self) -> None:
        self._seats: dict[str, ChallengeSeat] = {}
        """By the id of the challenge until its match begins, and then by the match's."""
        self._taken = self.context.challenge_seats.taken

    async def answer(self, client: Client, offer: Challenged, games: list[str] | None) -> None:
        """Accept or decline a challenge, for a bot that plays `games`."""
        try:
            reason = self._reason_to_decline(offer, games) or await self._accept(client, offer)
        except BaseException:
            self.release(offer["challenge"])
            raise
        if reason:
            self.release(offer["challenge"])
            with suppress(Disconnected, Refusal):  # Either way the challenge is gone.
                await client.decline(offer["challenge"], reason)

    def on_state(self, state: State) -> None:
        """Count the seat of a running match, even one that another runner has accepted."""
        match = state["match"]
        if seat := self._seats.get(match):
            seat.last_move = time.monotonic()
        elif "tournament" not in state and not is_ladder_match(state):
            challenge = state.get("challenge", match)
            others = [name for at, name in enumerate(state["players"]) if at != state["seat"]]
            challenger = held.challenger if (held := self._seats.get(challenge)) else others[0]
            self.release(challenge)
            resign = partial(self.resign_idle, match)
            self._take(match, ChallengeSeat(challenger, bool(state["clock"]), resign, challenge))

    def on_disconnect(self) -> None:
        """Release the seats of challenges. A match that has begun meanwhile takes a new one."""
        for key in [key for key, seat in self._seats.items() if not seat.resign]:
            self.release(key)

    def release(self, key: str) -> None:
        """Give back the seat of a challenge or a match, if it has one."""
        if seat := self._seats.pop(key, None):
            self._taken.discard(seat)

    def _take(self, key: str, seat: ChallengeSeat) -> None:
        self._seats[key] = seat
        self._taken.add(seat)

    def _reason_to_decline(self, offer: Challenged, games: list[str] | None) -> str | None:
        if self.context.host.is_stopping:
            return "its runner is stopping; try again in a minute"
        if games is not None and offer["game"] not in games:
            return f"it does not play {offer['game']}"
        return self.context.challenge_seats.reason_to_decline(
            self.context.capacity,
            offer["challenger"],
            offer["clock"],
            offer["challenge"],
            len(offer["players"]),
            offer["options"],
        )

    async def _accept(self, client: Client, offer: Challenged) -> str | None:
        """Accept a challenge. On failure, return a reason for the challenger."""
        self.release(offer["challenge"])
        seat = ChallengeSeat(offer["challenger"], bool(offer["clock"]), None, offer["challenge"])
        self._take(offer["challenge"], seat)
        try:
            await client.accept(offer["challenge"], deck=await self.deck_for(offer["game"]))
        except (BotError, Disconnected, Refusal) as error:
            is_illegal = isinstance(error, Refusal) and error.code == Code.ILLEGAL_DECK
            if is_illegal or isinstance(error, BotError):
                return "it has no deck for this match"
            return "the server did not let it start the match"
        return None


def is_ladder_match(state: State) -> bool:
    """Return whether a ladder has paired a match. A game's open ladder only rates challenges."""
    ladder = state.get("ladder")
    return ladder is not None and not is_open_ladder(ladder, state["game"], len(state["players"]))
