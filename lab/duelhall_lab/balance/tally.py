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
        games, won, moved = np.zeros((3, 2 * size * size))
        lengths, endings, first_points = Counter[int](), Counter[str](), 0.0
        for record in records:
            sides = [np.fromiter(cards, np.intp) for cards in record.cards]
            for seat, own in enumerate(sides):
                columns = np.concatenate((own, sides[1 - seat] + size))
                cells, score = (
                    (own[:, None] * (2 * size) + columns).ravel(),
                    points(record.result, seat),
                )
                games[cells] += 1
                won[cells] += score
                moved[cells] = moved[cells] * DECAY + (1 - DECAY) * score
            lengths[record.turns] += 1
            endings[record.result.reason] += 1
            first_points += points(record.result, 0)
        games, won, moved = (table.reshape(size, 2 * size) for table in (games, won, moved))
        return cls(
            games=games,
            points=won,
            moved=moved,
            lengths=lengths,
            endings=endings,
            first_points=first_points,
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
