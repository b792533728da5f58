cimport cython

from duelhall_games.checkers.board cimport Board, Squares
from duelhall_games.checkers.state cimport CheckersState
from duelhall_games.state cimport Evaluator, State

cdef Squares[2] _HOME_ROW
cdef Squares[3] _ROW_DIGITS

cdef int _count(Squares squares) noexcept
cdef int _proximity(Squares chasers, Squares enemies) noexcept


@cython.final
cdef class CheckersEvaluator(Evaluator):
    cdef double _pawn, _king, _border, _corner, _centre, _promotion
    cdef double _attack, _danger, _defence, _aggressiveness, _time

    cdef double _material(self, Board board, int seat) noexcept
    cdef double _placement(self, Board board, int seat, double shift) noexcept
    cdef double _lead_bonus(self, Board board, int leader, double lead) noexcept
