"""Turns results into ranks and points, and points into a confidence interval."""

import math
from collections.abc import Sequence

Z_95 = 1.96
"""The standard deviations on either side of a mean that hold 95% of a normal distribution."""


def points_for(seat: int, winner: int | None) -> float:
    """Return 1 if `seat` won, 0 if it lost, and a half if there is no winner."""
    return 0.5 if winner is None else float(winner == seat)


def ranks_by_score(scores: Sequence[float]) -> list[int]:
    """Return each seat's rank: 1 for the highest score. Equals share a rank, as in 1, 1, 3."""
    return [1 + sum(other > score for other in scores) for score in scores]


def ranks_by_winner(winner: int | None, seats: int) -> list[int]:
    """Return the ranks when all but the winner are equal. Without a winner, all have rank 1."""
    return [1 if winner in (seat, None) else 2 for seat in range(seats)]


def sole_winner(ranks: Sequence[int]) -> int | None:
    """Return the only seat of rank 1, or None if several share it."""
    return ranks.index(1) if ranks.count(1) == 1 else None


def points_by_rank(seat: int, ranks: Sequence[int]) -> float:
    """Return the share of its rivals that `seat` has beaten, with a half for each equal one."""
    rivals = [rank for other, rank in enumerate(ranks) if other != seat]
    beaten = sum(0.5 if rank == ranks[seat] else rank > ranks[seat] for rank in rivals)
    return beaten / len(rivals) if rivals else 0.5


def wilson_interval(points: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for the share of points. Draws only make it more cautious."""
    share = points / games if games else 0.5
    size = games + Z_95**2
    centre = (points + Z_95**2 / 2) / size
    margin = Z_95 * math.sqrt(games * share * (1 - share) + Z_95**2 / 4) / size
    return max(0.0, centre - margin), min(1.0, centre + margin)
