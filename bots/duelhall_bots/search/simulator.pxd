cimport cython

from duelhall_bots.search.budget cimport Budget
from duelhall_bots.search.outcome cimport OutcomeEvaluator
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


@cython.final
cdef class Simulator:
    cdef readonly bint guided
    cdef readonly State state
    cdef OutcomeEvaluator evaluator
    cdef Chance _chance
    cdef Budget _budget
    cdef State _trial
    cdef object _seating
    cdef int _out_seats
    cdef bint _may_be_simultaneous

    cpdef restart(self, State sample)
    cdef bint is_simultaneous(self) except -1
    cdef list moves(self)
    cpdef list moves_of(self, int seat)
    cdef play(self, int move)
    cpdef play_step(self, list moves)
    cpdef playout(self)
    cpdef double points_of(self, int seat) except -1
    cdef int _any_of(self, list moves) except -1
    cdef int _greedy_move(self, list moves) except -1
    cdef double prior(self, State state, int move) except -1
    cdef double _value_after(self, State state, int move) except? -1
