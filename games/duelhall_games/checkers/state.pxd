cimport cython

from duelhall_games.chance cimport Chance
from duelhall_games.checkers.board cimport Board
from duelhall_games.state cimport State

cdef tuple _CAPTURED_ALL, _BLOCKED

cdef unsigned long long _mix(unsigned long long word) noexcept


@cython.final
@cython.no_gc
cdef class CheckersState(State):
    cdef readonly Board board
    cdef readonly bint forced_capture
    cdef readonly int quiet_moves
    cdef bint _can_capture

    cdef _update_result(self)
