cimport cython

from duelhall_games.arcomage.castles cimport Castles
from duelhall_games.arcomage.typical_effect cimport TypicalEffect


@cython.final
cdef class Operand:
    cdef int _side
    cdef int _stat
    cdef Py_ssize_t _constant

    cdef Py_ssize_t read(self, Castles castles, int mover) except? -1


cdef class Action:
    cdef act(self, Castles castles, int mover)


cdef class Change(Action):
    cdef int _side
    cdef int _stat
    cdef Py_ssize_t _amount


cdef class Damage(Action):
    cdef int _side
    cdef Py_ssize_t _amount


cdef class Copy(Action):
    cdef int _side
    cdef int _stat
    cdef Operand _source


cdef class SwapWalls(Action):
    pass


cdef class Branch(Action):
    cdef Operand _left
    cdef Operand _right
    cdef bint _if_less
    cdef bint _if_equal
    cdef bint _if_greater
    cdef tuple _then
    cdef tuple _otherwise


@cython.final
cdef class Card:
    cdef readonly int number
    cdef readonly str id
    cdef readonly int resource
    cdef readonly int generator
    cdef readonly int cost
    cdef readonly bint again
    cdef readonly bint discard_again
    cdef readonly bint moves_again
    cdef readonly bint discardable
    cdef readonly TypicalEffect typical
    cdef tuple _actions

    cpdef act(self, Castles castles, int mover)
    cpdef play(self, Castles castles, int mover)
    cpdef Py_ssize_t shortfall(self, Castles castles, int seat) except -1
    cpdef double turns_to_afford(self, Castles castles, int seat) except -1
