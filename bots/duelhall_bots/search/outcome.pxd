cimport cython
cimport libc.math as math

from duelhall_games.state cimport Evaluator, State


@cython.final
cdef class OutcomeEvaluator(Evaluator):
    cdef Evaluator _evaluator
    cdef readonly double lead
    cdef int _seat_count, _playing_count
    cdef int[8] _playing
    cdef double[8] _values
    cdef double[8] points

    cdef double _estimate(self, State state, int seat) except? -1
    cpdef double win_probability(self, State state, int seat) except -1
    cpdef double to_probability(self, double value) except -1
    cdef score(self, State state)
    cdef _score_result(self, State state)
