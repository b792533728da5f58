"""The bot `mcts`."""

from duelhall import Choice, Turn
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.search_bot import (
    SearchBot,
    sample_states,
    shuffled_moves,
    thinking_time_s,
)
from duelhall_bots.search.tree_search import TreeSearch
from duelhall_bots.turn_state import chance_of


class Mcts(SearchBot):
    """A bot for any game: information-set Monte Carlo tree search, guided by an evaluator.

    Override `evaluator` to search with your own.
    """

    def choose(self, turn: Turn) -> Choice:
        """Search within the turn's budget. The note gives the simulations and the win chance."""
        if len(turn.legal) == 1:
            return Choice(turn.legal[0], "the only move")
        budget = Budget(thinking_time_s(turn), turn.nodes)
        samples = sample_states(turn)
        search = TreeSearch(self._evaluator(turn), chance_of(turn), budget)
        result = search.search(samples, shuffled_moves(turn, samples))
        note = f"{result.simulations} simulations, chance {result.win_probability:.2f}"
        return Choice(samples[0].move_name(result.move), note)
