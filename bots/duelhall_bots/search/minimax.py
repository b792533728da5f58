"""The bot `minimax`."""

from typing import ClassVar

from duelhall import Choice, Turn
from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.sampled_alphabeta import SampledAlphaBeta
from duelhall_bots.search.search_bot import (
    SearchBot,
    sample_states,
    shuffled_moves,
    thinking_time_s,
)
from duelhall_bots.turn_state import chance_of


class Minimax(SearchBot):
    """A bot for any game: alpha-beta search that deepens while its budget lasts.

    Where information is hidden, it averages over sampled states. Override `evaluator` to search
    with your own.
    """

    max_depth: ClassVar[int] = 64
    """The most moves that it looks ahead."""

    def choose(self, turn: Turn) -> Choice:
        """Search within the turn's budget. The note gives the depth, nodes and win chance."""
        if len(turn.legal) == 1:
            return Choice(turn.legal[0], "the only move")
        budget = Budget(thinking_time_s(turn), turn.nodes)
        evaluator, samples = self._evaluator(turn), sample_states(turn)
        moves = shuffled_moves(turn, samples)
        if samples.is_certain:
            search = AlphaBeta(evaluator, chance_of(turn), turn.nodes)
            result = search.deepen(samples[0], moves, budget, self.max_depth)
            chance = OutcomeEvaluator(evaluator).to_probability(result.value)
        else:
            sampled = SampledAlphaBeta(evaluator, chance_of(turn), budget, turn.nodes)
            result = sampled.search(samples, moves, self.max_depth)
            chance = result.value
        note = f"depth {result.depth}, {budget.nodes} nodes, chance {chance:.2f}"
        return Choice(samples[0].move_name(result.move), note)
