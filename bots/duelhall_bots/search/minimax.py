"""The bot `minimax`."""

from collections.abc import Collection
from typing import ClassVar

from duelhall import Choice, Turn
from duelhall_bots.sampling_bot import EVALUATOR, SAMPLE
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.deepening import DeepeningSearch
from duelhall_bots.search.move_chance import depth_first_search
from duelhall_bots.search.sampled_search import SampledSearch
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.search_bot import SearchBot, shuffled_moves
from duelhall_bots.turn_state import chance_of, game_of, seating_of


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
            chance = search.evaluator.to_probability(result.value)
        else:
            result = SampledSearch(search, budget).search(samples, moves, self.max_depth)
            chance = result.value
        note = f"depth {result.depth}, {budget.nodes} nodes, chance {chance:.2f}"
        return Choice(samples[0].move_name(result.move), note)

    def _depth_first_search(self, turn: Turn) -> DeepeningSearch:
        evaluator = self._evaluator(turn) or self.evaluator(game_of(turn))  # Raises if it has none.
        chance, seating = chance_of(turn), seating_of(turn)
        return depth_first_search(evaluator, chance, turn.nodes, seating, self.paranoid)
