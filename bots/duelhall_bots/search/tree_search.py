"""Information-set Monte Carlo tree search: one tree of moves, a sampled state per simulation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import cython

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.simulator import Simulator
from duelhall_bots.search.steps import TWO_SEATS, Seating
from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State

# The evaluator's opinion of a move counts as this many simulations.
PRIOR_WEIGHT = cython.declare(cython.double, 10)
GUIDED_EXPLORATION = cython.declare(cython.double, 0.1)
UNGUIDED_EXPLORATION = cython.declare(cython.double, 0.7)


class TreeSearchResult(NamedTuple):
    """The best move found, its estimated probability of beating a rival, and the simulations."""

    move: int
    win_probability: float
    simulations: int


class Node:
    """The statistics of one move in the tree. `points` are those of the seat that makes it.

    Before a simultaneous step, `children` is keyed by all the step's moves together, and each mover
    keeps the statistics of its own moves apart, in `by_seat`.
    """

    def __init__(self) -> None:
        self.visits = 0
        self.points = 0.0
        self.availability = 0  # The simulations in which it was legal.
        self.children: dict[object, Node] = {}
        self.by_seat: dict[int, Node] | None = None

    def child(self, key: object) -> Node:
        child: Node | None = self.children.get(key)
        if child is None:
            child = self.children[key] = Node()
        return child

    def choices_of(self, seat: cython.int) -> Node:
        """Return the node whose children are one seat's moves in the simultaneous step."""
        if self.by_seat is None:
            self.by_seat = {}
        if seat not in self.by_seat:
            self.by_seat[seat] = Node()
        return self.by_seat[seat]


class TreeSearch:
    """A search in which each seat plays for its own points.

    An evaluator gives each move a prior and guides short playouts. Without one, playouts are random
    and run to the end of the game.
    """

    def __init__(
        self,
        evaluator: Evaluator | None,
        chance: Chance,
        budget: Budget,
        seating: Seating = TWO_SEATS,
    ) -> None:
        self._evaluator = evaluator
        self._chance = chance
        self._budget = budget
        self._seating = seating

    def search(self, samples: SampledStates, moves: list[int]) -> TreeSearchResult:
        """Choose among the `moves` of a step's only mover, by sequential halving.

        In each round all the remaining moves are simulated on the same samples, and the worse half
        is dropped.
        """
        first: State = samples[0]
        simulator: Simulator = self._start(first)
        guided: cython.bint = simulator.guided
        roots = {move: Node() for move in moves}
        priors = {move: simulator.prior(first, move) if guided else 0.0 for move in moves}

        def mean_and_total(move: int) -> tuple[float, float]:
            node: Node = roots[move]
            total, count = priors[move] + node.points, node.visits + guided
            return total / count if count else 0.5, total

        moves = sorted(moves, key=mean_and_total, reverse=True)
        rounds, number, simulations = (len(moves) - 1).bit_length(), 0, 0
        for done in range(1, rounds + 1):
            while priors[moves[0]] < 1 and self._budget.fraction_used() < done / rounds:
                sample: State = samples[number]
                for move in moves:
                    # One random playout for each of many moves can outlast the whole budget.
                    if guided or not self._budget.spent:
                        simulator.restart(sample)
                        self._descend(move, roots[move])
                        simulations += 1
                number += 1
            moves = sorted(moves, key=mean_and_total, reverse=True)[: (len(moves) + 1) // 2]
        return TreeSearchResult(moves[0], mean_and_total(moves[0])[0], simulations)

    def search_at_once(
        self, samples: SampledStates, seat: int, moves: list[int]
    ) -> TreeSearchResult:
        """Choose among a seat's `moves` in a simultaneous step: the one that it selected most."""
        simulator: Simulator = self._start(samples[0])
        root: Node = Node()
        simulations = 0
        while self._budget.fraction_used() < 1:
            simulator.restart(samples[simulations])
            self._descend_at_once(root)
            simulations += 1

        def visits_and_mean(move: int) -> tuple[int, float]:
            node: Node = root.choices_of(seat).child(move)
            return node.visits, node.points / node.visits if node.visits else 0.5

        best = max(moves, key=visits_and_mean)
        return TreeSearchResult(best, visits_and_mean(best)[1], simulations)

    def _start(self, first: State) -> Simulator:
        self._simulator = Simulator(
            first, self._evaluator, self._chance, self._budget, self._seating
        )
        return self._simulator

    def _descend(self, move: cython.int, node: Node) -> None:
        """Make `node`'s move, finish the simulation, and credit the move with its points."""
        seat: cython.int = self._simulator.state.to_move
        self._simulator.play(move)
        self._finish(node)
        node.points += self._simulator.points_of(seat)

    def _descend_at_once(self, node: Node) -> None:
        """Make the simultaneous step after `node`, and finish the simulation.

        Selection is decoupled: each mover goes by its own statistics, blind to the others' moves.
        """
        simulator: Simulator = self._simulator
        movers: list[int] = simulator.state.movers()
        moves = [
            self._select(node.choices_of(seat), simulator.moves_of(seat), False) for seat in movers
        ]
        simulator.play_step(moves)
        self._finish(node.child(tuple(moves)))
        for seat, move in zip(movers, moves, strict=True):
            chosen: Node = node.choices_of(seat).child(move)
            chosen.visits += 1
            chosen.points += simulator.points_of(seat)

    def _finish(self, node: Node) -> None:
        """Finish a simulation that has reached `node`: down the tree, and then by a playout."""
        simulator: Simulator = self._simulator
        if node.visits == 0 or simulator.state.result is not None:
            simulator.playout()
        elif simulator.is_simultaneous():
            self._descend_at_once(node)
        else:
            move: cython.int = self._select(node, simulator.moves(), simulator.guided)
            self._descend(move, node.child(move))
        node.visits += 1

    def _select(self, node: Node, moves: Sequence[int], has_priors: cython.bint) -> cython.int:
        """Choose a move by UCB1, counting for each only the simulations in which it was legal."""
        start: cython.int = self._chance.below(len(moves))
        best: cython.int = -1
        best_score: cython.double = -1
        index: cython.int
        for index in range(len(moves)):
            move: cython.int = moves[(start + index) % len(moves)]
            child: Node | None = node.children.get(move)
            visits: cython.double = 0
            points: cython.double = 0
            log_available: cython.double = 1
            if child is not None:
                child.availability += 1
                visits, points = child.visits, child.points
                log_available = math.log(child.availability + 2)
            bound: cython.double = 1e9
            if has_priors:
                prior: cython.double = self._simulator.prior(self._simulator.state, move)
                if prior == 1:
                    return move
                bound = (points + PRIOR_WEIGHT * prior) / (visits + PRIOR_WEIGHT)
                bound += GUIDED_EXPLORATION * (log_available / (visits + PRIOR_WEIGHT)) ** 0.5
            elif visits:
                bound = points / visits + UNGUIDED_EXPLORATION * (log_available / visits) ** 0.5
            if bound > best_score:
                best, best_score = move, bound
        return best
