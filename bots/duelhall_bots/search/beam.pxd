from duelhall_bots.search.deepening cimport DeepeningSearch
from duelhall_bots.search.outcome cimport OutcomeEvaluator
from duelhall_games.chance cimport Chance
from duelhall_games.state cimport Evaluator, State


cdef class BeamSearch(DeepeningSearch):
    cdef OutcomeEvaluator _quick_evaluator
    cdef int[128] _killers
    cdef int[17] _ranked_moves
    cdef double[17] _ranked_values

    cdef double _value(
        self, State state, int depth, int ply, double alpha, double beta
    ) except? -1
    cdef list _candidates(self, State state, list moves, int depth, int ply)
    cdef list _best_moves(
        self, State state, list moves, int ply, OutcomeEvaluator evaluator, int count
    )
