"""Estimates the risk that a hidden hand holds a card that wins at once."""

from collections import Counter
from collections.abc import Iterable
from math import comb

import cython

from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.constants import HAND_SIZE
from duelhall_games.arcomage.pool import Pool


class Threats:
    """The threats from a hand that may hold any of the pool's cards that are not `visible`."""

    def __init__(self, pool: Pool, visible: Iterable[str]) -> None:
        unseen = Counter(pool.deck) - Counter(visible)
        self.unseen = [pool.cards[name] for name in unseen.elements()]

    def risk(self, castles: Castles, seat: cython.int) -> cython.double:
        """Return the probability that `seat` can win with one card, with its present stocks."""
        after: Castles = castles.copy()
        winning_cards: cython.int = 0
        card: Card
        for card in self.unseen:
            if card.cost <= castles.get(seat, card.resource):
                after.copy_from(castles)
                card.play(after, seat)
                result = after.outcome()
                winning_cards += result is not None and result.winner == seat
        return self.chance_of_holding(winning_cards) if winning_cards else 0

    def chance_of_holding(self, cards: int) -> float:
        """Return the probability that a hand holds at least one of this many unseen cards."""
        total = max(len(self.unseen), HAND_SIZE)
        return 1 - comb(total - cards, HAND_SIZE) / comb(total, HAND_SIZE)
