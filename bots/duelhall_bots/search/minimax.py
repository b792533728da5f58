"""The bot `minimax`."""

from collections.abc import Collection
from typing import ClassVar

from duelhall import Choice, Turn
from duelhall_bots.sampling_bot import EVALUATOR, SAMPLE
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.deepening import DeepeningSearch, SearchResult
from duelhall_bots.search.move_chance import depth_first_search, is_proven, sampled_chance
from duelhall_bots.search.sampled_search import THOROUGH, Breadth, SampledSearch
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.search_bot import SearchBot, shuffled_moves
from duelhall_bots.turn_state import chance_of, game_of, seating_of

# The share of a move's budget that goes, after the search, to the chance in its note.
_NOTE_FRACTION = 0.03


class Minimax(SearchBot):
    """A bot for any game with `sample` and an evaluator: a search that deepens while it has time.

    Where information is hidden, it averages over sampled states. Override `evaluator` to search
    with your own.
    """

    max_depth: ClassVar[int] = 64
    """The most moves that it looks ahead."""

    paranoid: ClassVar[bool] = True
    """Whether it expects several rivals to unite against it, or else each to play for itself.

    The first is alpha-beta, and the second is max-n.
    """

    def needs(self) -> Collection[str]:
        return (SAMPLE,) if self._has_own_evaluator else (SAMPLE, EVALUATOR)

    def _choose_alone(self, turn: Turn, samples: SampledStates, budget: Budget) -> Choice:
        moves = shuffled_moves(turn, samples)
        search = self._depth_first_search(turn)
        if samples.is_certain:
            result = search.deepen(samples[0], moves, budget, self.max_depth)
            chance = _two_depth_mean(search, result)
        else:
            sampled = SampledSearch(search, budget, self._breadth(turn))
            result = sampled.search(samples, moves, self.max_depth)
            # Two moves less deep, many samples cost as little as one did.
            depth = min(max(2, result.depth - 2), self.max_depth)
            chance = sampled_chance(search, samples, result.move, depth, _note_budget(turn))
        note = f"depth {result.depth}, {budget.nodes} nodes, chance {chance:.2f}"
        return Choice(samples[0].move_name(result.move), note)

    def _breadth(self, turn: Turn) -> Breadth:
        return THOROUGH

    def _depth_first_search(self, turn: Turn) -> DeepeningSearch:
        evaluator = self._evaluator(turn) or self.evaluator(game_of(turn))  # Raises if it has none.
        chance, seating = chance_of(turn), seating_of(turn)
        return depth_first_search(evaluator, chance, turn.nodes, seating, self.paranoid)


def _two_depth_mean(search: DeepeningSearch, result: SearchResult) -> float:
    """Return the mean chance of the last two depths, or that of the last if it is proven."""
    chance = search.evaluator.to_probability(result.value)
    if is_proven(search, result) or result.shallower_value is None:
        return chance
    return (chance + search.evaluator.to_probability(result.shallower_value)) / 2


def _note_budget(turn: Turn) -> Budget:
    nodes = None if turn.nodes is None else int(_NOTE_FRACTION * turn.nodes)
    return Budget(_NOTE_FRACTION * turn.budget, nodes)
