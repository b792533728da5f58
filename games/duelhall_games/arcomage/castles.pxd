cimport cython


@cython.final
cdef class Tavern:
    cdef readonly tuple start
    cdef readonly int win_tower
    cdef readonly int win_resources
    cdef readonly bint needs_all


@cython.final
@cython.no_gc
cdef class Castles:
    cdef readonly Tavern tavern
    cdef Py_ssize_t[16] _numbers
    cdef list events

    cpdef Castles copy(self)
    cdef copy_from(self, Castles other)
    cpdef Py_ssize_t get(self, int seat, int stat) except -1
    cdef set(self, int seat, int stat, Py_ssize_t value, str cause)
    cdef add(self, int seat, int stat, Py_ssize_t amount, str cause)
    cdef damage(self, int seat, Py_ssize_t amount)
    cdef produce(self, int seat)
    cpdef object outcome(self)
    cdef str _victory(self, int seat)
