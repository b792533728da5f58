"""The bot `equilibrium`."""

from duelhall import Choice, Turn
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.mcts import Mcts
from duelhall_bots.search.payoffs import estimate_payoffs
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.search_bot import shuffled_moves, thinking_time_s
from duelhall_bots.search.simulator import Simulator
from duelhall_bots.search.steps import rival_replies
from duelhall_bots.turn_state import chance_of, seating_of
from duelhall_games.matrix import solve_matrix

# A matrix with more rows or columns would take too long to solve, so it gets a random choice.
_MAX_SIDE = 64

# The rest of the time is for solving the matrix.
_ESTIMATING_FRACTION = 0.6


class Equilibrium(Mcts):
    """A bot that plays each simultaneous step as a matrix game, by its optimal mixed strategy.

    It treats several rivals as one player who wants it to lose. Where it moves alone, it is `Mcts`.
    """

    def __init__(self) -> None:
        # Loading the solver takes longer than a move may.
        solve_matrix([[1, 0], [0, 1]])

    def _choose_at_once(self, turn: Turn, samples: SampledStates, _: Budget) -> Choice:
        budget = Budget(_ESTIMATING_FRACTION * thinking_time_s(turn), turn.nodes)
        first, seating, chance = samples[0], seating_of(turn), chance_of(turn)
        moves = shuffled_moves(turn, samples)[:_MAX_SIDE]
        replies = rival_replies(first, turn.seat, seating, chance, _MAX_SIDE)
        simulator = Simulator(first, self._evaluator(turn), chance, budget, seating)
        payoffs = estimate_payoffs(simulator, samples, turn.seat, moves, replies, chance, budget)
        solution = solve_matrix(payoffs)
        (row,) = turn.rng.choices(range(len(moves)), solution.rows)
        note = f"played {solution.rows[row]:.0%} of the time, chance {solution.value:.2f}"
        return Choice(first.move_name(moves[row]), note)
