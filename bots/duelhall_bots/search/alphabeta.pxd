cimport cython

from duelhall_bots.search.budget cimport Budget
from duelhall_bots.search.outcome cimport OutcomeEvaluator
from duelhall_bots.search.ordering cimport MoveOrdering
from duelhall_bots.search.transposition cimport TranspositionTable
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


@cython.final
cdef class AlphaBeta:
    cdef public Budget budget
    cdef readonly bint hit_depth_limit
    cdef OutcomeEvaluator _evaluator
    cdef Chance _chance
    cdef TranspositionTable _table
    cdef MoveOrdering _ordering
    cdef list _scratch_states
    cdef int _seat, _best_move
    cdef bint _may_stop

    cdef State _child(self, State state, int move, int ply)
    cdef double _value(
        self, State state, int depth, int ply, double alpha, double beta
    ) except? -1
    cdef double _best_value(
        self, State state, int depth, int ply, double alpha, double beta, int table_move
    ) except? -1
