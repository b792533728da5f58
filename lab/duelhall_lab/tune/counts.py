"""The sums over some games from which the cards' win rates and strengths are worked out."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from pydantic import BaseModel

from duelhall_lab.balance.tally import GameRecord, Table, Tally
from duelhall_lab.stats.rates import Rate
from duelhall_protocol.scoring import points_for


class Counts(BaseModel, frozen=True):
    """The results of some games with one pool. Its fields are saved in `run.json`."""

    games: int
    held: Table
    """For each card, how often a seat has held it."""

    points: Table
    """For each card, the points that its holders have won."""

    together: Table
    """For each two cards, how often they were on one side, less how often on opposite sides."""

    first_points: float
    moves: int

    @classmethod
    def of(cls, size: int, records: Iterable[GameRecord] = ()) -> Self:
        """Count these games, for a pool of `size` cards."""
        games = list(records)
        held = np.zeros((2, len(games), size))
        for row, record in enumerate(games):
            for seat, cards in enumerate(record.cards):
                held[seat, row, list(cards)] = 1
        first = np.array([points_for(0, record.result.winner) for record in games])
        lead = held[0] - held[1]
        return cls(
            games=len(games),
            held=held.sum(axis=(0, 1)),
            points=first @ held[0] + (1 - first) @ held[1],
            together=lead.T @ lead,
            first_points=first.sum(),
            moves=sum(record.turns for record in games),
        )

    @classmethod
    def of_tally(cls, tally: Tally) -> Self:
        beside, against = np.hsplit(tally.games, 2)
        return cls(
            games=tally.played,
            held=tally.games.diagonal(),
            points=tally.points.diagonal(),
            together=beside - against,
            first_points=tally.first_points,
            moves=sum(moves * count for moves, count in tally.lengths.items()),
        )

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(**{name: value + getattr(other, name) for name, value in self})

    def rate(self, card: int) -> Rate:
        return Rate(float(self.points[card]), int(self.held[card]))

    def rates(self) -> list[Rate]:
        return [self.rate(card) for card in range(len(self.held))]
