cimport cython

from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles


@cython.final
cdef class Threats:
    cdef readonly list unseen
    cdef list _largest_changes

    cpdef double risk(self, Castles castles, int seat) except -1
