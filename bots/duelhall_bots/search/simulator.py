"""Plays out imagined games for a search, and counts their steps against its budget."""

from collections.abc import Sequence

import cython

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.steps import Seating, expected_moves
from duelhall_games.chance import Chance
from duelhall_games.simultaneous import SimultaneousState
from duelhall_games.state import Evaluator, State

GUIDED_PLAYOUT_MOVES = cython.declare(cython.int, 4)


class _EvenEvaluator(Evaluator):
    """Calls every state even. It scores a random playout that the budget cuts short."""

    def value(self, state: State, seat: cython.int) -> cython.double:
        return 0


class Simulator:
    """Holds one `state` at a time, makes moves in it, and finishes it with a playout.

    With an evaluator it is `guided`: a playout makes a few greedy moves, or stops at a simultaneous
    step, and the evaluator judges the rest. Otherwise a playout is random and runs to the end.
    """

    def __init__(
        self,
        first: State,
        evaluator: Evaluator | None,
        chance: Chance,
        budget: Budget,
        seating: Seating,
    ) -> None:
        self.guided = evaluator is not None
        self.evaluator = OutcomeEvaluator(evaluator or _EvenEvaluator(), seating)
        self.state, self._trial = first.copy(), first.copy()
        self._chance = chance
        self._budget = budget
        self._seating = seating
        self._out_seats = sum([1 << seat for seat in seating.out])
        self._may_be_simultaneous = isinstance(first, SimultaneousState)

    def restart(self, sample: State) -> None:
        self.state = sample.copy_over(self.state)

    def is_simultaneous(self) -> cython.bint:
        return self._may_be_simultaneous and len(self.state.movers()) > 1

    def moves(self) -> list[int]:
        """Return the moves that a step's only mover may make."""
        if self._out_seats >> self.state.to_move & 1:
            return self.moves_of(self.state.to_move)
        return self.state.moves()

    def moves_of(self, seat: cython.int) -> list[int]:
        return expected_moves(self.state, seat, self._seating, self._chance)

    def play(self, move: cython.int) -> None:
        self._budget.count(1)
        self.state.play(move, self._chance, None)

    def play_step(self, moves: Sequence[int]) -> None:
        self._budget.count(1)
        self.state.play_step(moves, self._chance, None)  # type: ignore[attr-defined]

    def playout(self) -> None:
        """Play on from the current state, and leave the outcome for `points_of`."""
        state: State = self.state
        made: cython.int = 0
        while state.result is None:
            if self.guided:
                if self.is_simultaneous() or (made >= GUIDED_PLAYOUT_MOVES and state.is_quiet()):
                    break
                self.play(self._greedy_move(self.moves()))
            elif self._budget.spent:
                break
            elif self.is_simultaneous():
                self.play_step([self._any_of(self.moves_of(seat)) for seat in state.movers()])
            else:
                self.play(self._any_of(self.moves()))
            made += 1
        self.evaluator.score(state)

    def points_of(self, seat: cython.int) -> cython.double:
        """Return the points, from 0 to 1, that the last playout gave a seat."""
        return self.evaluator.points[seat]

    def _any_of(self, moves: Sequence[int]) -> cython.int:
        return moves[self._chance.below(len(moves))]

    def _greedy_move(self, moves: Sequence[int]) -> cython.int:
        best: cython.int = -1
        best_score: cython.double = -1e18
        move: cython.int
        for move in moves:
            value: cython.double = self._value_after(self.state, move)
            if value > best_score:
                best, best_score = move, value
        return best

    def prior(self, state: State, move: cython.int) -> cython.double:
        """Return the points that the evaluator expects for the only mover after a move."""
        return self.evaluator.to_probability(self._value_after(state, move))

    def _value_after(self, state: State, move: cython.int) -> cython.double:
        self._budget.count(1)
        self._trial = state.copy_over(self._trial)
        self._trial.play(move, self._chance, None)
        return self.evaluator.value(self._trial, state.to_move)
