"""Estimates the chance of winning after one move, steadily enough to be shown.

The value by which a search picks its move will not do. It favours the side that moves last in the
search, so it jumps with the depth. It may also rest on a single sample: a few are enough to rank
moves, which are all tried on the same ones, but not to say who is ahead.
"""

from statistics import fmean
from typing import TypeAlias

from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.deepening import DeepeningSearch, SearchResult
from duelhall_bots.search.maxn import MaxN
from duelhall_bots.search.outcome import is_decisive
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.steps import Seating
from duelhall_games import Chance, Evaluator, State

DepthPair: TypeAlias = tuple[float, float]
"""A chance of winning as the deepest even and the deepest odd search see it."""

_MIN_SAMPLES = 4
_MAX_SAMPLES = 128


def depth_first_search(
    evaluator: Evaluator, chance: Chance, nodes: int | None, seating: Seating, is_paranoid: bool
) -> DeepeningSearch:
    """Return alpha-beta if the rivals are expected to unite, and otherwise max-n."""
    # Against one rival the two searches agree, and alpha-beta is faster.
    if is_paranoid or len(seating.playing) <= 2:
        return AlphaBeta(evaluator, chance, nodes, seating)
    return MaxN(evaluator, chance, seating)


def is_proven(search: DeepeningSearch, result: SearchResult) -> bool:
    """Return whether the result of a search's last `deepen` rests on no estimate."""
    return is_decisive(result.value) or not (search.hit_depth_limit or search.budget.spent)


def two_depth_chances(
    search: DeepeningSearch, state: State, move: int, max_depth: int, budget: Budget
) -> DepthPair:
    """Search one move ever deeper, and return its chance at the last two depths.

    If the search proves the result, or completes only one depth, the two are the same.
    """
    search.budget, by_parity = budget, [0.0, 0.0]
    for depth in range(1, max_depth + 1):
        if not (values := search.values(state, [move], depth, 0)):
            break
        chance = search.evaluator.to_probability(values[0])
        if is_decisive(values[0]) or not search.hit_depth_limit:
            return chance, chance
        by_parity[depth % 2] = chance
        if depth == 1:
            by_parity[0] = chance
    return by_parity[0], by_parity[1]


def sampled_chance(
    search: DeepeningSearch, samples: SampledStates, move: int, depth: int, budget: Budget
) -> float:
    """Return a move's mean chance over two depths, and as many samples as the budget allows."""
    chances: list[float] = []
    for number in range(_MAX_SAMPLES):
        if number >= _MIN_SAMPLES and budget.fraction_used() >= 1:
            break
        chances += two_depth_chances(search, samples[number], move, depth, budget)
    return fmean(chances)
