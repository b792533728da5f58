"""Checks the invariants of a Token Battle state, for `lab soak`."""

import cython

from duelhall_games.token_battle import constants
from duelhall_games.token_battle.board import Board
from duelhall_games.token_battle.state import TokenBattleState

NOBODY = cython.declare(cython.int, constants.NOBODY)
OFF_BOARD = cython.declare(cython.int, constants.OFF_BOARD)
TRAITOR = cython.declare(cython.int, constants.KINDS.index("traitor"))
BEACON = cython.declare(cython.int, constants.KINDS.index("beacon"))
SCORE_LIMIT = cython.declare(cython.int, constants.SCORE_LIMIT)
TURN_LIMIT = cython.declare(cython.int, constants.TURN_LIMIT)


def broken_invariant(state: TokenBattleState) -> str | None:
    """Describe the first broken invariant, if any. The board's totals are computed afresh."""
    board: Board = state.board
    occupied: cython.int = 0
    income: cython.int = 0
    lead: cython.int = 0
    cell: cython.int
    for cell in range(36):
        is_empty: cython.bint = board.owners[cell] == NOBODY
        if is_empty != (board.empty >> cell) & 1:
            return f"{constants.CELLS[cell]} is both empty and taken"
        if board._hits[cell] or board._claims[cell]:
            return f"a step has left damage or a shift pending on {constants.CELLS[cell]}"
        if is_empty:
            continue
        if board.values[cell] < 1 or not 0 <= board.owners[cell] < state.seats:
            return f"the token on {constants.CELLS[cell]} has no value or no owner"
        pay: cython.int = board.values[cell] + _beacons_around(board, cell)
        occupied += 1
        income += pay
        lead += pay if (board.owners[cell] == 0) != (board.kinds[cell] == TRAITOR) else -pay
    if occupied != board.occupied:
        return "the count of tokens is not that on the board"
    if income != board.income(0) + board.income(1) or lead != board.income(0) - board.income(1):
        return "the incomes are not those of the tokens"
    if min(state.scores[0], state.scores[1], state.extra_turns[0], state.extra_turns[1]) < 0:
        return "a score or a count of extra turns is below 0"
    is_over: cython.bint = max(state.scores[0], state.scores[1]) >= SCORE_LIMIT
    if (is_over or state.turn >= TURN_LIMIT or occupied == 36) != (state.result is not None):
        return "the result does not follow from the scores, the turn and the board"
    return None


@cython.cfunc
def _beacons_around(board: Board, cell: cython.int) -> cython.int:
    beacons: cython.int = 0
    direction: cython.int
    for direction in range(8):
        near: cython.int = board.neighbour(cell, direction)
        if near != OFF_BOARD and board.owners[near] != NOBODY and board.kinds[near] == BEACON:
            beacons += 1
    return beacons
