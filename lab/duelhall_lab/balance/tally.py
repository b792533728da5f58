"""Counts how each card fares alone, beside each other card, and against each other card."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PlainSerializer, PlainValidator

from duelhall_games import Ratios, Result
from duelhall_lab.stats.rates import Rate
from duelhall_protocol.scoring import points_for

DECAY = 0.999
"""The share of a moving average that each new game leaves in place."""

# Imagined draws, so that two cards that have met once get no ratio of 0 or 1 to multiply by.
_PRIOR_GAMES = 10

Table = Annotated[
    NDArray[np.float64],
    PlainValidator(lambda rows: np.asarray(rows, dtype=np.float64)),
    PlainSerializer(lambda table: table.tolist()),
]


class GameRecord(NamedTuple):
    cards: Sequence[Sequence[int]]
    """For each seat, the index in the pool of each card that counts for it, without repeats."""

    result: Result
    turns: int


class Tally(BaseModel, frozen=True):
    """The results of some games, by card. Its fields are saved in `run.json`.

    Each table has a row for each card. Its left half has a column for being beside each card, and
    its right half one for being against each. A card beside itself is the card alone.
    """

    games: Table
    points: Table
    moved: Table
    """The moving averages as if they had begun at 0, a form in which tallies can be joined."""

    lengths: Counter[int]
    endings: Counter[str]
    first_points: float

    @classmethod
    def of(cls, size: int, records: Iterable[GameRecord] = ()) -> Self:
        """Tally these games, in order, for a pool of `size` cards."""
        games = list(records)
        # A row for each side of each game, in order: its own cards, and then the other side's.
        held = np.zeros((2 * len(games), 2 * size), dtype=np.intp)
        for row, cards in enumerate(own for record in games for own in record.cards):
            held[row, list(cards)] = 1
        held[:, size:] = held[np.arange(len(held)) ^ 1, :size]
        scores = np.array([points_for(seat, g.result.winner) for g in games for seat in (0, 1)])
        weights = (1 - DECAY) * DECAY ** np.arange(len(held))
        counts, won, moved = np.zeros((3, size, 2 * size))
        for card in range(size):
            rows = np.flatnonzero(held[:, card])
            cells, gains = held[rows], held[rows] * scores[rows, None]
            counts[card], won[card] = cells.sum(axis=0), gains.sum(axis=0)
            # What a game has added fades once for each later game in the same cell.
            moved[card] = (gains * weights[cells.sum(axis=0) - cells.cumsum(axis=0)]).sum(axis=0)
        return cls(
            games=counts,
            points=won,
            moved=moved,
            lengths=Counter(record.turns for record in games),
            endings=Counter(record.result.reason for record in games),
            first_points=scores[::2].sum(),
        )

    def followed_by(self, later: "Tally") -> "Tally":
        return Tally(
            games=self.games + later.games,
            points=self.points + later.points,
            moved=self.moved * DECAY**later.games + later.moved,
            lengths=self.lengths + later.lengths,
            endings=self.endings + later.endings,
            first_points=self.first_points + later.first_points,
        )

    @property
    def size(self) -> int:
        return len(self.games)

    @property
    def played(self) -> int:
        return self.lengths.total()

    @property
    def first_player(self) -> Rate:
        return Rate(self.first_points, self.played)

    @property
    def mean_length(self) -> float:
        return sum(turns * count for turns, count in self.lengths.items()) / max(self.played, 1)

    def averages(self) -> NDArray[np.float64]:
        """Return the table of moving averages, each of which began at 0.5."""
        return 0.5 * DECAY**self.games + self.moved

    def rates(self) -> NDArray[np.float64]:
        return np.where(self.games > 0, self.points / np.maximum(self.games, 1), 0.5)

    def rate(self, row: int, column: int) -> Rate:
        return Rate(float(self.points[row, column]), int(self.games[row, column]))

    def ratios(self, rules: str, cards: list[str], *, moving: bool) -> Ratios:
        """Return the tables for a deck generator, from the moving averages or from all games."""
        smoothed = (self.points + _PRIOR_GAMES / 2) / (self.games + _PRIOR_GAMES)
        table = (self.averages() if moving else smoothed).round(4).clip(0.0001, 0.9999)
        beside, against = (half.tolist() for half in np.hsplit(table, 2))
        return Ratios(rules=rules, games=self.played, cards=cards, beside=beside, against=against)
