"""What a tally shows beyond its noise."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from duelhall_lab.balance.tally import Tally
from duelhall_lab.work.rates import FALSE_ALARMS, Rate, significant

MARGIN = 0.03
"""Enough games tell any card from the rest, so an outlier must also be this far out."""

_MOST_CIRCLES = 10


class Standing(NamedTuple):
    rate: Rate
    average: float
    verdict: str
    """`strong`, `weak`, or empty for a card that is no outlier."""


class Circle(NamedTuple):
    cards: tuple[int, int, int]
    """Each beats the next, and the last the first."""

    rates: list[Rate]


def typical_rate(tally: Tally) -> float:
    """Not always a half: in Arcomage the winner tends to have drawn more cards."""
    return Rate(float(tally.points.diagonal().sum()), int(tally.games.diagonal().sum())).value


def standings(tally: Tally) -> list[Standing]:
    """In the pool's order."""
    rates, typical = [tally.rate(card, card) for card in range(tally.size)], typical_rate(tally)
    are_sure = significant([rate.z_from(typical) for rate in rates])
    stand_out = [
        sure and abs(r.value - typical) >= MARGIN for r, sure in zip(rates, are_sure, strict=True)
    ]
    return [
        Standing(
            rate, average, ("strong" if rate.value > typical else "weak") if is_outlier else ""
        )
        for rate, average, is_outlier in zip(
            rates, tally.averages().diagonal().tolist(), stand_out, strict=True
        )
    ]


def diagnoses(first: Tally, second: Tally, bots: list[str]) -> list[str]:
    """For each card, whether its ratio is its own doing or one bot's."""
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
    """The surest first. In a pool with no circle, one report in twenty would show any."""
    if not (candidates := 2 * math.comb(tally.size, 3)):
        return []
    sure = NormalDist().inv_cdf(1 - min(0.25, (FALSE_ALARMS / candidates) ** (1 / 3)))
    zs = ((tally.rates() - 0.5) * 2 * np.sqrt(tally.games))[:, tally.size :]
    beats = zs > sure
    found = [
        (min(zs[a, b], zs[b, c], zs[c, a]), (a, b, c))
        for a, b in np.argwhere(np.triu(beats)).tolist()
        for c in np.flatnonzero(beats[b] & beats[:, a]).tolist()
        if c > a
    ]
    return [
        Circle((a, b, c), [tally.rate(x, tally.size + y) for x, y in ((a, b), (b, c), (c, a))])
        for _, (a, b, c) in sorted(found, reverse=True)[:_MOST_CIRCLES]
    ]
