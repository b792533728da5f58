"""The price of each effect, in one generator's turns: that is, in resources."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from duelhall_bots.arcomage.scorer.market import EFFECTS, Market, effects
from duelhall_games.arcomage.pool import Pool


def fit_prices(pool: Pool, usual: Mapping[str, float] | None = None) -> dict[str, float]:
    """Those that explain the cards' costs best, by least squares.

    Where several do, the nearest to the `usual` ones.
    """
    amounts, start = _amounts(pool), np.array([usual[each] if usual else 0 for each in EFFECTS])
    costs = np.array([card.cost for card in pool.cards.values()])
    change, *_ = np.linalg.lstsq(amounts, costs - amounts @ start)
    return dict(zip(EFFECTS, (start + change).tolist(), strict=True))


def unsettled(pool: Pool) -> list[str]:
    """The effects that no card has, or that only come together with others."""
    amounts = _amounts(pool)
    settled = np.isclose((np.linalg.pinv(amounts) @ amounts).diagonal(), 1)
    return [effect for effect, is_so in zip(EFFECTS, settled, strict=True) if not is_so]


def _amounts(pool: Pool) -> NDArray[np.float64]:
    return np.array([list(effects(card).values()) for card in pool.cards.values()], dtype=float)


def bargains(pool: Pool, prices: Mapping[str, float]) -> dict[str, float]:
    """Each card's worth less its cost, from the most undervalued to the most overvalued."""
    return dict(sorted(Market(pool, prices).bargain.items(), key=lambda pair: -pair[1]))


def payback(cost: float, saving: float) -> float:
    """The uses, each of which saves `saving`, after which an investment has paid for itself."""
    return max(cost, 0) / saving if saving > 0 else math.inf


def paybacks(pool: Pool, prices: Mapping[str, float]) -> dict[str, float]:
    """For each card that gains generators: the turns, once its other effects are paid for."""
    worth, turns = Market(pool, prices).worth, {}
    for name, card in pool.cards.items():
        if (gained := card.typical.generators) > 0:
            other_effects = worth[name] - gained * prices["generators"]
            turns[name] = payback(card.cost - other_effects, gained)
    return turns
