"""Alpha-beta under hidden cards: the move with the best mean chance over many guesses."""

import math
import statistics
from collections.abc import Sequence

from duelhall_bots.search.alphabeta import AlphaBeta, Line
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.guesses import Guesses
from duelhall_bots.search.judge import Judge, is_result
from duelhall_games import Chance, Evaluator

# In leads. A move this far behind in one guess counts as just that far, so pruning still works.
_MARGIN = 1.0

# A depth has had enough guesses when the two best moves' gap is known to this chance.
_PRECISION = 0.002
_FEWEST_GUESSES = 4

# How many guesses of one depth a guess of the next is worth.
_DEEPER = 4

# Each further depth keeps this share of the moves.
_KEPT = 0.5
_FEWEST_MOVES = 3


class Consensus:
    def __init__(
        self, evaluator: Evaluator, chance: Chance, budget: Budget, nodes: int | None = None
    ) -> None:
        self._judge = Judge(evaluator)
        self._search = AlphaBeta(evaluator, chance, nodes)
        self._search.budget = self._budget = budget

    def search(self, guesses: Guesses, moves: list[int], max_depth: int) -> Line:
        """The line's value is a chance of winning, from 0 to 1."""
        totals, weight = dict.fromkeys(moves, 0.0), 0.0
        for depth in range(1, max_depth + 1):
            rows = self._rows(guesses, moves, depth)
            if not rows:
                break
            for move, chances in zip(moves, zip(*rows, strict=True), strict=True):
                totals[move] += _DEEPER**depth * sum(chances)
            weight += _DEEPER**depth * len(rows)
            moves = sorted(moves, key=totals.__getitem__, reverse=True)
            line = Line(moves[0], totals[moves[0]] / weight, depth)
            if self._budget.spent or line.value == 1 or not self._search.cut_short:
                break
            if depth > 1:
                del moves[max(_FEWEST_MOVES, int(len(moves) * _KEPT)) :]
        return line

    def _rows(self, guesses: Guesses, moves: list[int], depth: int) -> list[list[float]]:
        """For each guess that there was time for, each move's chance."""
        margin = _MARGIN * self._judge.lead
        rows: list[list[float]] = []
        next_look = _FEWEST_GUESSES
        while not (rows and self._budget.spent):
            values = self._search.values(guesses[len(rows)], moves, depth, margin)
            if len(values) < len(moves):
                break
            # A margin below a win is still a win, and the other moves must not pass for one.
            least = -math.inf if is_result(max(values)) else max(values) - margin
            rows.append([self._judge.as_chance(max(value, least)) for value in values])
            if len(rows) == next_look:
                if depth == 1 or _is_clear(rows):
                    break
                next_look += next_look // 2
        return rows


def _is_clear(rows: Sequence[Sequence[float]]) -> bool:
    *_, second, best = sorted(zip(*rows, strict=True), key=sum)
    gaps = [one - other for one, other in zip(best, second, strict=True)]
    mean = statistics.fmean(gaps)
    error = math.sqrt(sum((gap - mean) ** 2 for gap in gaps) / (len(gaps) - 1) / len(gaps))
    return error < max(_PRECISION, mean / 3)
