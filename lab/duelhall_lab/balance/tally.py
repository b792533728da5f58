"""The three tables, as counts and as moving averages, and the figures about whole games."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PlainSerializer, PlainValidator

from duelhall_games import Ratios, Result
from duelhall_lab.work.ground import points
from duelhall_lab.work.rates import Rate

DECAY = 0.999

# So that a pair that has met once has no ratio of 0 or 1 to multiply by.
_EVEN_GAMES = 10

Table = Annotated[
    NDArray[np.float64],
    PlainValidator(lambda rows: np.asarray(rows, dtype=np.float64)),
    PlainSerializer(lambda table: table.tolist()),
]


class Record(NamedTuple):
    """One game."""

    cards: Sequence[Sequence[int]]
    """By seat, the places in the pool of those that count for it, each once."""

    result: Result
    turns: int


class Tally(BaseModel, frozen=True):
    """Each table has a row for each card, and two columns: beside each card, then against each.

    A card beside itself is the card alone.
    """

    games: Table
    points: Table
    moved: Table
    """What the moving averages would be had they begun at 0. Such tallies can be joined."""

    lengths: Counter[int]
    endings: Counter[str]
    first_points: float

    @classmethod
    def of(cls, size: int, records: Iterable[Record] = ()) -> Self:
        games = list(records)
        # A row for each side of each game, in order: its own cards, and then the other side's.
        held = np.zeros((2 * len(games), 2 * size), dtype=np.intp)
        for row, cards in enumerate(own for record in games for own in record.cards):
            held[row, list(cards)] = 1
        held[:, size:] = held[np.arange(len(held)) ^ 1, :size]
        scores = np.array([points(record.result, seat) for record in games for seat in (0, 1)])
        faded = (1 - DECAY) * DECAY ** np.arange(len(held))
        counts, won, moved = np.zeros((3, size, 2 * size))
        for card in range(size):
            rows = np.flatnonzero(held[:, card])
            cells, gains = held[rows], held[rows] * scores[rows, None]
            counts[card], won[card] = cells.sum(axis=0), gains.sum(axis=0)
            # What a game has added fades once for each later game in the same cell.
            moved[card] = (gains * faded[cells.sum(axis=0) - cells.cumsum(axis=0)]).sum(axis=0)
        return cls(
            games=counts,
            points=won,
            moved=moved,
            lengths=Counter(record.turns for record in games),
            endings=Counter(record.result.reason for record in games),
            first_points=scores[::2].sum(),
        )

    def then(self, later: "Tally") -> "Tally":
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
        """Each began at 0.5."""
        return 0.5 * DECAY**self.games + self.moved

    def rates(self) -> NDArray[np.float64]:
        return np.where(self.games > 0, self.points / np.maximum(self.games, 1), 0.5)

    def rate(self, row: int, column: int) -> Rate:
        return Rate(float(self.points[row, column]), int(self.games[row, column]))

    def ratios(self, rules: str, cards: list[str], *, moving: bool) -> Ratios:
        steadied = (self.points + _EVEN_GAMES / 2) / (self.games + _EVEN_GAMES)
        table = (self.averages() if moving else steadied).round(4).clip(0.0001, 0.9999)
        beside, against = (half.tolist() for half in np.hsplit(table, 2))
        return Ratios(rules=rules, games=self.played, cards=cards, beside=beside, against=against)
