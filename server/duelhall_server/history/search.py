"""Finds the matches that fit some filters.

A match is found by its finish number, which counts up as matches end. Every index of the history
ends in that number, so each gives its matches in order.
"""

from collections import defaultdict
from heapq import nlargest
from typing import TypeAlias

from sqlalchemy import ColumnElement, Connection, FromClause, Select, exists, func, select

from duelhall_server.accounts.account_store import find_id
from duelhall_server.db.schema import (
    cards_played,
    ladders,
    matches,
    policies,
    rules,
    seasons,
    seats,
    tournaments,
)
from duelhall_server.history.filters import Filters
from duelhall_server.matches.result_store import last_finish
from duelhall_server.ratings.outcomes import OPPOSITE

_Conditions: TypeAlias = dict[FromClause, list[ColumnElement[bool]]]

_FACING = seats.alias("facing")


def newest_finishes(db: Connection, filters: Filters, before: int | None, limit: int) -> list[int]:
    """Return the finish numbers of the newest matches that fit, below `before` if it is given."""
    found: list[int] = []
    for query in queries(db, filters, before):
        found += db.scalars(query.order_by(query.selected_columns[0].desc()).limit(limit)).all()
    return sorted(found, reverse=True)[:limit]


def newest_finishes_of(
    db: Connection, players: list[int], before: int | None, limit: int
) -> list[int]:
    """Return the finish numbers of the newest matches in which any of those accounts played."""
    found: set[int] = set()
    for player in players:
        query = _query({seats: [seats.c.account_id == player]}, (0, before), is_distinct=False)
        found.update(db.scalars(query.order_by(seats.c.finish.desc()).limit(limit)))
    return nlargest(limit, found)


def queries(db: Connection, filters: Filters, before: int | None = None) -> list[Select[int]]:
    """Return queries that together select the finish number of each fitting match once.

    Each can be answered from one index, in order.
    """
    cards = [*(_find_cards(db, filters.card) or [filters.card])] if filters.card else []
    is_distinct = not filters.player or len(cards) > 1
    return [
        _query(by_table, _finish_range(db, filters, before), is_distinct)
        for season in _season_ids(db, filters)
        for by_table in _alternatives(db, filters, season, cards)
    ]


def most_seats(db: Connection, filters: Filters, before: int | None) -> int:
    """Return how many seats the largest fitting match has, or 2 if none fits."""
    if filters.seats:
        return filters.seats
    for count in range(db.scalar(select(func.max(matches.c.seat_count))) or 2, 2, -1):
        if newest_finishes(db, filters.model_copy(update={"seats": count}), before, 1):
            return count
    return 2


def count_unsearchable(db: Connection, filters: Filters) -> int:
    """Count the matches that fit the other filters, but have no record of the cards played."""
    # Release 0.1.0 pruned cards along with moves, and this is the last match that it pruned.
    unindexed = select(policies.c.value).filter_by(name="cards_unindexed_through")
    if not filters.card or not (last := int(db.scalar(unindexed) or 0)):
        return 0
    games = set[str]().union(*_find_cards(db, filters.card).values())
    old = matches.alias()
    count = select(func.count()).where(old.c.turns > 0, old.c.game.in_(games))
    others = queries(db, filters.model_copy(update={"card": None}), last + 1)
    return sum(db.scalars(count.where(old.c.finish.in_(fitting))).one() for fitting in others)


def _stored_reason(db: Connection, text: str) -> str:
    """Return the stored form of a reason, which the page shows with spaces for its hyphens."""
    if db.scalar(select(exists().where(matches.c.reason == text))):
        return text
    return "-".join(text.lower().replace("_", " ").split())


def _season_ids(db: Connection, filters: Filters) -> list[int | None]:
    """Return the ids of the seasons to search, or just None if any match will do."""
    if not filters.ladder and not filters.season:
        return [None]
    query = select(seasons.c.id).join(ladders)
    if filters.ladder:
        query = query.where(func.lower(ladders.c.name) == filters.ladder.lower())
    if filters.season:
        query = query.where(seasons.c.number == filters.season)
    return list(db.scalars(query))


def _finish_range(db: Connection, filters: Filters, before: int | None) -> tuple[int, int | None]:
    """Return the two finish numbers that a fitting match lies strictly between."""
    ends = [] if before is None else [before]
    if filters.until:
        ends.append(last_finish(db, filters.until) + 1)
    return last_finish(db, filters.since) if filters.since else 0, min(ends, default=None)


def _alternatives(
    db: Connection, filters: Filters, season: int | None, cards: list[str]
) -> list[_Conditions]:
    """Return sets of conditions, of which a fitting match meets exactly one."""
    ids = [find_id(db, name) for name in (filters.player, filters.opponent) if name]
    if None in ids or len(set(ids)) < len(ids):
        return []
    account, opponent, *_ = [*ids, None, None]
    by_table = _conditions(db, filters, account, season, cards)
    if not opponent:
        return [by_table]
    # A seat names its opponent only if it has just one. Otherwise look for the opponent's own seat.
    own, named = by_table[seats], seats.c.opponent_id
    return [
        {**by_table, seats: [*own, named == opponent]},
        {**by_table, seats: [*own, named.is_(None)], _FACING: [_FACING.c.account_id == opponent]},
    ]


def _conditions(
    db: Connection, filters: Filters, account: int | None, season: int | None, cards: list[str]
) -> _Conditions:
    """Return what must hold in each table, beginning with the one that has fewest rows to read.

    `account` is the player, or else the opponent. An opponent beside a player is left out.
    """
    # No index begins with the opponent, so one who is given alone is found by their own seat.
    # The result is then the opposite of theirs, and the version and card are another seat's.
    is_facing = filters.is_facing
    side = seats if account or filters.version else matches
    result: str | None = filters.result
    if is_facing and result:
        result = OPPOSITE.get(result, result)
    reason = filters.reason and _stored_reason(db, filters.reason)
    by_table: _Conditions = {}

    def require(table: FromClause, column: str, value: object) -> None:
        if value:
            by_table.setdefault(table, []).append(table.c[column] == value)

    if name := filters.tournament:
        stored = select(tournaments.c.name).where(func.lower(tournaments.c.name) == name.lower())
        require(matches, "tournament", db.scalar(stored) or name)
    if cards:
        by_table[cards_played] = [cards_played.c.card.in_(cards)]
        if account:
            by = cards_played.c.account_id
            by_table[cards_played].append(by != account if is_facing else by == account)
    require(seats, "account_id", account)
    if is_facing and filters.version:
        by_table[_FACING] = [_FACING.c.version == filters.version, _FACING.c.account_id != account]
    else:
        require(seats, "version", filters.version)
    require(side, "game", filters.game)
    require(side, "season_id", season)
    require(side, "outcome", result)
    # A void match is shown with the reason "void", though its row keeps the first one.
    require(side, "outcome" if reason == "void" else "reason", reason)
    if reason and reason != "void":
        by_table[side].append(side.c.outcome != "void")
    require(matches, "seat_count", filters.seats)
    if account and filters.seats and filters.seats > 2:
        by_table[seats].append(seats.c.opponent_id.is_(None))  # This has an index.
    if not by_table.keys() - {matches}:
        by_table.setdefault(matches, []).append(~matches.c.sandbox)
    if cards and filters.player and not filters.opponent and len(by_table[seats]) == 1:
        del by_table[seats]  # The row of `cards_played` names the player already.
    return by_table


def _query(
    by_table: _Conditions, finish_range: tuple[int, int | None], is_distinct: bool
) -> Select[int]:
    """Select finish numbers from the first table, where the other tables have fitting rows too."""
    (first_table, conditions), *others = by_table.items()
    finish, (after, before) = first_table.c.finish, finish_range
    query = select(finish).where(*conditions, finish > after)
    if before is not None:
        query = query.where(finish < before)
    for table, more in others:
        query = query.where(exists().where(table.c.finish == finish, *more))
    # Several seats can have the same version, or play the same card.
    return query.distinct() if is_distinct and first_table is not matches else query


def _find_cards(db: Connection, text: str) -> dict[str, set[str]]:
    """Return the ids of the cards with this id or name, each with the games that have it.

    Case, spaces and punctuation do not count. Every pool that the server has held is searched.
    """
    wanted, found = _fold(text), defaultdict(set)
    for game, document in db.execute(select(rules.c.game, rules.c.document)):
        cards = document.get("cards")
        for card in cards if isinstance(cards, list) else ():
            if not isinstance(card, dict) or "id" not in card:  # A game may list them its own way.
                continue
            if wanted in (_fold(str(card["id"])), _fold(str(card.get("name", card["id"])))):
                found[str(card["id"])].add(game)
    return {text: found[text]} if text in found else dict(found)


def _fold(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
