"""Win rates, and whether two of them differ by more than chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Z = 1.96
FALSE_ALARMS = 0.05


class Rate(NamedTuple):
    points: float
    games: int

    @property
    def value(self) -> float:
        return self.points / self.games if self.games else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%. Draws only make it more cautious."""
        size = self.games + Z**2
        centre = (self.points + Z**2 / 2) / size
        margin = Z * math.sqrt(self.games * self.value * (1 - self.value) + Z**2 / 4) / size
        return max(0.0, centre - margin), min(1.0, centre + margin)

    def z_from(self, expected: float) -> float:
        spread = expected * (1 - expected)
        return (self.value - expected) * math.sqrt(self.games / spread) if spread else 0.0

    def z_against(self, other: "Rate") -> float:
        if not self.games or not other.games:
            return 0.0
        both = (self.points + other.points) / (self.games + other.games)
        variance = both * (1 - both) * (1 / self.games + 1 / other.games)
        return (self.value - other.value) / math.sqrt(variance) if variance else 0.0

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} ({low:.1%} to {high:.1%})"


def significant(zs: Sequence[float]) -> list[bool]:
    """Holm's method: if nothing differs, the chance of calling any of them so is 5%."""
    found = [False] * len(zs)
    for rank, place in enumerate(sorted(range(len(zs)), key=lambda place: -abs(zs[place]))):
        if math.erfc(abs(zs[place]) / math.sqrt(2)) > FALSE_ALARMS / (len(zs) - rank):
            break
        found[place] = True
    return found
