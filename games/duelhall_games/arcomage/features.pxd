cimport cython

from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles
from duelhall_games.arcomage.state cimport ArcomageState
from duelhall_games.features cimport Features, SparseVector
from duelhall_games.state cimport State


@cython.final
cdef class ArcomageFeatures(Features):
    cdef list _cards
    cdef int _side_size
    cdef double[3] _stocks
    cdef double[3] _incomes

    cdef _write_castle(self, ArcomageState game, int seat, int first, SparseVector inputs)
    cdef _write_hand(self, ArcomageState game, int seat, int first, SparseVector inputs)
