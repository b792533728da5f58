"""Low quantiles of the beta distribution, so that a duel needs no SciPy."""

import itertools
import math


def beta_quantile(a: float, b: float, probability: float) -> float:
    """Return the x below which Beta(a, b) has this probability, for b >= 1 and probability < 1/3.

    Within those limits x lies below the mean, and the logarithm of the distribution function is
    concave in log x. So Newton's method, started at the mean, always converges.
    """
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    x = a / (a + b)
    for _ in range(50):
        fraction = _continued_fraction(a, b, x) / a
        log_cdf = a * math.log(x) + b * math.log1p(-x) - log_beta + math.log(fraction)
        step = (math.log(probability) - log_cdf) * fraction * (1 - x)
        x *= math.exp(step)
        if abs(step) < 1e-9 * (1 - x):  # Each step squares the error.
            break
    return x


def _continued_fraction(a: float, b: float, x: float) -> float:
    """Evaluate the continued fraction of the incomplete beta function, by Lentz's method."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value = d
    for m in itertools.count(1):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            c, d = 1 + term / c, 1 / (1 + term * d)
            value *= c * d
        if abs(c * d - 1) < 1e-14:
            break
    return value
