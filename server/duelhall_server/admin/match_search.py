"""Finds a person's matches for an operator, with each player's name on a roster."""

import reprlib
from dataclasses import dataclass

from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.admin import account_search
from duelhall_server.history import match_queries, search
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import MatchSummary

# Each account costs a query.
_MAX_ACCOUNTS = 200


@dataclass(frozen=True)
class FoundMatches:
    running: list[MatchSummary]
    """The running matches: on the first page only, and at most `limit` of them."""

    more_running: bool
    matches: list[MatchSummary]
    next: str | None
    roster_names: dict[str, str]
    """Who each of their players, or its owner, is on a roster."""


def find_matches(db: Connection, text: str, limit: int, before: int | None) -> FoundMatches:
    """Return the match whose id is `text`, or the matches of the accounts that fit it."""
    if found := match_queries.by_ids(db, [text]):
        return _with_names(db, found, None, more_running=False)
    players = account_search.players_like(db, text) if text else None
    if players is None:
        finishes = search.newest_finishes(db, Filters(), before, limit + 1)
    elif len(players) <= _MAX_ACCOUNTS:
        finishes = search.newest_finishes_of(db, players, before, limit + 1)
    else:
        message = f"{reprlib.repr(text)} fits {len(players)} accounts; type more of the name"
        raise Refusal(Code.BAD_MESSAGE, message)
    running = match_queries.running(db, players, limit + 1) if before is None else []
    cursor = str(finishes[limit - 1]) if len(finishes) > limit else None
    found = running[:limit] + match_queries.summaries(db, finishes[:limit])
    return _with_names(db, found, cursor, more_running=len(running) > limit)


def _with_names(
    db: Connection, found: list[MatchSummary], cursor: str | None, *, more_running: bool
) -> FoundMatches:
    return FoundMatches(
        running=[match for match in found if not match.result],
        more_running=more_running,
        matches=[match for match in found if match.result],
        next=cursor,
        roster_names=account_search.roster_names(db, {name for m in found for name in m.players}),
    )
