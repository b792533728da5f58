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
    incomes = cython.declare(cython.int[4], [0, 0, 0, 0])  # type: ignore[misc, valid-type]
    seat: cython.int
    cell: cython.int
    for cell in range(36):
        is_empty: cython.bint = board.owners[cell] == NOBODY
        if is_empty != (board.empty >> cell) & 1:
            return f"{constants.CELLS[cell]} is both empty and taken"
        if board._hits[cell] or board._claims[cell]:
            return f"a step has left damage or a shift pending on {constants.CELLS[cell]}"
        if is_empty:
            continue
        if board.values[cell] < 1 or not state.is_playing(board.owners[cell]):
            return f"the token on {constants.CELLS[cell]} has no value or no owner"
        pay: cython.int = board.values[cell] + _beacons_around(board, cell)
        occupied += 1
        for seat in range(4):
            incomes[seat] += pay * ((board.owners[cell] == seat) != (board.kinds[cell] == TRAITOR))
    if occupied != board.occupied:
        return "the count of tokens is not that on the board"
    is_over: cython.bint = False
    for seat in range(4):
        if incomes[seat] != board.income(seat):
            return "the incomes are not those of the tokens"
        if min(state.scores[seat], state.extra_turns[seat]) < 0:
            return "a score or a count of extra turns is below 0"
        if not state.is_playing(seat) and (state.extra_turns[seat] or state.to_move == seat):
            return f"seat {seat} is not playing, and has a turn"
        is_over = is_over or state.scores[seat] >= SCORE_LIMIT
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
