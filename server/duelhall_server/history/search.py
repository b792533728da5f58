"""Finds matches by their finishing numbers, which every index of the history ends in."""

from heapq import nlargest
from typing import TypeAlias

from sqlalchemy import ColumnElement, Connection, FromClause, Select, exists, func, select

from duelhall_server.accounts.account_store import find_id
from duelhall_server.db.schema import cards_played, ladders, matches, seasons, seats, tournaments
from duelhall_server.history import card_index
from duelhall_server.history.filters import Filters
from duelhall_server.matches.result_store import last_finish

_Parts: TypeAlias = dict[FromClause, list[ColumnElement[bool]]]

_OPPOSITE: dict[str | None, str] = {"win": "loss", "loss": "win"}
_FACING = seats.alias("facing")


def newest(db: Connection, filters: Filters, before: int | None, limit: int) -> list[int]:
    found: list[int] = []
    for query in queries(db, filters, before):
        found += db.scalars(query.order_by(query.selected_columns[0].desc()).limit(limit))
    return nlargest(limit, found)


def newest_of(db: Connection, players: list[int], before: int | None, limit: int) -> list[int]:
    """The newest matches in which any of those accounts played."""
    found: set[int] = set()
    for player in players:
        query = _query({seats: [seats.c.account_id == player]}, (0, before), once=False)
        found.update(db.scalars(query.order_by(seats.c.finish.desc()).limit(limit)))
    return nlargest(limit, found)


def queries(db: Connection, filters: Filters, before: int | None = None) -> list[Select[int]]:
    """Together they give each fitting match once. Each can be read from one index, in order."""
    cards = [*card_index.cards_called(db, filters.card)] or [filters.card] if filters.card else []
    return [
        _query(parts, _span(db, filters, before), once=not filters.has_side or len(cards) > 1)
        for season in _seasons(db, filters)
        if (parts := _parts(db, filters, season, cards))
    ]


def unsearchable(db: Connection, filters: Filters) -> int:
    """How many matches fit the other filters, but have no record of the cards played in them."""
    if not filters.card or not (last := card_index.unindexed_through(db)):
        return 0
    games = set[str]().union(*card_index.cards_called(db, filters.card).values())
    old = matches.alias()
    count = select(func.count()).where(old.c.turns > 0, old.c.game.in_(games))
    others = queries(db, filters.model_copy(update={"card": None}), last + 1)
    return sum(db.scalars(count.where(old.c.finish.in_(fitting))).one() for fitting in others)


def _tournament(db: Connection, name: str) -> str:
    """As it is spelt where it is stored."""
    spelt = select(tournaments.c.name).where(func.lower(tournaments.c.name) == name.lower())
    return db.scalar(spelt) or name


def _reason(db: Connection, text: str) -> str:
    """The stored form of a reason, which the page shows with spaces for its hyphens."""
    if db.scalar(select(exists().where(matches.c.reason == text))):
        return text
    return "-".join(text.lower().replace("_", " ").split())


def _seasons(db: Connection, filters: Filters) -> list[int | None]:
    if not filters.ladder and not filters.season:
        return [None]
    query = select(seasons.c.id).join(ladders)
    if filters.ladder:
        query = query.where(func.lower(ladders.c.name) == filters.ladder.lower())
    if filters.season:
        query = query.where(seasons.c.number == filters.season)
    return list(db.scalars(query))


def _span(db: Connection, filters: Filters, before: int | None) -> tuple[int, int | None]:
    """The numbers that a fitting match lies strictly between."""
    ends = [] if before is None else [before]
    if filters.until:
        ends.append(last_finish(db, filters.until) + 1)
    return last_finish(db, filters.since) if filters.since else 0, min(ends, default=None)


def _parts(db: Connection, filters: Filters, season: int | None, cards: list[str]) -> _Parts:
    """What must hold in each table, the one with the fewest rows to read first."""
    ids = [find_id(db, name) for name in (filters.player, filters.opponent) if name]
    if None in ids:
        return {}
    account, opponent, *_ = [*ids, None, None]
    # No index begins with the opponent, so one who is given alone is found by their own seat.
    # The result, version and card are then those of the seat that faces it.
    is_facing = bool(filters.opponent and not filters.player)
    side = seats if account or filters.version else matches
    result = _OPPOSITE.get(filters.result, filters.result) if is_facing else filters.result
    reason = filters.reason and _reason(db, filters.reason)
    parts: _Parts = {}

    def require(table: FromClause, column: str, value: object) -> None:
        if value:
            parts.setdefault(table, []).append(table.c[column] == value)

    require(matches, "tournament", filters.tournament and _tournament(db, filters.tournament))
    if cards:
        parts[cards_played] = [cards_played.c.card.in_(cards)]
        if account:
            by = cards_played.c.account_id
            parts[cards_played].append(by != account if is_facing else by == account)
    require(seats, "account_id", account)
    require(seats, "opponent_id", opponent)
    if is_facing and filters.version:
        require(_FACING, "version", filters.version)
        require(_FACING, "opponent_id", account)
    else:
        require(seats, "version", filters.version)
    require(side, "game", filters.game)
    require(side, "season_id", season)
    require(side, "outcome", result)
    # A void match is shown with the reason "void", though its row keeps the first one.
    require(side, "outcome" if reason == "void" else "reason", reason)
    if reason and reason != "void":
        parts[side].append(side.c.outcome != "void")
    if not parts.keys() - {matches}:
        parts.setdefault(matches, []).append(~matches.c.sandbox)
    if cards and filters.player and len(parts[seats]) == 1:
        del parts[seats]  # The card's own row says as much.
    return parts


def _query(parts: _Parts, span: tuple[int, int | None], once: bool) -> Select[int]:
    (leader, conditions), *others = parts.items()
    finish, (after, before) = leader.c.finish, span
    query = select(finish).where(*conditions, finish > after)
    if before is not None:
        query = query.where(finish < before)
    for table, further in others:
        query = query.where(exists().where(table.c.finish == finish, *further))
    # Both seats can have the same version, or play the same card.
    return query.distinct() if once and leader is not matches else query
