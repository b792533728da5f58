from duelhall_games.state cimport Evaluator, State
from duelhall_games.token_battle.state cimport TokenBattleState


cdef class IncomeGap(Evaluator):
    cdef int[8] _playing
    cdef int _count
