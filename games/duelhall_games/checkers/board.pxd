cimport cython

ctypedef unsigned long long Squares

cdef Squares[32] _BIT
cdef int[37] _SQUARE_INDEX
cdef Squares[2] _CROWNING_ROW

cdef Squares _step(Squares squares, int direction) noexcept


@cython.final
@cython.no_gc
cdef class Board:
    cdef readonly Squares black
    cdef readonly Squares white
    cdef readonly Squares kings

    cdef inline Squares side(self, int seat) noexcept
    cdef inline Squares _movers(self, int seat, int direction) noexcept
    cdef inline Squares _empty(self) noexcept
    cdef Squares targets(self, int seat) noexcept
    cdef bint can_step(self, int seat) noexcept
    cdef add_steps(self, list[int] moves, int seat)
    cdef add_captures(self, list[int] moves, int seat)
    cdef _add_jumps(self, list[int] moves, int seat, int move, int hops, Squares at, Squares enemies)
    cdef int make_move(self, int seat, int move) noexcept
    cdef bint _can_hop(self, int seat, Squares start, Squares at, Squares enemies, int direction) noexcept
