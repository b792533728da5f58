"""Rates matches of three or more seats with OpenSkill, on the scale of the two-seat ratings.

The model is Weng and Lin's Bradley-Terry with full pairing, in which a seat's change is a sum over
its rivals. It is applied to one rival at a time, so that the rules can limit each owner's part.
"""

import math

from openskill.models import BradleyTerryFull

from duelhall_server.ratings.glicko import DRIFT, Rating
from duelhall_server.ratings.pairs import pair_weight

# With this spread of a single performance, a lead of 400 points between settled players stands for
# odds of 10 to 1, as it does in Glicko-2.
_BETA = 110.0

# The default gamma holds a deviation up, as a rough allowance for many rivals. `pair_weight` is
# the allowance here. Tau is 0 because a match's drift is shared among its pairs.
_MODEL = BradleyTerryFull(beta=_BETA, tau=0.0, gamma=lambda *_: 1.0)


def after_pair(own: Rating, rival: Rating, score: float, seats: int) -> Rating:
    """Return a rating with one rival's part of a match applied. `score` is 1, 0.5 or 0."""
    teams = [[_MODEL.rating(each.rating, each.deviation)] for each in (own, rival)]
    (new,), _ = _MODEL.rate(teams, scores=[score, 1 - score])
    weight = pair_weight(seats)
    narrowing = weight * (own.deviation**2 - new.sigma**2)
    variance = own.deviation**2 - narrowing + DRIFT**2 / (seats - 1)
    rating = own.rating + weight * (new.mu - own.rating)
    return Rating(rating, math.sqrt(variance), own.volatility).bounded()
