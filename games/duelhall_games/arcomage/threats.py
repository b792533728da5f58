"""Estimates the risk that a hidden hand holds a card that wins at once."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb, inf

import cython

from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.constants import HAND_SIZE, STATS
from duelhall_games.arcomage.pool import Pool

TOWER = cython.declare(cython.int, STATS.index("tower"))
BRICKS = cython.declare(cython.int, STATS.index("bricks"))


def largest_change(effect: str) -> float:
    """Return an upper bound on how much this effect can change a tower or a stock."""
    copies_a_stat = re.search(r"(?<![<>=])=(?!=)", effect)
    return inf if copies_a_stat else sum(map(float, re.findall(r"[0-9]+", effect)), 0.0)


class Threats:
    """The threats from a hand that may hold any of the pool's cards that are not `visible`."""

    def __init__(
        self, pool: Pool, visible: Iterable[str], largest_changes: Sequence[float] | None = None
    ) -> None:
        """`largest_changes` has each card's `largest_change`. It only makes `risk` faster."""
        cards: dict[str, Card] = pool.cards
        self._largest_changes = list(largest_changes or [inf] * len(cards))
        self.unseen = []
        to_skip: dict[str, int] = dict(Counter(visible))
        for name in pool.deck:
            if to_skip.get(name):
                to_skip[name] -= 1
            else:
                self.unseen.append(cards[name])

    def risk(self, castles: Castles, seat: cython.int) -> cython.double:
        """Return the probability that `seat` can win with one card, with its present stocks."""
        after: Castles = castles.copy()
        winning_cards: cython.int = 0
        gap: cython.double = _gap_to_victory(castles, seat)
        card: Card
        for card in self.unseen:
            change: cython.double = self._largest_changes[card.number]
            if change >= gap and card.cost <= castles.get(seat, card.resource):
                after.copy_from(castles)
                card.play(after, seat)
                result = after.outcome()
                winning_cards += result is not None and result.winner == seat
        return self.chance_of_holding(winning_cards) if winning_cards else 0

    def chance_of_holding(self, cards: int) -> float:
        """Return the probability that a hand holds at least one of this many unseen cards."""
        total = max(len(self.unseen), HAND_SIZE)
        return 1 - comb(total - cards, HAND_SIZE) / comb(total, HAND_SIZE)


def _gap_to_victory(castles: Castles, seat: cython.int) -> float:
    """Return the least by which a tower or a stock must change for `seat` to win."""
    stocks = [castles.get(seat, BRICKS + kind) for kind in range(3)]
    return min(
        castles.get(1 - seat, TOWER),
        castles.tavern.win_tower - castles.get(seat, TOWER),
        castles.tavern.win_resources - (min(stocks) if castles.tavern.needs_all else max(stocks)),
    )
