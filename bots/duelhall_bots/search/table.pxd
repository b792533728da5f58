cimport cython


@cython.final
cdef class Table:
    cdef unsigned long long[::1] _keys
    cdef long long[::1] _horizons, _moves
    cdef double[::1] _floors, _ceilings
    cdef int _mask
    cdef int move
    cdef double floor, ceiling

    cdef recall(self, unsigned long long key, Py_ssize_t horizon)
    cdef store(
        self, unsigned long long key, Py_ssize_t horizon, int move, double floor, double ceiling
    )
