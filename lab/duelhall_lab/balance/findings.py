"""Finds the statistically significant results in a tally of games.

They are the cards that are too strong or too weak, whether the card or a bot is the cause, and
circles: three cards that beat each other as rock, paper and scissors do.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from duelhall_lab.balance.tally import Tally
from duelhall_lab.stats.rates import SIGNIFICANCE_LEVEL, Rate, significant

MARGIN = 0.03
"""How far from typical an outlier must be. Enough games would tell any card from the rest."""

_MAX_CIRCLES = 10


class Standing(NamedTuple):
    """One card's win rate, moving average and verdict."""

    rate: Rate
    average: float
    verdict: str
    """`strong`, `weak`, or empty for a card that is no outlier."""


class Circle(NamedTuple):
    """Three cards of which each beats the next, and the last beats the first."""

    cards: tuple[int, int, int]
    rates: list[Rate]


def typical_rate(tally: Tally) -> float:
    """Return the mean card's win rate. It is above a half in Arcomage, where winners draw more."""
    return Rate(float(tally.points.diagonal().sum()), int(tally.games.diagonal().sum())).value


def standings(tally: Tally) -> list[Standing]:
    """Return each card's standing, in the pool's order."""
    rates, typical = [tally.rate(card, card) for card in range(tally.size)], typical_rate(tally)
    averages, found = tally.averages().diagonal().tolist(), []
    are_significant = significant([rate.z_from(typical) for rate in rates])
    for rate, average, is_significant in zip(rates, averages, are_significant, strict=True):
        is_outlier = is_significant and abs(rate.value - typical) >= MARGIN
        verdict = "strong" if rate.value > typical else "weak"
        found.append(Standing(rate, average, verdict if is_outlier else ""))
    return found


def diagnoses(first: Tally, second: Tally, bots: list[str]) -> list[str]:
    """Say for each outlier whether the card or one bot is the cause, given two bots' tallies."""
    pairs = list(zip(standings(first), standings(second), strict=True))
    shift = typical_rate(first) - typical_rate(second)
    # Only outliers need explaining, so only they count towards the false alarms.
    outliers = [card for card, (one, other) in enumerate(pairs) if one.verdict or other.verdict]
    zs = [
        one.rate.z_against(Rate(other.rate.points + shift * other.rate.games, other.rate.games))
        for one, other in (pairs[card] for card in outliers)
    ]
    found = [""] * first.size
    for card, z, differs in zip(outliers, zs, significant(zs), strict=True):
        verdicts = [standing.verdict for standing in pairs[card]]
        low, high = (1, 0) if z > 0 else (0, 1)
        if verdicts[0] == verdicts[1]:
            found[card] = f"{verdicts[0]} with both"
        elif not differs:
            found[card] = "too few games to tell"
        elif verdicts[low] == "weak":
            found[card] = f"misused by {bots[low]}"
        else:
            found[card] = f"unanswered, or better used, by {bots[high]}"
    return found


def circles(tally: Tally) -> list[Circle]:
    """Return the most certain circles. If the pool has none, one report in twenty shows any."""
    if not (candidates := 2 * math.comb(tally.size, 3)):
        return []
    threshold = NormalDist().inv_cdf(1 - min(0.25, (SIGNIFICANCE_LEVEL / candidates) ** (1 / 3)))
    zs = ((tally.rates() - 0.5) * 2 * np.sqrt(tally.games))[:, tally.size :]
    beats = zs > threshold
    found = [
        (min(zs[a, b], zs[b, c], zs[c, a]), (a, b, c))
        for a, b in np.argwhere(np.triu(beats)).tolist()
        for c in np.flatnonzero(beats[b] & beats[:, a]).tolist()
        if c > a
    ]
    return [
        Circle((a, b, c), [tally.rate(x, tally.size + y) for x, y in ((a, b), (b, c), (c, a))])
        for _, (a, b, c) in sorted(found, reverse=True)[:_MAX_CIRCLES]
    ]
