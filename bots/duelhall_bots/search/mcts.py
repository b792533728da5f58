"""The bot `mcts`."""

from duelhall import Choice, Turn
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.search_bot import SearchBot, shuffled_moves, tree_search_choice


class Mcts(SearchBot):
    """A bot for any game with `sample`: information-set Monte Carlo tree search.

    The game's evaluator guides it, and without one its playouts are random. Override `evaluator`
    to search with your own.
    """

    def _choose_alone(self, turn: Turn, samples: SampledStates, budget: Budget) -> Choice:
        search = self._tree_search(turn, budget)
        return tree_search_choice(search.search(samples, shuffled_moves(turn, samples)), samples)
