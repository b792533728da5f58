cimport cython

from duelhall_games.chance cimport Chance
from duelhall_games.fingerprint cimport Fingerprint
from duelhall_games.state cimport State
from duelhall_games.token_battle.board cimport Board
from duelhall_games.token_battle.card cimport Card


@cython.final
@cython.no_gc
cdef class TokenBattleState(State):
    cdef readonly Board board
    cdef readonly int seats
    cdef readonly int[2] scores
    cdef readonly int[2] extra_turns
    cdef tuple _stacks
    cdef int[8] _tops

    cdef Card _take_top_card(self, int stack)
    cdef _score(self)
    cdef _pass_turn(self)
    cdef object _outcome(self)
