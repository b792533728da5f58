"""Depth-first search under hidden information, by averaging over sampled states."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.deepening import DeepeningSearch, SearchResult
from duelhall_bots.search.outcome import is_decisive
from duelhall_bots.search.sampling import SampledStates

_FIRST_DEPTH_SAMPLES = 4

# Each further depth keeps this share of the moves.
_KEPT_FRACTION = 0.5
_MIN_MOVES = 3


class Breadth(NamedTuple):
    """How thorough the search is at each depth. Less thorough is deeper."""

    margin: float = 1.0
    """A move that is further behind in one sample counts as only this far behind, so that pruning
    still works. The unit is `Evaluator.LEAD`."""

    precision: float = 0.002
    """A depth has had enough samples when the best two moves' gap has this standard error."""

    min_samples: int = 4
    """The fewest samples for each depth past the first."""

    depth_weight: float = 4
    """A sample counts as this many samples of the depth before."""

    reuses_samples: bool = True
    """Whether every depth has the same samples, or new ones, whose luck then averages out."""

    max_moves: int | None = None
    """The most moves that are searched past depth 1."""


THOROUGH = Breadth()

NARROW = Breadth(
    margin=2, precision=0.022, min_samples=20, depth_weight=2.5, reuses_samples=False, max_moves=12
)
"""For a value network, which is slow, and whose first opinion of a move is good."""


class SampledSearch:
    """Finds the move with the best mean probability of winning over many sampled states.

    It deepens once the best two moves are told apart, and then drops the worse half of the moves.
    """

    def __init__(
        self, search: DeepeningSearch, budget: Budget, breadth: Breadth = THOROUGH
    ) -> None:
        self._breadth = breadth
        self._evaluator = search.evaluator
        self._search = search
        self._search.budget = self._budget = budget

    def search(self, samples: SampledStates, moves: list[int], max_depth: int) -> SearchResult:
        """Return the best move. The result's value is a probability of winning, from 0 to 1."""
        totals, weight, first_sample = dict.fromkeys(moves, 0.0), 0.0, 0
        for depth in range(1, max_depth + 1):
            rows = self._rows(samples, first_sample, moves, depth)
            if not rows:
                break
            first_sample += 0 if self._breadth.reuses_samples else len(rows)
            for move, chances in zip(moves, zip(*rows, strict=True), strict=True):
                totals[move] += self._breadth.depth_weight**depth * sum(chances)
            weight += self._breadth.depth_weight**depth * len(rows)
            moves = sorted(moves, key=totals.__getitem__, reverse=True)
            result = SearchResult(moves[0], totals[moves[0]] / weight, depth)
            if self._budget.spent or result.value == 1 or not self._search.hit_depth_limit:
                break
            kept = max(_MIN_MOVES, int(len(moves) * _KEPT_FRACTION))
            moves = moves[: kept if depth > 1 else self._breadth.max_moves]
        return result

    def _rows(
        self, samples: SampledStates, first_sample: int, moves: list[int], depth: int
    ) -> list[list[float]]:
        """Return each move's probability of winning, in a row for each sample searched."""
        margin = self._breadth.margin * self._evaluator.lead
        rows: list[list[float]] = []
        next_check = self._breadth.min_samples if depth > 1 else _FIRST_DEPTH_SAMPLES
        while not (rows and self._budget.spent):
            values = self._search.values(samples[first_sample + len(rows)], moves, depth, margin)
            if len(values) < len(moves):
                break
            # A margin below a win is still a win, and the other moves must not pass for one.
            least = -math.inf if is_decisive(max(values)) else max(values) - margin
            rows.append([self._evaluator.to_probability(max(value, least)) for value in values])
            if len(rows) == next_check:
                if depth == 1 or _is_clear(rows, self._breadth.precision):
                    break
                next_check += next_check // 2
        return rows


def _is_clear(rows: Sequence[Sequence[float]], precision: float) -> bool:
    """Return whether the gap between the best two moves is known precisely enough."""
    *_, second, best = sorted(zip(*rows, strict=True), key=sum)
    gaps = [one - other for one, other in zip(best, second, strict=True)]
    mean = statistics.fmean(gaps)
    error = math.sqrt(sum((gap - mean) ** 2 for gap in gaps) / (len(gaps) - 1) / len(gaps))
    return error < max(precision, mean / 3)
