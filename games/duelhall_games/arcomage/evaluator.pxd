cimport cython

from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles
from duelhall_games.arcomage.state cimport ArcomageState
from duelhall_games.state cimport Evaluator, State


@cython.final
cdef class ArcomageEvaluator(Evaluator):
    cdef double _tower, _height, _ruin, _breach, _wall, _hoard, _tempo
    cdef double[3] _generators
    cdef double[3] _stocks
    cdef double _hand_tower, _hand_wall, _hand_attack, _hand_generator, _hand_stock, _hand_again
    cdef double _reach, _siege, _threat, _kill
    cdef double[3] _spendable
    cdef double[3] _income

    cdef double _side_value(self, ArcomageState game, int seat, double future) except? -1
    cdef double _hand_value(self, ArcomageState game, int seat, double future) except? -1
