cimport cython

from duelhall_games.chance cimport Chance
from duelhall_games.fingerprint cimport Fingerprint
from duelhall_games.state cimport State
from duelhall_games.token_battle.board cimport Board
from duelhall_games.token_battle.card cimport Card

cdef unsigned long long[5] _OWNER_KEYS


@cython.final
@cython.no_gc
cdef class TokenBattleState(State):
    cdef readonly Board board
    cdef readonly int seats
    cdef int playing
    cdef readonly int[4] scores
    cdef readonly int[4] extra_turns
    cdef tuple _stacks
    cdef int[16] _tops

    cpdef bint is_playing(self, int seat) noexcept
    cpdef int income(self, int seat) except -1
    cdef _give_extra_turns(self, int seats)
    cdef void _move_on(self) noexcept
    cdef object _leader(self)
    cdef Card _take_top_card(self, int stack)
    cdef _score(self)
    cdef _pass_turn(self)
    cdef object _outcome(self)
    cdef list _deck(self, int seat)
