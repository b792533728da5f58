"""Three ways to find the best move of a decision, and to estimate the points that a move brings.

The best move is found on some samples of what is hidden, and moves are then tried on others. A move
that merely suited the first samples therefore gets no credit for it.
"""

import inspect
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.deepening import DeepeningSearch, SearchResult
from duelhall_bots.search.move_chance import (
    DepthPair,
    depth_first_search,
    is_proven,
    two_depth_chances,
)
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.payoffs import estimate_payoffs, legal_reply
from duelhall_bots.search.sampled_search import THOROUGH, SampledSearch
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.simulator import Simulator
from duelhall_bots.search.steps import is_simultaneous, moves_of, rival_replies
from duelhall_bots.search.tree_search import TreeSearch
from duelhall_games import Chance, Evaluator, FastChance, State
from duelhall_games.matrix import solve_matrix
from duelhall_lab.review.decision import Decision

# The nodes for finding a decision's best move. A node of a game in plain Python takes far longer.
_COMPILED_NODES = 60_000
_PYTHON_NODES = 2_000

_MIN_TRIALS = 8
_MAX_TRIALS = 96
_MAX_DEPTH = 64

# Within one sample a search knows all the cards, so a deeper one would promise too much.
_SAMPLED_DEPTH = 3

_MAX_REPLIES = 32
_SEARCH_SEED, _TRIAL_SEED, _SAMPLE_SEED = 1, 2, 3


class _OpenSearch(NamedTuple):
    result: SearchResult
    is_proven: bool
    is_without_chance: bool


class Estimator(ABC):
    """Estimates the moves of one decision. The same decision always gets the same numbers."""

    is_exact = False
    """Whether nothing was hidden or left to chance, so that one trial is enough. Set by `best`."""

    def __init__(self, decision: Decision, samples: SampledStates, effort: float) -> None:
        self._decision, self._samples = decision, samples
        self.state = samples[0]
        self.moves = moves_of(self.state, decision.seat)
        self.is_open = samples.is_certain and not is_simultaneous(self.state)
        """Whether the player sees the whole position, and moves alone."""
        is_python = inspect.isfunction(type(self.state).play)
        self._nodes = max(1, int(effort * (_PYTHON_NODES if is_python else _COMPILED_NODES)))

    @abstractmethod
    def best(self) -> int:
        """Return the best move. Call this first, and once."""

    def trials(self, move: int, count: int | None = None) -> list[DepthPair]:
        """Return the points that a move brings in `count` trials, or in as many as are affordable.

        Trials with the same index use the same sample, so two moves can be compared in pairs.
        """
        budget, trials = Budget(0, self._nodes), list[DepthPair]()
        for trial in self._trials(move, budget):
            trials.append(trial)
            is_enough = len(trials) >= (_MIN_TRIALS if budget.spent else _MAX_TRIALS)
            if self.is_exact or (is_enough if count is None else len(trials) == count):
                break
        return trials

    @abstractmethod
    def _trials(self, move: int, budget: Budget) -> Iterator[DepthPair]:
        """Yield trials without end, and count their nodes against the budget."""

    def _fresh_samples(self) -> Iterator[State]:
        """Return samples that `best` has not used, and the same ones for every move."""
        return map(self._trial_samples.__getitem__, itertools.count())

    @cached_property
    def _trial_samples(self) -> SampledStates:
        return (
            self._samples if self._samples.is_certain else samples_for(self._decision, _TRIAL_SEED)
        )

    def _evaluator(self) -> Evaluator | None:
        game = self._decision.game
        return game.evaluator() if game.has_evaluator else None

    def _simulator(self, seed: int, budget: Budget) -> Simulator:
        seating = self._decision.seating
        return Simulator(self.state, self._evaluator(), FastChance(seed), budget, seating)

    def _depth_first(self, evaluator: Evaluator, chance: Chance, nodes: int) -> DeepeningSearch:
        return depth_first_search(evaluator, chance, nodes, self._decision.seating, False)

    def _deepen(self, evaluator: Evaluator, moves: list[int], nodes: int) -> _OpenSearch:
        """Search a state in which nothing is hidden."""
        chance = FastChance(_SEARCH_SEED)
        search = self._depth_first(evaluator, chance, nodes)
        result = search.deepen(self.state, list(moves), Budget(0, nodes), _MAX_DEPTH)
        # A stream from which nothing was drawn still agrees with a new one.
        is_unused = chance.below(1 << 30) == FastChance(_SEARCH_SEED).below(1 << 30)
        return _OpenSearch(result, is_proven(search, result), is_unused)


class SearchEstimator(Estimator):
    """Looks a few moves ahead, and lets the game's evaluator judge the rest."""

    _breadth = THOROUGH

    def best(self) -> int:
        if self._samples.is_certain:
            found = self._deepen(self._leaf_evaluator(), self.moves, self._nodes)
            self.is_exact = found.is_without_chance
            if self.is_exact:
                return found.result.move
        if len(self.moves) == 1:
            return self.moves[0]
        search = SampledSearch(self._search(_SEARCH_SEED), Budget(0, self._nodes), self._breadth)
        return search.search(self._samples, list(self.moves), _SAMPLED_DEPTH).move

    def _trials(self, move: int, budget: Budget) -> Iterator[DepthPair]:
        depth = _MAX_DEPTH if self.is_exact else _SAMPLED_DEPTH
        nodes = self._nodes if self.is_exact else self._nodes // _MIN_TRIALS
        search = self._search(_TRIAL_SEED)
        for number, sample in enumerate(self._fresh_samples()):
            if number and self._samples.is_certain:  # The table would repeat the last trial's dice.
                search = self._search(_TRIAL_SEED + number)
            chances = two_depth_chances(search, sample, move, depth, Budget(0, nodes))
            budget.count(search.budget.nodes)
            yield chances

    def _search(self, seed: int) -> DeepeningSearch:
        return self._depth_first(self._leaf_evaluator(), FastChance(seed), self._nodes)

    def _leaf_evaluator(self) -> Evaluator:
        return self._decision.game.evaluator()


class _ProofEvaluator(Evaluator):
    """Calls every state even, so that a search with it finds only forced results."""

    met_guess = False
    """Whether the search has stopped at a step in which seats move at once."""

    def value(self, state: State, seat: int) -> float:
        self.met_guess |= is_simultaneous(state)
        return 0


class PlayoutEstimator(Estimator):
    """For a game without an evaluator: plays at random to the end, unless it can prove a result."""

    def best(self) -> int:
        if (proof := self._proof(self.moves)) and proof.value >= 0:
            return proof.move
        budget, seating = Budget(0, self._nodes), self._decision.seating
        search = TreeSearch(None, FastChance(_SEARCH_SEED), budget, seating)
        return search.search(self._samples, list(self.moves)).move

    def _trials(self, move: int, budget: Budget) -> Iterator[DepthPair]:
        if proof := self._proof([move]):
            points = OutcomeEvaluator(_ProofEvaluator()).to_probability(proof.value)
            while True:
                yield points, points
        chance, seat = FastChance(_SAMPLE_SEED), self._decision.seat
        # Its own budget is larger, so that the last playouts are not cut short.
        playouts = Budget(0, 2 * self._nodes)
        simulator = self._simulator(_TRIAL_SEED, playouts)
        for sample in self._fresh_samples():
            after = sample.copy()
            after.play(move, chance)
            simulator.restart(after)
            simulator.playout()
            budget.count(playouts.nodes - budget.nodes)
            yield simulator.points_of(seat), simulator.points_of(seat)

    def _proof(self, moves: list[int]) -> SearchResult | None:
        """Return the best of the moves, if a search proves its result."""
        if not self._samples.is_certain:
            return None
        evaluator = _ProofEvaluator()
        found = self._deepen(evaluator, moves, self._nodes // 2)
        is_sure = found.is_proven and found.is_without_chance and not evaluator.met_guess
        return found.result if is_sure else None


class MatrixEstimator(Estimator):
    """For a step in which seats move at once: tries a move against the rivals' optimal mix.

    So a move is never blamed for a wrong guess. Several rivals count as one who picks all their
    moves.
    """

    def best(self) -> int:
        seat, chance = self._decision.seat, FastChance(_SAMPLE_SEED)
        replies = rival_replies(self.state, seat, self._decision.seating, chance, _MAX_REPLIES)
        budget = Budget(0, self._nodes // 2)
        simulator = self._simulator(_SEARCH_SEED, budget)
        solution = solve_matrix(
            estimate_payoffs(simulator, self._samples, seat, self.moves, replies, chance, budget)
        )
        shares = zip(replies, solution.columns, strict=False)
        self._mix = [(reply, share) for reply, share in shares if share > 1e-9]
        return self.moves[solution.rows.index(max(solution.rows))]

    def _trials(self, move: int, budget: Budget) -> Iterator[DepthPair]:
        seat, chance = self._decision.seat, FastChance(_SAMPLE_SEED)
        playouts = Budget(0, 2 * self._nodes)
        simulator = self._simulator(_TRIAL_SEED, playouts)
        for sample in self._fresh_samples():
            points = 0.0
            for reply, share in self._mix:
                step = {**legal_reply(sample, reply, chance), seat: move}
                simulator.restart(sample)
                simulator.play_step([step[mover] for mover in sample.movers()])
                simulator.playout()
                points += share * simulator.points_of(seat)
            # A guided step is one node, and costs as much as several.
            budget.count(max(playouts.nodes - budget.nodes, 8 * len(self._mix)))
            yield points, points


def samples_for(decision: Decision, seed: int = _SAMPLE_SEED) -> SampledStates:
    game, options, _, view, seen, _ = decision
    # Enough probes to notice that one of only two cards is hidden.
    return SampledStates(game.samples(view, seen, options, FastChance(seed)), probes=16)
