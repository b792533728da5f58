"""The rules for live ratings: a formula, with limits that stop a player from farming points.

A match counts as a game between each two of its seats, and the rules apply to each such pair.
A new rule goes in `_rate_pair`. Live results and recounts both reach it through `rate_match`,
which never sees a bot's version label, so relabelling a bot cannot change its rating.
"""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from duelhall_protocol.scoring import points_by_rank
from duelhall_server.ratings.glicko import CENTRE, Rating, is_provisional
from duelhall_server.ratings.pairs import pair_weight

log = logging.getLogger(__name__)

_FORFEIT_REASONS = ("resignation", "timeout")

# Before so many turns, or one for each seat, a match has had no real play.
_MIN_TURNS = 4

# The share of the points gained from an owner that is still remembered after a match against
# somebody else. The less it is, the more one owner can give over time.
_GAINS_KEPT = 0.99
_MIN_REMEMBERED_GAIN = 1

# The formulas are not zero-sum, so over millions of games a ladder can wander off the scale. So
# when two players' mean rating is over 400 points from the centre, each change is nudged towards
# the centre, by 1% of its size for every further 400 points.
_FREE_DISTANCE = 400
_PULL = 0.01

RatingSystem: TypeAlias = Literal["glicko-2", "openskill"]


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

    ranks: Sequence[int]
    reason: str
    turns: int
    finished_at: datetime
    left_turns: Mapping[int, int | None] = {}
    """The turn at which a seat resigned or ran out of time, if others then played on."""


class RatingChange(NamedTuple):
    """A player's rating going into a match, and its record afterwards."""

    before: Rating
    after: RatingRecord


def rating_system(seats: int) -> RatingSystem:
    """Return the name of the formula that rates matches with so many seats."""
    return "glicko-2" if seats == 2 else "openskill"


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
    """Rate each pair of seats from the ratings before the match, and add up each seat's changes."""
    before = [side.record.rating_at(match.finished_at) for side in sides]
    parts: list[list[Rating]] = [[] for _ in sides]
    gains = [side.record.gains for side in sides]
    for pair in combinations(range(len(sides)), 2):
        after, share = _rate_pair(pair, sides, before, match)
        games = share * pair_weight(len(sides))
        for seat, rival, new in zip(pair, reversed(pair), after, strict=True):
            parts[seat].append(new)
            gain = new.rating - before[seat].rating
            gains[seat] = _with_gain(gains[seat], sides[rival].owner, gain, games)
    return [
        RatingChange(old, RatingRecord(_add_changes(old, *new), match.finished_at, gained))
        for old, new, gained in zip(before, parts, gains, strict=True)
    ]


def _rate_pair(
    pair: tuple[int, int],
    sides: Sequence[RatedPlayer],
    before: Sequence[Rating],
    match: FinishedMatch,
) -> tuple[list[Rating], float]:
    """Return two seats' ratings after their result alone, and the share of it that has counted."""
    changes, share = [], 1.0
    for seat, rival in (pair, pair[::-1]):
        old, score = before[seat], points_by_rank(0, (match.ranks[seat], match.ranks[rival]))
        is_gift = score == 1 and _is_throwaway_forfeit(match, rival, before[rival])
        is_gift |= match.reason == "agreement" and score == 0.5 and _is_early(match, match.turns)
        new = old if is_gift else _after_game(old, before[rival], score, len(sides))
        changes.append((old, new))
        # Both sides get the same share, or the ladder would lose points for ever.
        gained = sides[seat].record.gains.get(sides[rival].owner, 0)
        share = min(share, _share_allowed(old, new, gained))
    return [new if share == 1 else _interpolate(old, new, share) for old, new in changes], share


def _after_game(old: Rating, rival: Rating, score: float, seats: int) -> Rating:
    """Return a rating after a result against one rival. A loss never raises its low end."""
    if rating_system(seats) == "glicko-2":
        new = old.after([(rival, score)])
    else:
        # Imported here because it is slow to load, and many servers never rate such a match.
        from duelhall_server.ratings.openskill_model import after_pair

        new = after_pair(old, rival, score, seats)
    pull = abs(new.rating - old.rating) * _pull_to_centre((old, rival))
    new = replace(new, rating=new.rating + pull)
    if score == 0 and new.low > old.low:
        # An expected loss can narrow a wide range by more than it lowers it.
        return replace(new, deviation=(new.rating - old.low) / 2)
    return new


def _add_changes(old: Rating, total: Rating, *others: Rating) -> Rating:
    """Return `total`, moved further by each change from `old` to one of the others."""
    for new in others:
        rating = total.rating + new.rating - old.rating
        deviation = total.deviation + new.deviation - old.deviation
        total = Rating(rating, deviation, total.volatility).bounded()
    return total


def _pull_to_centre(ratings: Sequence[Rating]) -> float:
    """Return the share of a change that is added to it, towards the centre of the scale."""
    below = (CENTRE - (ratings[0].rating + ratings[1].rating) / 2) / _FREE_DISTANCE
    return math.copysign(_PULL * max(0, abs(below) - 1), below)


def _is_throwaway_forfeit(match: FinishedMatch, seat: int, rating: Rating) -> bool:
    """Whether a beaten seat is a newcomer that forfeited before real play, as a throwaway would."""
    turn = match.left_turns.get(seat)
    if turn is None and match.reason in _FORFEIT_REASONS:
        turn = match.turns
    return turn is not None and _is_early(match, turn) and is_provisional(rating.deviation)


def _is_early(match: FinishedMatch, turn: int) -> bool:
    """Whether a turn comes before any real play."""
    return turn < max(_MIN_TURNS, len(match.ranks))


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
    gains: Mapping[int, float], rival: int, gain: float, games: float
) -> dict[int, float]:
    """Return the gains by owner, with `gain` added to that from `rival`.

    Gains from other owners shrink by 1% a game. `games` is how much of one the pair counted for.
    """
    kept = _GAINS_KEPT**games
    others = {
        owner: round(points * kept, 2)
        for owner, points in gains.items()
        if abs(points) >= _MIN_REMEMBERED_GAIN
    }
    return others | {rival: gains.get(rival, 0) + gain}
