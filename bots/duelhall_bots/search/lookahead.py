"""A one-ply search."""

import cython

from duelhall_games.chance import Chance
from duelhall_games.state import Evaluator, State


def best_next_move(state: State, evaluator: Evaluator, chance: Chance) -> cython.int:
    """Return the move that leaves the best value for the mover, breaking ties at random."""
    best: cython.int = -1
    best_value: cython.double = 0
    ties: cython.int = 0
    move: cython.int
    after: State = state.copy()
    for move in state.moves():
        after = state.copy_over(after)
        after.play(move, chance, None)
        value: cython.double = evaluator.value(after, state.to_move)
        if ties == 0 or value > best_value:
            best, best_value, ties = move, value, 1
        elif value == best_value:
            ties += 1
            if chance.below(ties) == 0:
                best = move
    if ties == 0:
        raise ValueError("there is no legal move")
    return best
