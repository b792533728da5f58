"""A one-step search for any mover, whether it moves alone or with others."""

import math

from duelhall_bots.search.steps import Seating, after_step, is_simultaneous, moves_of, rival_replies
from duelhall_games import Chance, Evaluator, State

# About this many states are evaluated for a simultaneous step, which takes a few milliseconds.
_MAX_OUTCOMES = 512


def step_values(
    state: State, seat: int, evaluator: Evaluator, chance: Chance, seating: Seating
) -> dict[int, float]:
    """Return the value for `seat` after each of its moves.

    In a simultaneous step that is the mean over the rivals' moves, as if they moved at random.
    """
    moves = moves_of(state, seat)
    if not is_simultaneous(state):
        return {move: evaluator.value(_after_move(state, move, chance), seat) for move in moves}
    replies = rival_replies(state, seat, seating, chance, math.ceil(_MAX_OUTCOMES / len(moves)))

    def mean_value(move: int) -> float:
        outcomes = (after_step(state, {**reply, seat: move}, chance) for reply in replies)
        # An exact sum, so that moves with the same outcomes in another order are tied.
        return math.fsum(evaluator.value(after, seat) for after in outcomes) / len(replies)

    return {move: mean_value(move) for move in moves}


def _after_move(state: State, move: int, chance: Chance) -> State:
    after = state.copy()
    after.play(move, chance)
    return after
