"""Counts the results of the matches that fit some filters, by seat and by how they ended."""

from collections import Counter
from dataclasses import dataclass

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


def summary(db: Connection, filters: Filters) -> Summary:
    by_seat = [Counter[str](), Counter[str]()]
    by_reason: dict[str, Counter[str]] = {}
    total = uncounted = 0
    for (seat, outcome, reason), count in _counts(db, filters).most_common():
        total += count
        if outcome not in OPPOSITE:
            uncounted += count
            continue
        by_seat[seat][outcome] += count
        by_reason.setdefault(reason, Counter())[outcome] += count
        if not filters.has_side:
            by_seat[1][OPPOSITE[outcome]] += count
    reasons = {reason: Results.of(outcomes) for reason, outcomes in by_reason.items()}
    results = [Results.of(outcomes) for outcomes in by_seat]
    return Summary(total, uncounted, results, reasons, search.count_unsearchable(db, filters))


def _counts(db: Connection, filters: Filters) -> Counter[tuple[int, str, str]]:
    """Count the fitting matches by seat, outcome and reason."""
    side = (seats if filters.has_side else matches).alias()
    kinds = (side.c.outcome, side.c.reason)
    if name := filters.player or filters.opponent:
        own = side.c["account_id" if filters.player else "opponent_id"] == find_id(db, name)
        query = select(side.c.seat, *kinds, func.count()).where(own).group_by(side.c.seat, *kinds)
    else:
        query = select(literal(0), *kinds, func.count()).group_by(*kinds)
    counts: Counter[tuple[int, str, str]] = Counter()
    for fitting in search.queries(db, filters):
        for seat, outcome, reason, count in db.execute(query.where(side.c.finish.in_(fitting))):
            counts[seat, outcome, reason] += count
    return counts
