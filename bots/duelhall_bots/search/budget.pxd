cimport cython


@cython.final
cdef class Budget:
    cdef readonly Py_ssize_t nodes
    cdef readonly bint spent
    cdef bint _counts_nodes
    cdef double _limit, _started_at, _checked_at
    cdef Py_ssize_t _stride, _next_check

    cpdef count(self, Py_ssize_t nodes)
    cpdef double fraction_used(self) except -1
