cimport cython
cimport libc.math as math

from duelhall_bots.search.budget cimport Budget
from duelhall_bots.search.outcome cimport OutcomeEvaluator
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


@cython.final
@cython.no_gc
cdef class Node:
    cdef int visits, availability
    cdef double wins
    cdef dict children


@cython.final
cdef class TreeSearch:
    cdef bint _guided
    cdef OutcomeEvaluator _evaluator
    cdef Chance _chance
    cdef Budget _budget
    cdef State _state, _trial

    cdef _simulate(self, State sample, int move, Node root)
    cdef double _descend(self, int move, Node node) except -1
    cdef int _select(self, Node node) except -1
    cdef double _playout(self) except -1
    cdef int _greedy_move(self, list moves) except -1
    cdef double _prior(self, State state, int move) except -1
    cdef double _value_after(self, State state, int move) except? -1
    cdef _play(self, int move)
