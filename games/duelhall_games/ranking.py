"""Ranks the seats of a match, some of which may be out before its end."""

from collections.abc import Sequence
from typing import NamedTuple

from duelhall_games.state import State
from duelhall_protocol.scoring import ranks_by_winner

ELIMINATED = "eliminated"


class Out(NamedTuple):
    """A seat that plays no further. Its rank is the last that was free when it went."""

    seat: int
    rank: int
    reason: str


def with_seats_out(
    out: tuple[Out, ...], seats: Sequence[int], reason: str, seat_count: int
) -> tuple[Out, ...]:
    """Return `out` with these seats added. Those that are new to it share a rank."""
    new = [seat for seat in seats if all(seat != each.seat for each in out)]
    rank = seat_count - len(out) - len(new) + 1
    return (*out, *(Out(seat, rank, reason) for seat in new))


def final_ranks(state: State, seat_count: int, out: Sequence[Out] = ()) -> list[int]:
    """Return each seat's rank. The rules rank the seats that are not out, and nothing else does."""
    winner = state.result.winner if state.result else None
    by_rules = (state.result and state.ranks()) or ranks_by_winner(winner, seat_count)
    if not out:
        return by_rules
    fixed = {each.seat: each.rank for each in out}
    playing = [rank for seat, rank in enumerate(by_rules) if seat not in fixed]
    return [
        fixed.get(seat) or 1 + sum(other < rank for other in playing)
        for seat, rank in enumerate(by_rules)
    ]
