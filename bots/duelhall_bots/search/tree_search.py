"""Information-set Monte Carlo tree search: one tree of moves, a sampled state per simulation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import cython

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.sampling import SampledStates
from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State

# The evaluator's opinion of a move counts as this many simulations.
PRIOR_WEIGHT = cython.declare(cython.double, 10)
GUIDED_EXPLORATION = cython.declare(cython.double, 0.1)
UNGUIDED_EXPLORATION = cython.declare(cython.double, 0.7)
GUIDED_PLAYOUT_MOVES = cython.declare(cython.int, 4)


class TreeSearchResult(NamedTuple):
    """The best move found, its estimated probability of winning, and the simulations run."""

    move: int
    win_probability: float
    simulations: int


class Node:
    """The statistics of one move in the tree. `wins` are those of the seat that makes it."""

    def __init__(self) -> None:
        self.visits = 0
        self.wins = 0.0
        self.availability = 0  # The simulations in which it was legal.
        self.children: dict[int, Node] = {}


class TreeSearch:
    """A search whose evaluator gives each move a prior and guides short playouts.

    Without an evaluator, playouts are random and run to the end of the game.
    """

    def __init__(self, evaluator: Evaluator | None, chance: Chance, budget: Budget) -> None:
        self._guided = evaluator is not None
        self._evaluator = OutcomeEvaluator(evaluator or Evaluator())
        self._chance = chance
        self._budget = budget

    def search(self, samples: SampledStates, moves: list[int]) -> TreeSearchResult:
        """Choose among `moves` by sequential halving.

        In each round all the remaining moves are simulated on the same samples, and the worse half
        is dropped.
        """
        first: State = samples[0]
        self._state, self._trial = first.copy(), first.copy()
        roots = {move: Node() for move in moves}
        priors = {move: self._prior(first, move) if self._guided else 0.0 for move in moves}

        def total_reward(move: int) -> float:
            node: Node = roots[move]
            return priors[move] + node.wins

        moves = sorted(moves, key=total_reward, reverse=True)
        rounds, number, simulations = (len(moves) - 1).bit_length(), 0, 0
        for done in range(1, rounds + 1):
            while priors[moves[0]] < 1 and self._budget.fraction_used() < done / rounds:
                sample = samples[number]
                for move in moves:
                    self._simulate(sample, move, roots[move])
                number += 1
                simulations += len(moves)
            moves = sorted(moves, key=total_reward, reverse=True)[: (len(moves) + 1) // 2]
        mean_reward = total_reward(moves[0]) / max(1, number + self._guided)
        return TreeSearchResult(moves[0], mean_reward, simulations)

    def _simulate(self, sample: State, move: cython.int, root: Node) -> None:
        self._state = sample.copy_over(self._state)
        self._descend(move, root)

    def _descend(self, move: cython.int, node: Node) -> cython.double:
        """Make `node`'s move, finish the simulation, and return seat 0's reward."""
        state: State = self._state
        seat: cython.int = state.to_move
        self._play(move)
        reward: cython.double
        if node.visits == 0 or state.result is not None:
            reward = self._playout()
        else:
            move = self._select(node)
            child: Node | None = node.children.get(move)
            if child is None:
                child = node.children[move] = Node()
            reward = self._descend(move, child)
        node.visits += 1
        node.wins += 1 - reward if seat else reward
        return reward

    def _select(self, node: Node) -> cython.int:
        """Choose a move by UCB1, counting for each only the simulations in which it was legal."""
        moves: list[int] = self._state.moves()
        start: cython.int = self._chance.below(len(moves))
        best: cython.int = -1
        best_score: cython.double = -1
        index: cython.int
        for index in range(len(moves)):
            move: cython.int = moves[(start + index) % len(moves)]
            child: Node | None = node.children.get(move)
            visits: cython.double = 0
            wins: cython.double = 0
            log_available: cython.double = 1
            if child is not None:
                child.availability += 1
                visits, wins = child.visits, child.wins
                log_available = math.log(child.availability + 2)
            bound: cython.double = 1e9
            if self._guided:
                prior: cython.double = self._prior(self._state, move)
                if prior == 1:
                    return move
                bound = (wins + PRIOR_WEIGHT * prior) / (visits + PRIOR_WEIGHT)
                bound += GUIDED_EXPLORATION * (log_available / (visits + PRIOR_WEIGHT)) ** 0.5
            elif visits:
                bound = wins / visits + UNGUIDED_EXPLORATION * (log_available / visits) ** 0.5
            if bound > best_score:
                best, best_score = move, bound
        return best

    def _playout(self) -> cython.double:
        """Play on from the current state, and return seat 0's probability of winning."""
        state: State = self._state
        made: cython.int = 0
        while state.result is None:
            if self._guided and made >= GUIDED_PLAYOUT_MOVES and state.is_quiet():
                break
            moves: list[int] = state.moves()
            self._play(
                self._greedy_move(moves) if self._guided else moves[self._chance.below(len(moves))]
            )
            made += 1
        return self._evaluator.win_probability(state, 0)

    def _greedy_move(self, moves: Sequence[int]) -> cython.int:
        best: cython.int = -1
        best_score: cython.double = -1e18
        move: cython.int
        for move in moves:
            value: cython.double = self._value_after(self._state, move)
            if value > best_score:
                best, best_score = move, value
        return best

    def _prior(self, state: State, move: cython.int) -> cython.double:
        return self._evaluator.to_probability(self._value_after(state, move))

    def _value_after(self, state: State, move: cython.int) -> cython.double:
        self._budget.count(1)
        self._trial = state.copy_over(self._trial)
        self._trial.play(move, self._chance, None)
        return self._evaluator.value(self._trial, state.to_move)

    def _play(self, move: cython.int) -> None:
        self._budget.count(1)
        self._state.play(move, self._chance, None)
