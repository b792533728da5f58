cimport cython

from duelhall_games.arcomage.castles cimport Castles, Tavern


@cython.final
cdef class TypicalEffect:
    cdef readonly double tower
    cdef readonly double wall
    cdef readonly double tower_damage
    cdef readonly double wall_damage
    cdef readonly double direct_damage
    cdef readonly double generators
    cdef readonly double sabotage
    cdef readonly double stocks
    cdef readonly double plunder
