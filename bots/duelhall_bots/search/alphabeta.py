"""Alpha-beta on one full state. It follows `to_move`, as a player may move twice running."""

from typing import NamedTuple

import cython

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.judge import Judge, is_result
from duelhall_bots.search.ordering import Ordering
from duelhall_bots.search.table import Table
from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State

ENDLESS = cython.declare(cython.double, float("inf"))

# Just above the leaves, the table and a full ordering cost more than they save.
TABLE_DEPTH = cython.declare(cython.int, 2)
FIRST_FEW = cython.declare(cython.int, 4)


class Line(NamedTuple):
    move: int
    value: float
    depth: int


class OverBudget(Exception):
    pass


class AlphaBeta:
    """For one game, as it keeps spare states to copy over."""

    def __init__(self, evaluator: Evaluator, chance: Chance, nodes: int | None = None) -> None:
        self._judge = Judge(evaluator)
        self._chance = chance
        self._table = Table(nodes)
        self._ordering = Ordering()
        self._spares: list[State] = []
        self.budget = Budget(ENDLESS)
        self.cut_short = False

    def search(self, state: State, seconds: float, max_depth: int) -> Line:
        return self.deepen(state, state.moves(), Budget(seconds), max_depth)

    def deepen(self, state: State, moves: list[int], budget: Budget, max_depth: int) -> Line:
        """Until the budget or the game runs out. One move ahead is searched in any case."""
        self.budget = budget
        line = Line(moves[0], -ENDLESS, 0)
        for depth in range(1, max_depth + 1):
            values = self.values(state, moves, depth, 0)
            if values:
                # The last pass's best comes first, so even a part of a pass improves on it.
                best = values.index(max(values))
                line = Line(moves[best], values[best], depth - (len(values) < len(moves)))
            if self.budget.spent or is_result(line.value) or not self.cut_short:
                break
            # The sort is stable, so a move whose bound merely equals the best stays behind it.
            moves.sort(key=dict(zip(moves, values, strict=True)).__getitem__, reverse=True)
        return line

    def values(
        self, state: State, moves: list[int], depth: cython.int, margin: cython.double
    ) -> list[float]:
        """The value of each move, as far as the budget goes.

        One that is `margin` or more below an earlier one gets only an upper bound.
        """
        self._seat = state.to_move
        self._may_stop = depth > 1
        self.cut_short = False
        values: list[float] = []
        best: cython.double = -ENDLESS
        move: cython.int
        try:
            for move in moves:
                after: State = self._after(state, move, 0)
                value: cython.double = self._value(after, depth - 1, 1, best - margin, ENDLESS)
                best = max(best, value)
                values.append(value)
        except OverBudget:
            pass
        return values

    def _after(self, state: State, move: cython.int, ply: cython.int) -> State:
        if ply == len(self._spares):
            self._spares.append(state.copy())
        after: State = state.copy_over(self._spares[ply])
        after.play(move, self._chance, None)
        return after

    def _value(
        self,
        state: State,
        depth: cython.int,
        ply: cython.int,
        alpha: cython.double,
        beta: cython.double,
    ) -> cython.double:
        self.budget.count(1)
        if self.budget.spent and self._may_stop:
            raise OverBudget
        if state.result is not None or (depth <= 0 and state.is_quiet()):
            self.cut_short |= state.result is None
            return self._judge.value(state, self._seat)
        if depth < TABLE_DEPTH:
            return self._best(state, depth, ply, alpha, beta, -1)
        key: cython.ulonglong = state.key()
        horizon: cython.Py_ssize_t = (state.turn * 1024 + depth) * 2 + self._seat
        self._table.recall(key, horizon)
        floor: cython.double = self._table.floor
        ceiling: cython.double = self._table.ceiling
        if floor >= beta or ceiling <= alpha or floor == ceiling:
            return floor if floor >= beta else ceiling
        value: cython.double = self._best(state, depth, ply, alpha, beta, self._table.move)
        if key != 0:
            floor = value if value > alpha else -ENDLESS
            ceiling = value if value < beta else ENDLESS
            self._table.store(key, horizon, self._best_move, floor, ceiling)
        return value

    def _best(
        self,
        state: State,
        depth: cython.int,
        ply: cython.int,
        alpha: cython.double,
        beta: cython.double,
        hint: cython.int,
    ) -> cython.double:
        """The best of `state`'s moves for whoever makes it. Also sets `_best_move`."""
        ours: cython.bint = state.to_move == self._seat
        best: cython.double = -ENDLESS if ours else ENDLESS
        best_move: cython.int = -1
        moves: list[int] = state.moves()
        place: cython.int
        for place in range(len(moves)):
            if place < FIRST_FEW or depth >= TABLE_DEPTH:
                self._ordering.bring_forward(moves, place, hint, ply, state.to_move)
            move: cython.int = moves[place]
            after: State = self._after(state, move, ply)
            value: cython.double = self._value(after, depth - 1, ply + 1, alpha, beta)
            if value > best if ours else value < best:
                best, best_move = value, move
                if ours:
                    alpha = max(alpha, value)
                else:
                    beta = min(beta, value)
                if alpha >= beta:
                    self._ordering.reward(move, depth, ply, state.to_move)
                    break
        self._best_move = best_move
        return best
