cimport cython


@cython.final
cdef class MoveOrdering:
    cdef int[128] _killers
    cdef double[2048] _history

    cdef bring_forward(self, list moves, int place, int table_move, int ply, bint ours)
    cdef record_cutoff(self, int move, int depth, int ply, bint ours)
