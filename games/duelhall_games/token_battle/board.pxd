cimport cython

cdef signed char[288] _NEIGHBOURS


@cython.final
@cython.no_gc
cdef class Board:
    cdef signed char[36] owners
    cdef signed char[36] kinds
    cdef int[36] values
    cdef signed char[36] kind_numbers
    cdef int occupied
    cdef unsigned long long empty
    cdef signed char[28] _token_counts
    cdef signed char[36] _beacon_bonus
    cdef int[4] _incomes
    cdef int _traitor_income
    cdef signed char[36] _hits
    cdef signed char[36] _claims
    cdef signed char[36] _origins
    cdef signed char[36] _destinations
    cdef signed char[36] listed
    cdef int _planned_shifts
    cdef list events

    cpdef Board copy(self)
    cdef copy_from(self, Board other)
    cpdef object token(self, int cell)
    cdef object tokens(self)
    cdef int list_cells(self, bint taken) noexcept
    cpdef int neighbour(self, int cell, int direction) except -2
    cpdef int first_in_line(self, int cell, int direction) except -2
    cpdef int count(self, int owner, int kind) except -1
    cpdef int income(self, int seat) except -1
    cdef _update_totals(self, int cell, int sign)
    cdef void _add_income(self, int cell, int amount) noexcept
    cpdef put(self, int cell, int owner, int kind, int value)
    cpdef place(self, int cell, int owner, int kind, int value, int kind_number)
    cdef clear(self, int cell)
    cdef change(self, str cause, int cell, int owner, int kind, int value)
    cdef damage(self, int cell, int amount)
    cdef plan_shift(self, int cell, int destination)
    cdef shift(self)
    cdef burn_and_fire(self, int mover)
    cdef repel(self, int mover)
    cdef bint _can_shove(self, int repeller, int cell) noexcept
    cdef _report_move(self, str kind, int origin, int destination)
