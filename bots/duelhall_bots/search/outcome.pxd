cimport cython
cimport libc.math as math

from duelhall_games.state cimport Evaluator, State


@cython.final
cdef class OutcomeEvaluator(Evaluator):
    cdef Evaluator _evaluator
    cdef readonly double lead

    cpdef double win_probability(self, State state, int seat) except -1
    cpdef double to_probability(self, double value) except -1
