"""What a rule script may ask about checkers."""

from typing import cast

from duelhall_games.chance import Chance
from duelhall_games.checkers.board import path
from duelhall_games.checkers.constants import (
    FIRST_CAPTURE,
    QUIET_LIMIT,
    SQUARES,
    bit,
    row_and_column,
    squares_in,
)
from duelhall_games.checkers.state import CheckersState
from duelhall_games.facts import Candidate, Fact, Outlook, Span, for_each_side
from duelhall_games.state import State

_PIECES = Span(0, len(SQUARES))
_SQUARE = Span(1, len(SQUARES))
_ROW = Span(0, 7)


def facts() -> dict[str, Fact]:
    return {
        **for_each_side("men", "Pieces without a crown.", _men, _PIECES),
        **for_each_side("kings", "Pieces with one.", _kings, _PIECES),
        **for_each_side(
            "pieces", "Men and kings.", lambda it, seat: _count(it.state, seat), _PIECES
        ),
        "moves-to-draw": Fact(
            "The moves left without a capture or a man's move.",
            lambda it: max(0, QUIET_LIMIT - cast(CheckersState, it.state).quiet_moves),
            Span(0, QUIET_LIMIT),
        ),
        "from": Fact("The square that the piece leaves.", _start, _SQUARE, "move"),
        "to": Fact("The square where it stops.", _end, _SQUARE, "move"),
        "from-row": Fact(
            "The row that it leaves. My home row is 0.",
            lambda it: _row(it, _start(it)),
            _ROW,
            "move",
        ),
        "to-row": Fact("The row where it stops.", lambda it: _row(it, _end(it)), _ROW, "move"),
        "to-edge": Fact(
            "It stops at the left or right edge.",
            lambda it: row_and_column(_end(it))[1] in (0, 7),
            about="move",
        ),
        "by-king": Fact("It is a king.", lambda it: _is_king(it.before, _start(it)), about="move"),
        "crowns": Fact(
            "It becomes one.",
            lambda it: _is_king(it.after, _end(it)) and not _is_king(it.before, _start(it)),
            about="move",
        ),
        "captures": Fact(
            "The pieces that it takes.",
            lambda it: (len(path(it.move)) - 1) * (it.move >= FIRST_CAPTURE),
            Span(0, 9),
            "move",
        ),
        "exchange": Fact(
            "The pieces won less those lost, once the captures that follow the move are over.",
            lambda it: (
                _lead_after_captures(it.after.state, it.before.seat)
                - _lead(it.before.state, it.before.seat)
            ),
            Span(),
            "move",
        ),
        "distance": Fact(
            "The steps from where it stops to the nearest enemy.", _distance, _ROW, "move"
        ),
    }


def _side(state: State, seat: int) -> int:
    board = cast(CheckersState, state).board
    return board.white if seat else board.black


def _count(state: State, seat: int) -> int:
    return _side(state, seat).bit_count()


def _lead(state: State, seat: int) -> int:
    return _count(state, seat) - _count(state, 1 - seat)


def _kings(it: Outlook, seat: int) -> int:
    return (_side(it.state, seat) & cast(CheckersState, it.state).board.kings).bit_count()


def _men(it: Outlook, seat: int) -> int:
    return _count(it.state, seat) - _kings(it, seat)


def _is_king(it: Outlook, square: int) -> bool:
    return bool(cast(CheckersState, it.state).board.kings & bit(square))


def _start(move: Candidate) -> int:
    return path(move.move)[0]


def _end(move: Candidate) -> int:
    return path(move.move)[-1]


def _row(move: Candidate, square: int) -> int:
    row, _ = row_and_column(square)
    return 7 - row if move.before.seat else row


def _lead_after_captures(state: State, seat: int) -> int:
    """Return the seat's lead in pieces after both sides' best captures."""
    leads = [_lead(state, seat)] if state.is_quiet() else []
    for move in state.moves():
        if move >= FIRST_CAPTURE:
            after = state.copy()
            after.play(move, Chance())
            leads.append(_lead_after_captures(after, seat))
    return max(leads) if state.to_move == seat else min(leads)


def _distance(move: Candidate) -> int:
    row, column = row_and_column(_end(move))
    enemies = map(row_and_column, squares_in(_side(move.after.state, 1 - move.before.seat)))
    return min((max(abs(row - its), abs(column - other)) for its, other in enemies), default=0)
