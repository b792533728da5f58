"""The generalised sequential probability ratio test, over pairs of games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from duelhall_lab.stats.pair_scores import PAIR_SCORES, expected_score
from duelhall_protocol import DuelhallError

_MAX_ELO = 1000


@dataclass(frozen=True)
class Sprt:
    """A test of whether the first bot is `elo1` stronger than the second (H1), or `elo0` (H0)."""

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    """The chance of accepting H1 when the difference is `elo0`."""

    beta: float = 0.05
    """The chance of accepting H0 when the difference is `elo1`."""

    def __post_init__(self) -> None:
        if not -_MAX_ELO <= self.elo0 < self.elo1 <= _MAX_ELO:
            raise DuelhallError(
                f"the SPRT's bounds must rise, and lie from -{_MAX_ELO} to {_MAX_ELO}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise DuelhallError("the SPRT's error rates must be above 0 and below 0.5")

    @property
    def limits(self) -> tuple[float, float]:
        """Wald's limits: the log-likelihood ratios at which the test accepts H0 and H1."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, pairs: Sequence[int]) -> float:
        """Return the log-likelihood ratio of H1 to H0, given the counts of `Report.pairs`."""
        h0_loss = _likelihood_loss(pairs, expected_score(self.elo0))
        return h0_loss - _likelihood_loss(pairs, expected_score(self.elo1))

    def verdict(self, pairs: Sequence[int]) -> Literal["H0", "H1"] | None:
        """Return the hypothesis that is accepted, or None if the test needs more games."""
        llr, (lower, upper) = self.llr(pairs), self.limits
        return "H1" if llr >= upper else "H0" if llr <= lower else None


def _likelihood_loss(pairs: Sequence[int], mean: float) -> float:
    """Return the log-likelihood lost by holding the distribution of pair scores to this mean.

    The likeliest such distribution is the observed one divided by 1 + tilt * (score - mean), for
    the tilt that loses most. At either end of the tilt's range, weight goes to a sweep that has
    not been seen yet, so a short run of equal results is not taken for certainty.
    """
    gaps = [(count, score - mean) for count, score in zip(pairs, PAIR_SCORES, strict=True) if count]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(24):
        tilt = (low + high) / 2
        slope = 0.0
        for count, gap in gaps:
            slope += count * gap / (1 + tilt * gap)
        low, high = (tilt, high) if slope > 0 else (low, tilt)
    return sum(count * math.log1p(tilt * gap) for count, gap in gaps)
