cimport cython
cimport libc.math as math

from duelhall_bots.arcomage.scorer.axis_model cimport AxisModel
from duelhall_games.arcomage.card cimport Card
from duelhall_games.arcomage.castles cimport Castles
from duelhall_games.arcomage.threats cimport Threats


cpdef double add_log_odds(double score, double log_odds) except -1


@cython.final
cdef class Planner:
    cdef AxisModel _model
    cdef Castles _castles
    cdef list _hand
    cdef dict _bargains
    cdef Threats _threats
    cdef bint _chains, _safety, _must_discard, _follows_plan
    cdef int _turns
    cdef double _discount, _tempo, _later_tempo, _fresh_card, _free_discard
    cdef double _discard_cost, _wait_cost, _keep_free_move, _keep_bargain, _play_bargain
    cdef public bint takes_risks
    cdef readonly int plan

    cdef double _best_score(self, Castles castles, int used_mask, int turns) except -1
    cdef double _take_step(self, Castles castles, int step, int used_mask, int turns) except -1
    cdef double _play(self, Castles castles, int place, int used_mask, int turns) except -1
    cdef double _end_turn(self, Castles castles, int used_mask, int turns) except -1
