cimport cython

from duelhall_games.state cimport Evaluator, State
from duelhall_games.token_battle.board cimport Board
from duelhall_games.token_battle.state cimport TokenBattleState

cdef unsigned long long[36] _PUSH_OFF_MASKS
cdef unsigned long long[36] _NEIGHBOUR_MASKS
cdef double[256] _WEIGHTS
cdef double[16] _SIDES


@cython.final
cdef class TokenBattleEvaluator(Evaluator):
    cdef double _score, _income, _income_soon, _tempo, _extra_turn
    cdef double _fuel, _turret_target, _turret_line
    cdef double[42] _flat, _per_point

    cdef double _turns_left(self, TokenBattleState game) except? -1
    cdef double _token_potential(self, TokenBattleState game, int weights, double turns_left) except? -1
    cdef double _turret_value(self, Board board, int turret) except? -1
