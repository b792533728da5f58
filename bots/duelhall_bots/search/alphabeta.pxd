cimport cython

from duelhall_bots.search.deepening cimport DeepeningSearch
from duelhall_bots.search.ordering cimport MoveOrdering
from duelhall_bots.search.transposition cimport TranspositionTable
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


cdef class AlphaBeta(DeepeningSearch):
    cdef TranspositionTable _table
    cdef MoveOrdering _ordering
    cdef int _best_move

    cdef double _value(
        self, State state, int depth, int ply, double alpha, double beta
    ) except? -1
    cdef double _best_value(
        self, State state, int depth, int ply, double alpha, double beta, int table_move
    ) except? -1
