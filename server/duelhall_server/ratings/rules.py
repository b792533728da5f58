"""The rules for live ratings: Glicko-2, with limits that stop a player from farming points.

A new rule goes in `_apply_rules`. Live results and recounts both reach it through `rate_match`,
which never sees a bot's version label, so relabelling a bot cannot change its rating.
"""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from duelhall_protocol.scoring import points_for
from duelhall_server.ratings.glicko import CENTRE, Rating, is_provisional

log = logging.getLogger(__name__)

_FORFEIT_REASONS = ("resignation", "timeout")
_MIN_TURNS_OF_REAL_PLAY = 4

# The share of the points gained from an owner that is still remembered after a match against
# somebody else. The less it is, the more one owner can give over time.
_GAINS_KEPT = 0.99
_MIN_REMEMBERED_GAIN = 1

# Glicko-2 is not zero-sum, so over millions of games a whole ladder can wander off the scale. So
# when two players' mean rating is over 400 points from the centre, each change is nudged towards
# the centre, by 1% of its size for every further 400 points.
_FREE_DISTANCE = 400
_PULL = 0.01


@dataclass(frozen=True)
class RatingRecord:
    """All that the rules remember of one account in one season."""

    rating: Rating = field(default_factory=Rating)
    played_at: datetime | None = None
    gains: Mapping[int, float] = field(default_factory=dict)
    """The net points that it has lately gained from each other owner's accounts."""

    def rating_at(self, moment: datetime) -> Rating:
        """Return the rating with its deviation widened for each whole day since the last match."""
        return self.rating.after_idling((moment - (self.played_at or moment)).days)


class RatedPlayer(NamedTuple):
    """One player of a match, as the rules see it."""

    owner: int
    """The id of a bot's owner, or else of the account itself."""

    record: RatingRecord


class FinishedMatch(NamedTuple):
    """How a match ended, as the rules see it."""

    winner: int | None
    reason: str
    turns: int
    finished_at: datetime


class RatingChange(NamedTuple):
    """A player's rating going into a match, and its record afterwards."""

    before: Rating
    after: RatingRecord


def standing_order(rating: Rating) -> tuple[bool, float]:
    """Return a key that sorts best first: settled before provisional, then by the low end."""
    return is_provisional(rating.deviation), -rating.low


def rate_match(sides: Sequence[RatedPlayer], match: FinishedMatch) -> list[RatingChange]:
    """Return each seat's rating change. If the arithmetic fails, the ratings stay as they are."""
    try:
        return _apply_rules(sides, match)
    except Exception:  # The result is stored in the same transaction, and must not fail with it.
        log.exception("a match could not be rated, and moves no rating")
        return [RatingChange(side.record.rating, side.record) for side in sides]


def _apply_rules(sides: Sequence[RatedPlayer], match: FinishedMatch) -> list[RatingChange]:
    before = [side.record.rating_at(match.finished_at) for side in sides]
    rivals = [side.owner for side in reversed(sides)]
    after = [_after_game(before, seat, match.winner) for seat in (0, 1)]
    if match.winner is not None and _is_throwaway_forfeit(match, loser=before[1 - match.winner]):
        after[match.winner] = before[match.winner]
    # Both sides get the same share, or the ladder would lose points for ever.
    share = min(
        _share_allowed(old, new, side.record.gains.get(rival, 0))
        for old, new, side, rival in zip(before, after, sides, rivals, strict=True)
    )
    changes = []
    for old, new, side, rival in zip(before, after, sides, rivals, strict=True):
        rating = new if share == 1 else _interpolate(old, new, share)
        gains = _with_gain(side.record.gains, rival, rating.rating - old.rating, share)
        changes.append(RatingChange(old, RatingRecord(rating, match.finished_at, gains)))
    return changes


def _after_game(before: Sequence[Rating], seat: int, winner: int | None) -> Rating:
    """Return a seat's rating by Glicko-2, adjusted so that a loss never raises its low end."""
    old, score = before[seat], points_for(seat, winner)
    new = old.after([(before[1 - seat], score)])
    new = replace(new, rating=new.rating + abs(new.rating - old.rating) * _pull_to_centre(before))
    if score == 0 and new.low > old.low:
        # An expected loss can narrow a wide range by more than it lowers it.
        return replace(new, deviation=(new.rating - old.low) / 2)
    return new


def _pull_to_centre(ratings: Sequence[Rating]) -> float:
    """Return the share of a change that is added to it, towards the centre of the scale."""
    below = (CENTRE - (ratings[0].rating + ratings[1].rating) / 2) / _FREE_DISTANCE
    return math.copysign(_PULL * max(0, abs(below) - 1), below)


def _is_throwaway_forfeit(match: FinishedMatch, loser: Rating) -> bool:
    """Whether a newcomer forfeited before real play, as a throwaway account would."""
    is_instant = match.reason in _FORFEIT_REASONS and match.turns < _MIN_TURNS_OF_REAL_PLAY
    return is_instant and is_provisional(loser.deviation)


def _share_allowed(old: Rating, new: Rating, gained: float) -> float:
    """Return the share of a change that is allowed.

    A player may gain no more than its deviation from one owner, and has `gained` that much so far.
    """
    gain, room = new.rating - old.rating, max(0, old.deviation - gained)
    return room / gain if gain > room else 1


def _interpolate(old: Rating, new: Rating, share: float) -> Rating:
    return Rating(
        old.rating + share * (new.rating - old.rating),
        old.deviation + share * (new.deviation - old.deviation),
        old.volatility + share * (new.volatility - old.volatility),
    )


def _with_gain(
    gains: Mapping[int, float], rival: int, gain: float, share: float
) -> dict[int, float]:
    """Return the gains by owner, with `gain` added to that from `rival`.

    Gains from other owners shrink by 1%, or by less if only a `share` of the match counted.
    """
    kept = _GAINS_KEPT**share
    others = {
        owner: round(points * kept, 2)
        for owner, points in gains.items()
        if abs(points) >= _MIN_REMEMBERED_GAIN
    }
    return others | {rival: gains.get(rival, 0) + gain}
