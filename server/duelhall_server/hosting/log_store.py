"""Queries on what hosted bots have logged in their matches."""

import reprlib
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Result
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, match_logs, matches, rank_of, seats

MAX_LOG_BYTES = 64 * 1024

MAX_DELAY = timedelta(minutes=10)
"""How long a runner may take to send a log, after the match has ended or the bot has left it."""

_LOGS_PER_DELETION = 10
_CUT = b"\n[... the middle of this log was cut ...]\n"
_NEWEST_FIRST = (match_logs.c.written_at.desc(), match_logs.c.match_id)


@dataclass(frozen=True)
class ListedLog:
    match: str
    game: str
    version: str
    players: list[str]
    seat: int
    result: Result | None
    size: int
    written_at: datetime


@dataclass(frozen=True)
class BotLog(ListedLog):
    log: str


def clip(log: str) -> str:
    """Return a log as it can be stored: without NULs, and only its two ends if it is too long."""
    data = log.replace("\0", "\N{REPLACEMENT CHARACTER}").encode()
    if len(data) > MAX_LOG_BYTES:
        half = (MAX_LOG_BYTES - len(_CUT)) // 2
        data = data[:half] + _CUT + data[-half:]
    return data.decode(errors="ignore")


def put(
    db: Connection, bots: Container[int], match_id: str, seat: int, log: str, kept: int
) -> None:
    """Store or replace the log of a seat of one of `bots`, and keep its newest `kept` logs."""
    key = {"match_id": match_id, "seat": seat}
    hosted = select(seats.c.account_id).filter_by(**key, hosted=True).join(accounts)
    is_recent = matches.c.finished_at.is_(None) | (matches.c.finished_at > utc_now() - MAX_DELAY)
    hosted = hosted.join(matches, matches.c.id == seats.c.match_id).where(is_recent)
    account_id = db.scalar(hosted.where(accounts.c.deleted_at.is_(None)))
    if account_id not in bots:
        raise Refusal(Code.NOT_FOUND, "no bot of this runner has that seat in a recent match")
    db.execute(delete(match_logs).filter_by(**key))
    row = {**key, "account_id": account_id, "size": len(log.encode()), "log": log}
    db.execute(insert(match_logs), row)
    own = select(match_logs.c.match_id).filter_by(account_id=account_id).order_by(*_NEWEST_FIRST)
    for old in db.scalars(own.offset(kept)).all():
        db.execute(delete(match_logs).filter_by(match_id=old, account_id=account_id))


def delete_some(db: Connection, account_id: int) -> bool:
    """Delete so few of a bot's logs that no move is held up. Return whether it had any."""
    own = select(match_logs.c.match_id).filter_by(account_id=account_id)
    some = db.scalars(own.limit(_LOGS_PER_DELETION)).all()
    db.execute(
        delete(match_logs).filter_by(account_id=account_id).where(match_logs.c.match_id.in_(some))
    )
    return bool(some)


def list_logs(db: Connection, account_id: int, match_id: str | None = None) -> list[ListedLog]:
    """Return a bot's logs, newest first, or only that of one match."""
    own = [match_logs.c.account_id == account_id]
    if match_id is not None:
        own.append(match_logs.c.match_id == match_id)
    players, ranks, versions = defaultdict(list), defaultdict(list), {}
    seated = select(*seats.c["match_id", "account_id", "version"], accounts.c.name, rank_of(seats))
    seated = seated.join_from(seats, accounts)
    seated = seated.where(seats.c.match_id.in_(select(match_logs.c.match_id).where(*own)))
    for seat in db.execute(seated.order_by(seats.c.seat)):
        players[seat.match_id].append(seat.name)
        ranks[seat.match_id].append(seat.rank)
        if seat.account_id == account_id:
            versions[seat.match_id] = seat.version
    columns = (*match_logs.c["seat", "size", "written_at"], *matches.c["winner", "reason"])
    query = select(*matches.c["id", "game"], *columns).join_from(match_logs, matches).where(*own)
    return [
        ListedLog(
            *(row.id, row.game, versions[row.id], players[row.id], row.seat),
            Result(winner=row.winner, reason=row.reason, ranks=ranks[row.id])
            if row.reason
            else None,
            *(row.size, row.written_at),
        )
        for row in db.execute(query.order_by(*_NEWEST_FIRST))
    ]


def get(db: Connection, account_id: int, match_id: str) -> BotLog:
    """Return a bot's log of a match, or refuse as not found."""
    for listed in list_logs(db, account_id, match_id):
        text = select(match_logs.c.log).filter_by(match_id=match_id, seat=listed.seat)
        return BotLog(**vars(listed), log=db.scalars(text).one())
    message = f"this bot has no log of the match {reprlib.repr(match_id)}"
    raise Refusal(Code.NOT_FOUND, f"{message}; a log arrives when its match ends, and old ones go")
