"""Estimates moves as the bot `learned` does, in the games for which it has a network."""

from collections.abc import Iterator

from duelhall_bots.learned.loading import network_evaluator, parsed, shipped_files
from duelhall_bots.search.beam import BeamSearch
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.deepening import DeepeningSearch
from duelhall_bots.search.move_chance import DepthPair
from duelhall_bots.search.racing import PLAYOUT_MOVES, RacingSearch
from duelhall_bots.search.sampled_search import NARROW
from duelhall_games import Chance, Evaluator, FastChance
from duelhall_lab.review.decision import Decision
from duelhall_lab.review.estimators import Estimator, SearchEstimator

# A playout's nodes are all the network's, which are slow.
_RACE_SHARE = 0.3
_RACE_SEED, _TRIAL_SEED = 1, 2


class BeamEstimator(SearchEstimator):
    _breadth = NARROW

    def _leaf_evaluator(self) -> Evaluator:
        return _network(self._decision)

    def _depth_first(self, evaluator: Evaluator, chance: Chance, nodes: int) -> DeepeningSearch:
        return BeamSearch(evaluator, self._decision.game.evaluator(), chance)


class RacingEstimator(Estimator):
    def best(self) -> int:
        budget = Budget(0, max(1, int(_RACE_SHARE * self._nodes)))
        search = RacingSearch(_network(self._decision), FastChance(_RACE_SEED), budget)
        return search.search(self._samples, list(self.moves)).move

    def _trials(self, move: int, budget: Budget) -> Iterator[DepthPair]:
        search = RacingSearch(_network(self._decision), FastChance(_TRIAL_SEED), budget)
        for sample in self._fresh_samples():
            points = search.playout(sample, move, PLAYOUT_MOVES)
            yield points, points


def network_estimator(decision: Decision) -> type[Estimator] | None:
    """Return the estimator for a decision, if `learned` has a network and a search for it."""
    file = shipped_files().get(decision.game.id)
    if file is None or decision.seating.size != 2:
        return None
    return {"beam": BeamEstimator, "playouts": RacingEstimator}.get(parsed(file).search)


def _network(decision: Decision) -> Evaluator:
    return network_evaluator(shipped_files()[decision.game.id], decision.game, decision.options)
