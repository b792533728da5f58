"""Estimates whether a bot can take one more match without running out of time in any."""

from collections import defaultdict, deque
from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from duelhall.positions import Position
from duelhall.supervisor import usable_cores
from duelhall_protocol.messages import Clock

# One player's moves in a long match.
_MOVES_PER_MATCH = 60
_MOVES_REMEMBERED = 100

# What a move costs besides thinking: the way to a worker, to the server and back.
_MOVE_OVERHEAD_S = 0.01

# Workers start one at a time, so more cores than these are no help in a sudden rush.
_MAX_CORES = 4


class MatchTerms(NamedTuple):
    """What decides how much work a match is."""

    game: str
    clock: Clock | None


class _TimedMove(NamedTuple):
    seconds: float
    share_of_budget: float


def move_budget_s(left_ms: int, increment_ms: int, move_ms: float) -> float:
    """Return the seconds for one move: a share of the clock that lasts for any number of moves."""
    return min(move_ms, left_ms / 30 + increment_ms / 2, left_ms / 3) / 1000


def format_match_count(count: int) -> str:
    return "1 match" if count == 1 else f"{count} matches"


class Workload:
    """Estimates a bot's capacity from its recent moves. `max_matches` replaces the estimate."""

    def __init__(self, move_ms: int, max_matches: int | None = None) -> None:
        self._move_ms = move_ms
        self._max_matches = max_matches
        self._cores = min(usable_cores(), _MAX_CORES)
        self._moves: defaultdict[str, deque[_TimedMove]] = defaultdict(
            lambda: deque(maxlen=_MOVES_REMEMBERED)
        )

    def record_move(self, position: Position, seconds: float) -> None:
        share = min(1, seconds / position.budget) if position.budget else 1
        self._moves[position.state["game"]].append(_TimedMove(seconds, share))

    def reason_to_decline(self, offered: MatchTerms, running: Collection[MatchTerms]) -> str | None:
        """Return why the bot should decline, in words for the challenger, or else None."""
        count = format_match_count(len(running))
        if self._max_matches is not None:
            is_full = len(running) >= self._max_matches
            return f"it is playing {count}, which is its limit" if is_full else None
        matches = [offered, *running]
        average = {game: self._average_move(game) for game in {each.game for each in matches}}
        cores = sum(self._cores_needed(clock, average[game]) for game, clock in matches)
        if not offered.clock or cores <= self._cores:
            return None
        return (
            f"it is playing {count}, and could not keep up with one more at this clock; "
            "try a longer clock, or again later"
        )

    def _average_move(self, game: str) -> _TimedMove:
        """Return the average of recent moves. Before the first, assume the whole budget is used."""
        moves = self._moves[game] or [_TimedMove(0, 1)]
        return _TimedMove(*map(fmean, zip(*moves, strict=True)))

    def _cores_needed(self, clock: Clock | None, average: _TimedMove) -> float:
        """Return the share of a core that keeps the bot in time if its opponent answers at once."""
        if not clock:
            return 0  # Its moves wait until a worker is free.
        initial, increment = clock["initial_ms"], clock["increment_ms"]
        # Some bots take a fixed time and others a fixed share of the budget, so assume the larger.
        budget = move_budget_s(initial, increment, self._move_ms)
        seconds = max(average.seconds, average.share_of_budget * budget) + _MOVE_OVERHEAD_S
        return min(1, 1000 * seconds / (initial / _MOVES_PER_MATCH + increment))
