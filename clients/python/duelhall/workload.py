"""Estimates whether a bot can take one more match without running out of time in any."""

import os
from collections import defaultdict, deque
from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from duelhall.positions import Position
from duelhall_protocol.messages import Clock

# One player's moves in a long match.
_MOVES = 60
_MOVES_REMEMBERED = 100

# What a move costs besides thinking: the way to a worker, to the server and back.
_OVERHEAD_SECONDS = 0.01

# Workers start one at a time, so more cores than these are no help in a sudden rush.
_MOST_CORES = 4


class MatchTerms(NamedTuple):
    game: str
    clock: Clock | None


class _TimedMove(NamedTuple):
    seconds: float
    share_of_budget: float


def budget_of(left_ms: int, increment_ms: int, move_ms: int) -> float:
    """The seconds for one move: a share of the clock that lasts for any number of moves."""
    return min(move_ms, left_ms / 30 + increment_ms / 2, left_ms / 3) / 1000


def count_of_matches(count: int) -> str:
    return "1 match" if count == 1 else f"{count} matches"


class Workload:
    def __init__(self, move_ms: int, max_matches: int | None = None) -> None:
        """`max_matches` takes the place of the estimate."""
        self._move_ms = move_ms
        self._max_matches = max_matches
        self._cores = min(_usable_cores(), _MOST_CORES)
        self._moves: defaultdict[str, deque[_TimedMove]] = defaultdict(
            lambda: deque(maxlen=_MOVES_REMEMBERED)
        )

    def note_move(self, position: Position, seconds: float) -> None:
        share = min(1, seconds / position.budget) if position.budget else 1
        self._moves[position.state["game"]].append(_TimedMove(seconds, share))

    def objection(self, offered: MatchTerms, running: Collection[MatchTerms]) -> str | None:
        """Why the bot should decline, in words for the challenger. None if it has room."""
        count = count_of_matches(len(running))
        if self._max_matches is not None:
            is_full = len(running) >= self._max_matches
            return f"it is playing {count}, which is its limit" if is_full else None
        matches = [offered, *running]
        thinking = {game: self._thinking(game) for game in {each.game for each in matches}}
        cores = sum(self._cores_for(clock, thinking[game]) for game, clock in matches)
        if not offered.clock or cores <= self._cores:
            return None
        return (
            f"it is playing {count}, and could not keep up with one more at this clock; "
            "try a longer clock, or again later"
        )

    def _thinking(self, game: str) -> _TimedMove:
        """Its average move lately. Until it has made one, it is taken to use all of its budget."""
        moves = self._moves[game] or [_TimedMove(0, 1)]
        return _TimedMove(*map(fmean, zip(*moves, strict=True)))

    def _cores_for(self, clock: Clock | None, thinking: _TimedMove) -> float:
        """The share of a core that keeps it in time, against an opponent who answers at once."""
        if not clock:
            return 0  # Its moves wait until a worker is free.
        initial, increment = clock["initial_ms"], clock["increment_ms"]
        # One bot takes the same time under any clock, and another the same share of its budget.
        budget = budget_of(initial, increment, self._move_ms)
        seconds = max(thinking.seconds, thinking.share_of_budget * budget) + _OVERHEAD_SECONDS
        return min(1, 1000 * seconds / (initial / _MOVES + increment))


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
