"""Values Arcomage's cards by the fitted price of each effect, in units of one resource."""

from collections.abc import Mapping

from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.constants import RESOURCES, STATS
from duelhall_games.arcomage.pool import Pool

EFFECTS = {
    "tower": "a floor of the tower",
    "wall": "a stone of the wall",
    "tower-damage": "a point of damage to the tower alone",
    "wall-damage": "a point to the wall alone",
    "direct-damage": "a point to the wall and then the tower",
    "generators": "a generator gained",
    "sabotage": "a generator destroyed",
    "stocks": "a resource gained",
    "plunder": "a resource destroyed",
    "again": "another move",
}

_EPSILON = 1e-9


def effects(card: Card) -> dict[str, float]:
    """Return how much of each of `EFFECTS` the card typically brings."""
    return {
        name: card.moves_again if name == "again" else getattr(card.typical, name.replace("-", "_"))
        for name in EFFECTS
    }


class CardPrices:
    """The value of a pool's cards.

    `worth` is the price of each card's effects, and `bargain` is that less its cost. Each list of
    rates gives what one brick, one gem and one recruit buy on average.
    """

    def __init__(self, pool: Pool, prices: Mapping[str, float]) -> None:
        amounts = {name: effects(card) for name, card in pool.cards.items()}
        self.worth = {
            name: sum(prices[effect] * amount for effect, amount in own.items())
            for name, own in amounts.items()
        }
        self.bargain = {name: self.worth[name] - card.cost for name, card in pool.cards.items()}

        def bought(*kinds: str) -> list[float]:
            """Return what one unit of each resource buys, over the cards that it pays for."""
            rates = []
            for resource in RESOURCES:
                deck = [name for name in pool.deck if STATS[pool.cards[name].resource] == resource]
                amount = sum(amounts[name][kind] for name in deck for kind in kinds)
                rates.append(max(amount, 0) / max(sum(map(self.worth.__getitem__, deck)), _EPSILON))
            return rates

        self.tower_rates, self.wall_rates = bought("tower"), bought("wall")
        self.damage_rates = bought("tower-damage", "direct-damage")

        direct, piercing, wearing = (
            max(0, sum(amounts[name][f"{kind}-damage"] for name in pool.deck))
            for kind in ("direct", "tower", "wall")
        )
        self.blocked_share = direct / max(direct + piercing + wearing, _EPSILON)
        """The share of damage that a wall stops: tower damage passes, and wall damage wears it."""

        self.stone_price = max(prices["wall"], _EPSILON)
