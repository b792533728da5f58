"""The built-in bots, and what anyone's bot may borrow from them."""

from duelhall_bots.imagination import imagine
from duelhall_bots.search.mcts import Mcts
from duelhall_bots.search.minimax import Minimax
from duelhall_games.matrix import MatrixSolution, solve_matrix

__all__ = ["MatrixSolution", "Mcts", "Minimax", "imagine", "solve_matrix"]
