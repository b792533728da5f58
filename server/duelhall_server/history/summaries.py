"""Counts the results of the matches that fit some filters, by seat and by how they ended."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, func, literal, select

from duelhall_server.accounts.account_store import find_id
from duelhall_server.db.schema import matches, seats
from duelhall_server.history import search
from duelhall_server.history.filters import Filters
from duelhall_server.ratings.outcomes import OPPOSITE, Results


@dataclass(frozen=True)
class Summary:
    """Results by seat and by the reason for the ending, seen from the named player's side.

    If no player is named, each seat has its own results, and those by reason are seat 0's.
    """

    matches: int
    uncounted: int
    """How many of those matches are aborted or void."""

    seats: list[Results]
    reasons: dict[str, Results]
    unsearched: int
    """How many pruned matches a search by card could not look into."""


class _Kind(NamedTuple):
    """What is counted of a match, at the named account's seat or else at seat 0."""

    seat: int
    outcome: str
    reason: str
    has_two_seats: bool


def summary(db: Connection, filters: Filters) -> Summary:
    by_seat: defaultdict[int, Counter[str]] = defaultdict(Counter)
    by_reason: defaultdict[str, Counter[str]] = defaultdict(Counter)
    total = uncounted = 0
    kinds = _count_kinds(db, filters)
    for (seat, outcome, reason, has_two_seats), count in kinds.most_common():
        total += count
        if outcome not in OPPOSITE:
            uncounted += count
            continue
        by_reason[reason][OPPOSITE[outcome] if filters.is_facing else outcome] += count
        if not filters.is_facing:
            by_seat[seat][outcome] += count
        if has_two_seats and not filters.player:  # The other seat's row need not be read.
            by_seat[1 - seat][OPPOSITE[outcome]] += count
    if not filters.player and not all(kind.has_two_seats for kind in kinds):
        for seat, outcome, count in _count_other_seats(db, filters):
            by_seat[seat][outcome] += count
    results = [Results.of(by_seat[seat]) for seat in range(max([1, *by_seat]) + 1)]
    reasons = {reason: Results.of(outcomes) for reason, outcomes in by_reason.items()}
    return Summary(total, uncounted, results, reasons, search.count_unsearchable(db, filters))


def _count_kinds(db: Connection, filters: Filters) -> Counter[_Kind]:
    side = (seats if filters.has_side else matches).alias()
    ending = (side.c.outcome, side.c.reason)
    if name := filters.player or filters.opponent:
        groups = (side.c.seat, *ending, side.c.opponent_id.is_not(None))
        own = side.c.account_id == find_id(db, name)
        query = select(*groups, func.count()).where(own).group_by(*groups)
    else:
        query = select(literal(0), *ending, side.c.seat_count == 2, func.count())
        query = query.group_by(*ending, side.c.seat_count)
    counts: Counter[_Kind] = Counter()
    for fitting in search.queries(db, filters):
        for *kind, count in db.execute(query.where(side.c.finish.in_(fitting))):
            counts[_Kind._make(kind)] += count
    return counts


def _count_other_seats(db: Connection, filters: Filters) -> Iterator[tuple[int, str, int]]:
    """Yield seats, outcomes and counts for the seats that `_Kind` leaves out of larger matches."""
    match, side = matches.alias(), seats.alias()
    if filters.opponent:
        is_other = side.c.account_id != find_id(db, filters.opponent)
    else:
        is_other = side.c.seat != 0
    query = (
        select(side.c.seat, side.c.outcome, func.count())
        .join_from(match, side, side.c.match_id == match.c.id)
        .where(match.c.seat_count > 2, is_other, side.c.outcome.in_(OPPOSITE))
        .group_by(side.c.seat, side.c.outcome)
    )
    for fitting in search.queries(db, filters):
        yield from db.execute(query.where(match.c.finish.in_(fitting)))
