"""Fits a price to each effect of a card. The unit is one resource, or one generator's turn."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from duelhall_bots.arcomage.scorer.prices import EFFECTS, CardPrices, effects
from duelhall_games.arcomage.pool import Pool


def fit_prices(pool: Pool, usual: Mapping[str, float] | None = None) -> dict[str, float]:
    """Return the prices that explain the cards' costs best, by least squares.

    If several do so equally well, return those nearest to the `usual` ones.
    """
    amounts = _effect_matrix(pool)
    start = np.array([usual[each] if usual else 0 for each in EFFECTS])
    costs = np.array([card.cost for card in pool.cards.values()])
    change, *_ = np.linalg.lstsq(amounts, costs - amounts @ start)
    return dict(zip(EFFECTS, (start + change).tolist(), strict=True))


def undetermined_effects(pool: Pool) -> list[str]:
    """Return the effects that no card has, or that only come together with others."""
    amounts = _effect_matrix(pool)
    settled = np.isclose((np.linalg.pinv(amounts) @ amounts).diagonal(), 1)
    return [effect for effect, is_settled in zip(EFFECTS, settled, strict=True) if not is_settled]


def _effect_matrix(pool: Pool) -> NDArray[np.float64]:
    return np.array([list(effects(card).values()) for card in pool.cards.values()], dtype=float)


def bargains(pool: Pool, prices: Mapping[str, float]) -> dict[str, float]:
    """Return each card's worth less its cost, from the most undervalued to the most overvalued."""
    return dict(sorted(CardPrices(pool, prices).bargain.items(), key=lambda pair: -pair[1]))


def payback(cost: float, saving: float) -> float:
    """Return after how many uses an investment has paid for itself, if each saves `saving`."""
    return max(cost, 0) / saving if saving > 0 else math.inf


def paybacks(pool: Pool, prices: Mapping[str, float]) -> dict[str, float]:
    """Return the turns in which each card's new generators repay the rest of its cost."""
    worth, turns = CardPrices(pool, prices).worth, {}
    for name, card in pool.cards.items():
        if (gained := card.typical.generators) > 0:
            other_effects = worth[name] - gained * prices["generators"]
            turns[name] = payback(card.cost - other_effects, gained)
    return turns
