cimport cython
cimport libc.math as math

from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles


@cython.final
cdef class AxisModel:
    cdef bint _change, _position, _opponent
    cdef double _steepness, _slack, _blocked_share, _glut, _many_generators, _horizon, _stock_worth
    cdef double _wall_edge, _shift_fear, _shift_chance, _shift_lead, _initial_enemy_strength
    cdef double[3] _weights, _tower_rates, _damage_rates, _wall_rates, _point
    cdef double[2] _expected_tower, _expected_damage, _expected_wall, _expected_tower_loss
    cdef double _shield, _pressure, _repairs, _setbacks
    cdef double _hand_tower, _hand_damage, _hand_wall, _reach
    cdef list _hand

    cpdef double standing(self, Castles castles, int used_mask) except -1
    cdef double _strength(self, Castles castles, int seat) except -1
    cdef _estimate_gains(self, Castles castles, int used_mask)
    cdef _add_kept_card(self, Castles castles, Card card)
    cdef _locate(self, Castles castles, int seat)
    cdef double _effective_wall(self, Castles castles, int seat) except -1
