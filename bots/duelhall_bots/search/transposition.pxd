cimport cython


@cython.final
cdef class TranspositionTable:
    cdef unsigned long long[::1] _keys
    cdef long long[::1] _horizons, _moves
    cdef double[::1] _lowers, _uppers
    cdef int _mask
    cdef int move
    cdef double lower, upper

    cdef probe(self, unsigned long long key, Py_ssize_t horizon)
    cdef store(
        self, unsigned long long key, Py_ssize_t horizon, int move, double lower, double upper
    )
