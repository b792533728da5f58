cimport cython

from duelhall_games.chance cimport Chance
from duelhall_games.state cimport State

cdef int[8] _LINES


@cython.final
@cython.no_gc
cdef class TicTacToeState(State):
    cdef readonly int crosses
    cdef readonly int noughts

    cdef int _line_of(self, int seat) noexcept
    cdef _update_result(self)
