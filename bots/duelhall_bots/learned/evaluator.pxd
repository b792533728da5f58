cimport cython

from duelhall_games.features cimport Features, SparseVector
from duelhall_games.state cimport Evaluator, State


@cython.final
cdef class Layer:
    cdef float[::1] _weights
    cdef Py_ssize_t _input_count
    cdef readonly Py_ssize_t width

    @cython.locals(sums="float[32]")
    cpdef int apply(self, SparseVector inputs, SparseVector outputs) except -1


@cython.final
cdef class NetworkEvaluator(Evaluator):
    cdef Features _features
    cdef Evaluator _base
    cdef double _base_lead
    cdef int _base_input
    cdef Layer _first, _second
    cdef float[::1] _output_weights
    cdef readonly SparseVector inputs
    cdef readonly double base_value
    cdef SparseVector _first_outputs, _second_outputs
