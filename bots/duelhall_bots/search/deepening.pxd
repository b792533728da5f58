cimport cython

from duelhall_bots.search.budget cimport Budget
from duelhall_bots.search.outcome cimport OutcomeEvaluator
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


cdef class DeepeningSearch:
    cdef public Budget budget
    cdef readonly bint hit_depth_limit
    cdef readonly OutcomeEvaluator evaluator
    cdef Chance _chance
    cdef object _seating
    cdef list _scratch_states
    cdef int _seat, _out_seats
    cdef bint _may_stop, _may_be_simultaneous

    cdef double _value(
        self, State state, int depth, int ply, double alpha, double beta
    ) except? -1
    cdef bint _visit_is_leaf(self, State state, int depth) except -1
    cdef list _moves(self, State state)
    cdef State _child(self, State state, int move, int ply)
