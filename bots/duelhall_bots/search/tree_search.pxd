cimport cython
cimport libc.math as math

from duelhall_bots.search.budget cimport Budget
from duelhall_bots.search.simulator cimport Simulator
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


@cython.final
@cython.no_gc
cdef class Node:
    cdef int visits, availability
    cdef double points
    cdef dict children
    cdef dict by_seat

    cdef Node child(self, key)
    cdef Node choices_of(self, int seat)


@cython.final
cdef class TreeSearch:
    cdef Evaluator _evaluator
    cdef Chance _chance
    cdef Budget _budget
    cdef object _seating
    cdef Simulator _simulator

    cdef _descend(self, int move, Node node)
    cdef _descend_at_once(self, Node node)
    cdef _finish(self, Node node)
    cdef int _select(self, Node node, list moves, bint has_priors) except -1
