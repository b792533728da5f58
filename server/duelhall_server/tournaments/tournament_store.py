"""Queries on tournaments, their check-ins, their rounds and their games."""

import reprlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import count
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from duelhall_games import Deck
from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import operator_log
from duelhall_server.accounts.account_store import WITH_OWNERS, as_account
from duelhall_server.core.account import Account
from duelhall_server.db.errors import NameTakenError
from duelhall_server.db.schema import (
    accounts,
    check_ins,
    fixtures,
    matches,
    rank_of,
    seats,
    swiss_rounds,
    tournaments,
)
from duelhall_server.ladders import entry_store
from duelhall_server.ladders.standings import standings
from duelhall_server.ratings.rating_store import season_id
from duelhall_server.tournaments.pairing import Fixture, Table
from duelhall_server.tournaments.tournament import MAX_PLAYERS, Tournament


class CheckedIn(NamedTuple):
    account: Account
    owner: str | None
    deck: str | Deck | None


def create(db: Connection, tournament: Tournament) -> None:
    """Store a new tournament. A cancelled one of the same name is kept under another."""
    if old := _find(db, tournament.name):
        if old.status != "cancelled":
            raise NameTakenError(
                f"there is already a tournament named {old.name}; choose another name"
            )
        _rename_cancelled(db, old)
    db.execute(insert(tournaments).values(vars(tournament)))


def reschedule(db: Connection, name: str, starts_at: datetime) -> None:
    """Move the start. This revives a tournament that was cancelled before its first game."""
    tournament = get(db, name)
    if tournament.status == "cancelled" and fixtures_of(db, name):
        message = f"{name} was called off after its games began; create a new one of that name"
        raise Refusal(Code.FORBIDDEN, message)
    change(db, name, ["upcoming", "cancelled"], starts_at=starts_at, status="upcoming")
    db.execute(delete(swiss_rounds).filter_by(tournament=tournament.name))


def postpone(db: Connection, name: str, starts_at: datetime) -> None:
    """Move the start after an outage, and say so in the operators' log."""
    change(db, name, ["upcoming"], starts_at=starts_at)
    operator_log.record(db, None, "postpone tournament", name, {"starts_at": starts_at})


def get(db: Connection, name: str) -> Tournament:
    if found := _find(db, name):
        return found
    raise Refusal(Code.NOT_FOUND, f"there is no tournament {reprlib.repr(name)}")


def list_all(db: Connection) -> list[Tournament]:
    """Return every tournament, the latest start first."""
    query = select(tournaments).order_by(tournaments.c.starts_at.desc(), tournaments.c.name)
    return [Tournament(**row._mapping) for row in db.execute(query)]


def change(db: Connection, /, name: str, allowed_statuses: Collection[str], **values: Any) -> None:
    """Set columns of a tournament, or refuse if its status is not one of those allowed."""
    check_status(get(db, name), allowed_statuses)
    db.execute(update(tournaments).where(tournaments.c.name == name).values(values))


def check_status(tournament: Tournament, allowed: Collection[str]) -> None:
    if tournament.status not in allowed:
        message = f"it is too late: the tournament {tournament.name} is {tournament.status}"
        raise Refusal(Code.FORBIDDEN, message)


def check_in(db: Connection, name: str, account: Account, deck: str | Deck | None) -> None:
    """Enter a player. Doing it again changes the deck until the start, and nothing after it."""
    tournament, others = get(db, name), players(db, name)
    is_in = others.pop(account.id, None) is not None
    if is_in and tournament.status != "upcoming":
        return
    check_status(tournament, ["upcoming"])
    if is_in:
        own = update(check_ins).filter_by(tournament=name, account_id=account.id)
        db.execute(own.values(deck=deck))
        return
    entry_store.check_admitted(db, tournament, account)
    other_entries = [
        o.account.name for o in others.values() if o.account.owner_key == account.owner_key
    ]
    entry_store.check_entry_limit(tournament, other_entries, "check that one out first")
    if len(others) >= MAX_PLAYERS:
        raise Refusal(Code.FORBIDDEN, f"the limit on a tournament's players is {MAX_PLAYERS}")
    last = db.scalar(select(func.max(check_ins.c.seed)).where(check_ins.c.tournament == name)) or 0
    entry = {"tournament": name, "account_id": account.id, "deck": deck, "seed": last + 1}
    db.execute(insert(check_ins).values(entry))


def check_out(db: Connection, name: str, account: Account) -> None:
    tournament = get(db, name)
    check_status(tournament, ["upcoming"])
    db.execute(delete(check_ins).filter_by(tournament=tournament.name, account_id=account.id))


def start(db: Connection, name: str) -> None:
    """Seed the players and start. With too few for a match, the tournament is cancelled.

    Seeds follow the standings of its ladder, and then the order of checking in.
    """
    tournament, entered = get(db, name), list(players(db, name))
    ranked = standings(db, season_id(db, tournament.seeding)) if tournament.seeding else {}
    seeds = [p for p in ranked if p in entered] + [p for p in entered if p not in ranked]
    for seed, account_id in enumerate(seeds, 1):
        own = update(check_ins).filter_by(tournament=name, account_id=account_id)
        db.execute(own.values(seed=seed))
    status = "running" if len(seeds) >= tournament.seats else "cancelled"
    change(db, name, ["upcoming"], status=status)


def players(db: Connection, name: str) -> dict[int, CheckedIn]:
    """Return who has checked in, by account, in the order of their seeds."""
    query = WITH_OWNERS.add_columns(check_ins.c.deck)
    query = query.join(check_ins, check_ins.c.account_id == accounts.c.id)
    rows = db.execute(query.where(check_ins.c.tournament == name).order_by(check_ins.c.seed))
    return {row.id: CheckedIn(as_account(row), row.owner, row.deck) for row in rows}


def fixtures_of(db: Connection, name: str) -> list[Fixture]:
    own = fixtures.c.tournament == name
    # The games are read first, so that one which is found to have ended has its ranks.
    query = select(fixtures, matches.c.outcome).outerjoin(matches)
    rows = db.execute(query.where(own).order_by(fixtures.c.id)).all()
    ranked = select(seats.c.match_id, rank_of(seats))
    ranked = ranked.join(fixtures, fixtures.c.match_id == seats.c.match_id)
    ranks: defaultdict[str, list[int]] = defaultdict(list)
    for match_id, rank in db.execute(ranked.where(own).order_by(seats.c.seat)):
        ranks[match_id].append(rank)
    return [
        Fixture(
            tuple(row.players), row.match_id, row.absent or (), row.outcome, ranks[row.match_id]
        )
        for row in rows
    ]


def result_of(db: Connection, match_id: str) -> tuple[str | None, Sequence[int]]:
    """Return a match's outcome, which is None while it runs, and its ranks by seat."""
    outcome = db.scalars(select(matches.c.outcome).where(matches.c.id == match_id)).one()
    ranks = select(rank_of(seats)).where(seats.c.match_id == match_id).order_by(seats.c.seat)
    return outcome, db.scalars(ranks).all()


def forfeit(db: Connection, name: str, fixture: Fixture) -> None:
    game = {"players": fixture.players, "absent": fixture.absent}
    db.execute(insert(fixtures).values(tournament=name, **game))


def rounds_of(db: Connection, name: str) -> list[list[Table]]:
    """Return the tables of each round that a Swiss tournament has paired."""
    query = select(swiss_rounds.c.tables).filter_by(tournament=name).order_by(swiss_rounds.c.number)
    return [[tuple(table) for table in tables] for tables in db.scalars(query)]


def add_round(db: Connection, name: str, number: int, tables: Sequence[Table]) -> None:
    db.execute(insert(swiss_rounds).values(tournament=name, number=number, tables=tables))


def _rename_cancelled(db: Connection, old: Tournament) -> None:
    """Rename it to NAME.called-off-N. No name that an operator can choose has a dot."""
    names = (f"{old.name[:48]}.called-off-{number}" for number in count(1))
    name = next(name for name in names if not _find(db, name))
    # The name is the key that other rows refer to, so both must exist while those move.
    db.execute(insert(tournaments).values(vars(old) | {"name": name}))
    for table in (check_ins, fixtures, swiss_rounds, matches):
        db.execute(update(table).where(table.c.tournament == old.name).values(tournament=name))
    db.execute(delete(tournaments).where(tournaments.c.name == old.name))


def _find(db: Connection, name: str) -> Tournament | None:
    query = select(tournaments).where(func.lower(tournaments.c.name) == name.lower())
    row = db.execute(query).first()
    return Tournament(**row._mapping) if row else None
