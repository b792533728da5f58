"""Win rates, and whether two of them differ by more than chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from duelhall_protocol.scoring import wilson_interval

SIGNIFICANCE_LEVEL = 0.05


class Rate(NamedTuple):
    """The points won in a number of games, where a draw is half a point."""

    points: float
    games: int

    @property
    def value(self) -> float:
        return self.points / self.games if self.games else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.points, self.games)

    def z_from(self, expected: float) -> float:
        """Return how many standard errors this rate lies above `expected`."""
        variance = expected * (1 - expected)
        return (self.value - expected) * math.sqrt(self.games / variance) if variance else 0.0

    def z_against(self, other: "Rate") -> float:
        """Return how many standard errors this rate lies above another measured rate."""
        if not self.games or not other.games:
            return 0.0
        pooled = (self.points + other.points) / (self.games + other.games)
        variance = pooled * (1 - pooled) * (1 / self.games + 1 / other.games)
        return (self.value - other.value) / math.sqrt(variance) if variance else 0.0

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} ({low:.1%} to {high:.1%})"


def significant(z_scores: Sequence[float]) -> list[bool]:
    """Return which z-scores are significant, by Holm's method.

    If nothing really differs, the chance of calling any of them significant is 5%.
    """
    found = [False] * len(z_scores)
    for rank, index in enumerate(sorted(range(len(found)), key=lambda i: -abs(z_scores[i]))):
        p_value = math.erfc(abs(z_scores[index]) / math.sqrt(2))
        if p_value > SIGNIFICANCE_LEVEL / (len(found) - rank):
            break
        found[index] = True
    return found
