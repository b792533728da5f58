"""The scale of all ratings, and the Glicko-2 formula that rates two seats on it.

The formula follows Mark Glickman's "Example of the Glicko-2 system".
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

_SCALE = 173.7178
CENTRE = 1500.0
_MAX_DEVIATION = 350.0
_INITIAL_VOLATILITY = 0.06
_TAU = 0.5
_TOLERANCE = 1e-6

# With a rating period for each match, an uncapped volatility creeps up until the ratings diverge.
_MAX_VOLATILITY = 0.1
_MIN_RATING, _MAX_RATING = CENTRE - 2500, CENTRE + 2500

_PROVISIONAL_DEVIATION = 110.0

DRIFT = _SCALE * _INITIAL_VOLATILITY
"""The standard deviation by which a strength is taken to change in one rating period."""


def is_provisional(deviation: float) -> bool:
    """Whether a rating with this deviation is too uncertain to rank among the settled ones."""
    return deviation > _PROVISIONAL_DEVIATION


@dataclass(frozen=True)
class Rating:
    """A player's rating. The defaults are a newcomer's. Only Glicko-2 uses the volatility."""

    rating: float = CENTRE
    deviation: float = _MAX_DEVIATION
    volatility: float = _INITIAL_VOLATILITY

    @property
    def low(self) -> float:
        """The low end of the rating's 95% range, by which players are ranked."""
        return self.rating - 2 * self.deviation

    def bounded(self) -> "Rating":
        """Return the rating with its figures held within the scale's limits."""
        rating = min(max(self.rating, _MIN_RATING), _MAX_RATING)
        return Rating(rating, min(self.deviation, _MAX_DEVIATION), self.volatility)

    def after_idling(self, periods: int) -> "Rating":
        """Return the rating with its deviation widened for periods in which no game was played."""
        if periods <= 0:
            return self
        wider = math.hypot(self.deviation, DRIFT * math.sqrt(periods))
        return replace(self, deviation=min(wider, _MAX_DEVIATION))

    def after(self, games: Sequence[tuple["Rating", float]]) -> "Rating":
        """Return the rating after one period. Each game is an opponent and a score: 1, 0.5 or 0."""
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
        return Rating(
            CENTRE + _SCALE * (mu + phi**2 * surprise), phi * _SCALE, volatility
        ).bounded()


def _next_volatility(volatility: float, phi: float, variance: float, delta: float) -> float:
    """Return the new volatility, found from the root of the paper's f by the Illinois method."""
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
