cimport cython

from duelhall_games.features cimport Features, SparseVector
from duelhall_games.state cimport State
from duelhall_games.token_battle.board cimport Board
from duelhall_games.token_battle.card cimport Card
from duelhall_games.token_battle.state cimport TokenBattleState

cdef int[36] _SQUARES
cdef int[36] _ZONES
cdef int[8] _STEPS
cdef int[13] _MAP_OF_ABILITY
cdef unsigned long long[36] _PUSH_OFF_MASKS


@cython.final
cdef class TokenBattleFeatures(Features):
    cdef list _cards
    cdef short[560] _maps

    cdef _write_totals(self, TokenBattleState game, SparseVector inputs)
    cdef _write_tokens(self, Board board, int mover, SparseVector inputs)
    cdef void _map_token(self, int square, int side, int kind, int value, int zone) noexcept
    cdef _write_lines(self, Board board, int turret, int side, SparseVector inputs)
    cdef _write_stacks(self, TokenBattleState game, int side, SparseVector inputs)

    @cython.locals(sums="short[48]")
    cdef int _best_gain(self, Card card, int side) noexcept
