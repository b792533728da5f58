"""Lists an account's running matches, with whose turn it is and how much time is left."""

import math
from dataclasses import dataclass

from duelhall_protocol.messages import Clock, State
from duelhall_server.matches.router import MatchRouter


@dataclass(frozen=True)
class OwnMatch:
    id: str
    game: str
    players: list[str]
    seat: int
    turn: int
    rated: bool
    clock: Clock | None
    is_my_turn: bool
    left_ms: int | None
    """The time on the caller's own clock. Null in an untimed match."""

    is_out: bool
    """Whether the others play on without the caller."""


async def list_own_matches(router: MatchRouter, account_id: int) -> list[OwnMatch]:
    """Return first the matches that await the account's move, the least time left first."""
    return sorted(map(_summarize, await router.own_states(account_id)), key=_urgency)


def _summarize(state: State) -> OwnMatch:
    seat, clocks = state["seat"], state["clocks"]
    assert seat is not None
    return OwnMatch(
        id=state["match"],
        game=state["game"],
        players=state["players"],
        seat=seat,
        turn=state["turn"],
        rated=state["rated"],
        clock=state["clock"],
        is_my_turn=seat in state["movers"],
        left_ms=clocks[seat] if clocks else None,
        is_out=any(each["seat"] == seat for each in state.get("out", ())),
    )


def _urgency(match: OwnMatch) -> tuple[bool, bool, float]:
    return match.is_out, not match.is_my_turn, math.inf if match.left_ms is None else match.left_ms
