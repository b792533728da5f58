cimport cython

from duelhall_bots.search.deepening cimport DeepeningSearch
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


cdef class MaxN(DeepeningSearch):
    cdef list _best_leaves

    cdef double _value(
        self, State state, int depth, int ply, double alpha, double beta
    ) except? -1
    cdef State _leaf(self, State state, int depth, int ply)
