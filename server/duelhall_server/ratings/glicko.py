"""Glicko-2, after Mark Glickman's "Example of the Glicko-2 system"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

_SCALE = 173.7178
CENTRE = 1500.0
_MAX_DEVIATION = 350.0
_VOLATILITY = 0.06
_TAU = 0.5
_TOLERANCE = 1e-6

# With a rating period for each match, an uncapped volatility creeps up until the ratings diverge.
_MAX_VOLATILITY = 0.1
_LOWEST, _HIGHEST = CENTRE - 2500, CENTRE + 2500

_SETTLED_DEVIATION = 110.0


def is_provisional(deviation: float) -> bool:
    return deviation > _SETTLED_DEVIATION


@dataclass(frozen=True)
class Rating:
    rating: float = CENTRE
    deviation: float = _MAX_DEVIATION
    volatility: float = _VOLATILITY

    @property
    def low(self) -> float:
        """The low end of the rating's 95% range, by which players are placed."""
        return self.rating - 2 * self.deviation

    def after_idling(self, periods: int) -> "Rating":
        """Widens the deviation for rating periods in which no game was played."""
        if periods <= 0:
            return self
        wider = math.hypot(self.deviation, _SCALE * _VOLATILITY * math.sqrt(periods))
        return replace(self, deviation=min(wider, _MAX_DEVIATION))

    def after(self, games: Sequence[tuple["Rating", float]]) -> "Rating":
        """Rates one period. Each game is an opponent and our score: 1, 0.5 or 0."""
        mu, phi = (self.rating - CENTRE) / _SCALE, self.deviation / _SCALE
        information = surprise = 0.0
        for opponent, score in games:
            weight = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
            expected = 1 / (1 + math.exp(-weight * (self.rating - opponent.rating) / _SCALE))
            information += weight**2 * expected * (1 - expected)
            surprise += weight * (score - expected)
        volatility = _next_volatility(self.volatility, phi, 1 / information, surprise / information)
        volatility = min(volatility, _MAX_VOLATILITY)
        phi = 1 / math.sqrt(1 / (phi**2 + volatility**2) + information)
        rating = min(max(CENTRE + _SCALE * (mu + phi**2 * surprise), _LOWEST), _HIGHEST)
        return Rating(rating, min(phi * _SCALE, _MAX_DEVIATION), volatility)


def _next_volatility(volatility: float, phi: float, variance: float, delta: float) -> float:
    """Finds the root of the paper's f by the Illinois method."""
    start = math.log(volatility**2)

    def f(x: float) -> float:
        spread = phi**2 + variance + math.exp(x)
        return math.exp(x) * (delta**2 - spread) / (2 * spread**2) - (x - start) / _TAU**2

    a = start
    if delta**2 > phi**2 + variance:
        b = math.log(delta**2 - phi**2 - variance)
    else:
        b = start - _TAU
        while f(b) < 0:
            b -= _TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return math.exp(a / 2)
