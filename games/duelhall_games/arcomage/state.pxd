cimport cython

from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles
from duelhall_games.chance cimport Chance
from duelhall_games.fingerprint cimport Fingerprint
from duelhall_games.state cimport State


@cython.final
@cython.no_gc
cdef class ArcomageState(State):
    cdef readonly Castles castles
    cdef readonly tuple hands
    cdef readonly bint must_discard
    cdef tuple _deck
    cdef int _drawn
    cdef object _discards

    cpdef bint can_play(self, Card card) except -1
    cdef Card _discard_from_hand(self, int move)
    cdef _draw(self, Chance chance)
    cdef _report(self, str kind)
    cdef _update_result(self)
