cimport cython

from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles


@cython.final
cdef class Threats:
    cdef readonly list unseen

    cpdef double risk(self, Castles castles, int seat) except -1
