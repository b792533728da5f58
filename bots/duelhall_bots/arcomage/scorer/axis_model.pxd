cimport cython
cimport libc.math as math

from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles


@cython.final
cdef class AxisModel:
    cdef bint _change, _position, _opponent, _shift, _fears_shift
    cdef double _steepness, _slack, _blocked_share, _glut, _many_generators, _horizon, _stock_worth
    cdef double _wall_edge, _shift_fear, _shift_risk, _shift_lead, _stone_price
    cdef double _shield, _pressure, _repairs, _setbacks, _every_axis, _initial_enemy_strength
    cdef double _hand_tower, _hand_damage, _hand_wall, _hand_free_move, _reach, _kept_bonus
    cdef double[2] _expected_tower, _expected_damage, _expected_wall, _expected_tower_loss
    cdef double[3] _weights, _tower_rates, _damage_rates, _wall_rates, _point
    cdef double[6] _stocks, _incomes
    cdef double[6] _card_cost, _card_tower, _card_damage, _card_wall, _card_bonus
    cdef int[6] _card_kind
    cdef int _hand_size

    cpdef double standing(self, Castles castles, int used_mask) except -1
    cdef _value_card(self, int place, Card card)
    cdef double _strength(self, Castles castles, int seat) except -1
    cdef _estimate_gains(self, Castles castles, int used_mask)
    cdef _add_kept_cards(self, int used_mask)
    cdef _allow_for_shift(self, Castles castles)
    cdef _locate(self, Castles castles, int seat)
