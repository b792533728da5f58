cimport cython

from duelhall_games.state cimport State


@cython.final
cdef class SparseVector:
    cdef readonly Py_ssize_t count
    cdef readonly int[::1] indexes
    cdef readonly float[::1] amounts

    cpdef clear(self)
    cpdef int add(self, int index, float amount) except -1


cdef class Features:
    cpdef write(self, State state, SparseVector inputs)
