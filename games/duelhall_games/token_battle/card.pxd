cimport cython

from duelhall_games.token_battle.board cimport Board


@cython.final
cdef class Card:
    cdef readonly int number
    cdef readonly str id
    cdef unsigned long long id_hash
    cdef readonly int value
    cdef readonly int kind
    cdef readonly int ability
    cdef readonly int ability_number
    cdef readonly int kind_number
    cdef int turns_given
    cdef readonly int area_size
    cdef int[8] directions

    cdef int act(self, Board board, int cell, int mover) except -1
    cdef int _tokens(self, Board board, int cell) except -1
    cdef int _tokens_of(self, Board board, int cell, int owner) except -1
    cdef int _act_on_cell(self, Board board, int cell, int direction, int mover, int damage) except -1
