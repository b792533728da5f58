"""Turns results into points, and points into a confidence interval."""

import math

Z_95 = 1.96
"""The standard deviations on either side of a mean that hold 95% of a normal distribution."""


def points_for(seat: int, winner: int | None) -> float:
    """Return 1 if `seat` won, 0 if it lost, and a half if there is no winner."""
    return 0.5 if winner is None else float(winner == seat)


def wilson_interval(points: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for the share of points. Draws only make it more cautious."""
    share = points / games if games else 0.5
    size = games + Z_95**2
    centre = (points + Z_95**2 / 2) / size
    margin = Z_95 * math.sqrt(games * share * (1 - share) + Z_95**2 / 4) / size
    return max(0.0, centre - margin), min(1.0, centre + margin)
