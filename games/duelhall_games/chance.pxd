cdef class Chance:
    cpdef int below(self, int bound) except -1
    cpdef shuffle(self, list items)


cdef class FastChance(Chance):
    cdef unsigned long long _state
