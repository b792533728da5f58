"""The built-in bots, and the parts of them that any bot may use.

`baselines` and `novice` are the simple bots, `search` holds those that search any game,
`learned` searches with a value network, and `rulebase` runs rule scripts. `arcomage` and `pattern`
hold bots for one game alone. This package may import the SDK, the games and the protocol, but never
the server or the lab.
"""

from duelhall_bots.search.equilibrium import Equilibrium
from duelhall_bots.search.mcts import Mcts
from duelhall_bots.search.minimax import Minimax
from duelhall_bots.turn_state import imagine
from duelhall_games.matrix import MatrixSolution, solve_matrix

__all__ = ["Equilibrium", "MatrixSolution", "Mcts", "Minimax", "imagine", "solve_matrix"]
