"""The default evaluator of checkers."""

from collections.abc import Mapping
from typing import ClassVar

import cython

from duelhall_games.checkers.board import Board
from duelhall_games.checkers.constants import SQUARES, bits, row_and_column
from duelhall_games.checkers.state import CheckersState
from duelhall_games.parameters import Parameter
from duelhall_games.state import Evaluator, State

_ALL = cython.declare(cython.ulonglong, bits(SQUARES))
_BORDER = cython.declare(
    cython.ulonglong, bits(square for square in SQUARES if {0, 7} & set(row_and_column(square)))
)
_CORNERS = cython.declare(cython.ulonglong, bits([1, 5, 28, 32]))
_CENTRE = cython.declare(cython.ulonglong, bits([10, 11, 14, 15, 18, 19, 22, 23]))
_HOME_ROW = [bits(range(1, 5)), bits(range(29, 33))]

# The squares whose row number has the binary digit 1, 2 or 4: three counts sum the rows of a set.
_ROW_DIGITS = [
    bits([square for square in SQUARES if row_and_column(square)[0] & digit]) for digit in (1, 2, 4)
]

_PAIRS = cython.declare(cython.ulonglong, 0x555555555)
_FOURS = cython.declare(cython.ulonglong, 0x333333333)
_BYTES = cython.declare(cython.ulonglong, 0x0F0F0F0F0F)
_SUM = cython.declare(cython.ulonglong, 0x0101010101)

_LATE_TURN = cython.declare(cython.int, 80)
_TRADE = cython.declare(cython.double, 4.0)
_TIE_BREAK = cython.declare(cython.double, 1e-4)

# The largest parameters multiply to more than a search takes for a win.
_MAX_VALUE = cython.declare(cython.double, 1e8)


def _count(squares: cython.ulonglong) -> cython.int:
    """Return the number of squares in a bitboard."""
    squares -= (squares >> 1) & _PAIRS
    squares = (squares & _FOURS) + ((squares >> 2) & _FOURS)
    return (((squares + (squares >> 4)) & _BYTES) * _SUM >> 32) & 255


def _proximity(chasers: cython.ulonglong, enemies: cython.ulonglong) -> cython.int:
    """Sum over the chasers: 6 within two steps of an enemy, and 1 less for each further step."""
    nearness: cython.int = 0
    steps: cython.int
    for steps in range(1, 8):
        enemies = (enemies | enemies << 4 | enemies << 5 | enemies >> 4 | enemies >> 5) & _ALL
        if steps > 1:
            nearness += _count(chasers & enemies)
    return nearness


class CheckersEvaluator(Evaluator):
    """Scores our pieces less theirs, by material and by placement."""

    LEAD: ClassVar[float] = 0.7

    PARAMETERS: ClassVar[Mapping[str, Parameter]] = {
        "pawn": Parameter(1, "A man"),
        "king": Parameter(2, "A king, in men"),
        "border": Parameter(-0.01, "A piece on the edge, where it is safe and has few moves"),
        "corner": Parameter(0.02, "A piece in a double corner, where it is hard to trap"),
        "centre": Parameter(0.04, "A piece on one of the eight middle squares"),
        "promotion": Parameter(0.01, "Each row that a man has come towards its crown"),
        "attack": Parameter(
            0.03, "Each piece that we could jump and, when ahead, each step of a king towards one"
        ),
        "danger": Parameter(0.03, "Taken off for each piece of ours that they could jump"),
        "defence": Parameter(0.04, "Each friend, or the home edge, that covers a man from behind"),
        "aggressiveness": Parameter(
            1, "Their pieces' weight against ours. Above 1 it also lowers border and defence"
        ),
        "time": Parameter(
            0.8, "The share by which, up to turn 80, promotion rises and border and defence fall"
        ),
    }

    def __init__(self, parameters: Mapping[str, object] | None = None) -> None:
        super().__init__(parameters)
        self._pawn = self.parameters["pawn"]
        self._king = self.parameters["king"]
        self._border = self.parameters["border"]
        self._corner = self.parameters["corner"]
        self._centre = self.parameters["centre"]
        self._promotion = self.parameters["promotion"]
        self._attack = self.parameters["attack"]
        self._danger = self.parameters["danger"]
        self._defence = self.parameters["defence"]
        self._aggressiveness = self.parameters["aggressiveness"]
        self._time = self.parameters["time"]

    def value(self, state: State, seat: cython.int) -> cython.double:
        game: CheckersState = state  # type: ignore[assignment]
        board: Board = game.board
        enemy: cython.int = 1 - seat
        ours: cython.double = self._material(board, seat)
        theirs: cython.double = self._material(board, enemy)
        if ours > theirs:
            ours += self._lead_bonus(board, seat, ours - theirs)
        elif theirs > ours:
            theirs += self._lead_bonus(board, enemy, theirs - ours)
        shift: cython.double = self._time * min(game.turn, _LATE_TURN) / _LATE_TURN
        threats: cython.int = _count(board.targets(seat))
        dangers: cython.int = _count(board.targets(enemy))
        ours += (
            self._placement(board, seat, shift) + self._attack * threats - self._danger * dangers
        )
        theirs += self._placement(board, enemy, shift)
        theirs += self._attack * dangers - self._danger * threats
        # The tie-break is a hash of the state, so that pruning changes no value.
        tie_break: cython.double = game.key() >> 48
        tie_break = _TIE_BREAK * (tie_break / 32768 - 1) * (1 - 2 * seat)
        return max(-_MAX_VALUE, min(ours - self._aggressiveness * theirs + tie_break, _MAX_VALUE))

    def _material(self, board: Board, seat: cython.int) -> cython.double:
        kings: cython.int = _count(board.side(seat) & board.kings)
        return self._pawn * (_count(board.side(seat)) - kings + self._king * kings)

    def _placement(self, board: Board, seat: cython.int, shift: cython.double) -> cython.double:
        own: cython.ulonglong = board.side(seat)
        men: cython.ulonglong = own & ~board.kings
        rows: cython.int = 0
        digit: cython.int
        for digit in range(3):
            rows += _count(men & (~_ROW_DIGITS[digit] if seat else _ROW_DIGITS[digit])) << digit
        covers: cython.int = 2 * _count(men & _HOME_ROW[seat])
        covers += _count(men & (own >> 4 if seat else own << 4))
        covers += _count(men & (own >> 5 if seat else own << 5))
        caution: cython.double = max(0.0, 2 - self._aggressiveness) * (1 - shift)
        return (
            caution * (self._border * _count(own & _BORDER) + self._defence * covers)
            + self._corner * _count(own & _CORNERS)
            + self._centre * _count(own & _CENTRE)
            + self._promotion * (1 + shift) * rows
        )

    def _lead_bonus(self, board: Board, leader: cython.int, lead: cython.double) -> cython.double:
        """Return a bonus that makes the leader trade pieces and bring its kings closer."""
        worth: cython.double = _TRADE * lead / _count(board.black | board.white)
        chasers: cython.ulonglong = board.side(leader) & board.kings
        if chasers:
            worth += self._attack * _proximity(chasers, board.side(1 - leader))
        return worth
