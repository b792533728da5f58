"""Writes and reads the logs of matches.

In a move's path this comes after `db/writer.py`, whose thread calls `append` with the moves of all
the matches that share a commit. Once that is committed, `handler.py` sends the states through
`connections/connection.py`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from duelhall_games import Result
from duelhall_protocol import Code, Refusal
from duelhall_server.core.times import utc_now
from duelhall_server.db.bulk import BulkStatement, json_field, time_field
from duelhall_server.db.schema import (
    MOVE_TURN,
    accounts,
    fixtures,
    ladders,
    matches,
    moves,
    rank_of,
    seasons,
    seats,
)
from duelhall_server.matches import result_store
from duelhall_server.matches.log import Ending, LogAppend, MatchLog, Move, Player, Setup, Start

MATCHES_WITH_LADDERS = select(
    matches, ladders.c.name.label("ladder"), seasons.c.number.label("season")
).select_from(matches.outerjoin(seasons).outerjoin(ladders, ladders.c.id == seasons.c.ladder_id))

_RUNNING = matches.c.finish.is_(None)

# The lock makes a takeover wait for this commit, and then read it.
_APPEND = BulkStatement(
    """
    INSERT INTO moves (match_id, number, step, seat, move, clock_ms, note)
    SELECT matches.id, {number}, {step}, {seat}, {move}, {clock_ms}, {note}
    FROM {rows} CROSS JOIN matches
    WHERE matches.id = {match} AND matches.epoch = {epoch} AND +matches.finish IS NULL
    {for_share}
    """,
    match="text",
    epoch="int",
    number="int",
    step="int",
    seat="int",
    move="text",
    clock_ms="int",
    note="text",
)
_NEW_MATCHES = BulkStatement(
    """
    INSERT INTO matches (
        id, game, rules_hash, options, clock, season_id, rated, sandbox, seat_count,
        challenge, tournament, seed, commitment, node, epoch, started_at, start, ratings, series
    )
    SELECT
        {id}, {game}, {rules}, {options}, {clock}, seasons.id, {ladder} IS NOT NULL,
        {seat_count} = 1, {seat_count}, {challenge}, {tournament}, {seed}, {commitment},
        nullif({node}, 0), 0, {now}, {start}, {ratings}, {series}
    FROM {rows} LEFT JOIN seasons ON seasons.id = (
        SELECT id FROM seasons WHERE ladder_id = (SELECT id FROM ladders WHERE name = {ladder})
        ORDER BY number DESC LIMIT 1
    )
    WHERE {ladder} IS NULL OR seasons.id IS NOT NULL
    """,
    id="text",
    game="text",
    rules="text",
    options="json",
    clock="json",
    ladder="text",
    seat_count="int",
    challenge="text",
    tournament="text",
    seed="text",
    commitment="text",
    node="int",
    now="timestamptz",
    start="json",
    ratings="json",
    series="json",
)
_NEW_SEATS = BulkStatement(
    """
    INSERT INTO seats (match_id, seat, account_id, version, deck, hosted)
    SELECT {match}, {seat}, {account}, {version}, {deck}, {hosted} FROM {rows}
    """,
    match="text",
    seat="int",
    account="int",
    version="text",
    deck="json",
    hosted="boolean",
)


def create(db: Connection, owned: Sequence[tuple[Setup, int]]) -> None:
    """Store new matches, each given as its setup and the node that will run it."""
    setups, now = [setup for setup, _ in owned], time_field(utc_now())
    match_rows = [
        (
            setup.id,
            setup.game,
            setup.rules,
            json_field(setup.options),
            json_field(setup.clock),
            setup.ladder,
            len(setup.players),
            setup.challenge,
            setup.tournament,
            setup.seed,
            setup.commitment,
            node,
            now,
            json_field(setup.start),
            json_field(setup.ratings),
            json_field(setup.series),
        )
        for setup, node in owned
    ]
    if _NEW_MATCHES.run(db, match_rows) != len(match_rows):
        raise Refusal(Code.NOT_FOUND, "the match's ladder has no season")
    seat_rows = [
        (setup.id, seat, each.account_id, each.version, json_field(each.deck), each.is_hosted)
        for setup in setups
        for seat, each in enumerate(setup.players)
    ]
    _NEW_SEATS.run(db, seat_rows)
    for setup in setups:
        if setup.tournament:
            present = [player.account_id for player in setup.players]
            absent = [account_id for account_id in setup.table if account_id not in present]
            fixture = {"players": setup.table, "absent": absent or None, "match_id": setup.id}
            db.execute(insert(fixtures), {"tournament": setup.tournament, **fixture})


def append(db: Connection, appends: Sequence[LogAppend]) -> None:
    """Store entries and endings. Refuses if any of their matches has been taken over."""
    move_rows = [
        (
            each.match,
            each.epoch,
            number,
            None if move.turn == number else move.turn,
            move.seat,
            move.move,
            move.clock_ms,
            move.note,
        )
        for each in appends
        for number, move in enumerate(each.moves, each.number)
    ]
    if _APPEND.run(db, move_rows) != len(move_rows):
        raise taken_over_refusal()
    endings = [each for each in appends if each.ending]
    if endings and not result_store.store_endings(db, endings):
        raise taken_over_refusal()


def has_advanced(db: Connection, known: Sequence[tuple[str, int, int]]) -> list[bool]:
    """Return, for each match id, epoch and entry count, whether the log has more or an ending.

    This also writes, so that it fails whenever a move would.
    """
    is_wanted = matches.c.id.in_([match_id for match_id, _, _ in known])
    # Flip a flag twice, as SQLite would skip a write that changes nothing, even on a full disk.
    for _ in range(2):
        db.execute(update(matches).where(is_wanted).values(pruned=~matches.c.pruned))
    length = select(func.count()).where(moves.c.match_id == matches.c.id).scalar_subquery()
    query = select(matches.c.id, matches.c.epoch, matches.c.finish, length.label("moves"))
    stored = {row.id: row for row in db.execute(query.where(is_wanted))}
    if any(stored[match_id].epoch != epoch for match_id, epoch, _ in known):
        raise taken_over_refusal()
    return [bool(stored[match].finish) or stored[match].moves > count for match, _, count in known]


def load_live(db: Connection) -> list[MatchLog]:
    """Return the logs of the running matches, except those played by correspondence."""
    return _load(db, _RUNNING & matches.c.turn_began_ms.is_(None))


def load_many(db: Connection, ids: Collection[str]) -> list[MatchLog]:
    return _load(db, matches.c.id.in_(ids))


def load(db: Connection, match_id: str) -> MatchLog | None:
    return next(iter(_load(db, matches.c.id == match_id)), None)


def iter_all(db: Connection) -> Iterator[MatchLog]:
    """Yield every match's log, reading a page at a time so that any history fits in memory."""
    after = ""
    page = select(matches.c.id).order_by(matches.c.id).limit(200)
    while ids := db.scalars(page.where(matches.c.id > after)).all():
        loaded = load_many(db, ids)
        db.rollback()  # A read that stays open keeps SQLite's file from being brought up to date.
        yield from loaded
        after = ids[-1]


def _load(db: Connection, which: ColumnElement[bool]) -> list[MatchLog]:
    ids = select(matches.c.id).where(which)
    players: defaultdict[str, list[Player]] = defaultdict(list)
    clocks: defaultdict[str, list[int]] = defaultdict(list)
    ranks: defaultdict[str, list[int]] = defaultdict(list)
    columns = seats.c["match_id", "account_id", "version", "deck", "hosted", "clock_ms"]
    seat_query = select(*columns, rank_of(seats), *accounts.c["name", "kind"]).join(accounts)
    seat_query = seat_query.where(seats.c.match_id.in_(ids))
    for seat_row in db.execute(seat_query.order_by(seats.c.seat)):
        players[seat_row.match_id].append(
            Player(
                *(seat_row.account_id, seat_row.name, seat_row.version, seat_row.deck),
                is_hosted=seat_row.hosted,
                is_bot=seat_row.kind == "bot",
            )
        )
        ranks[seat_row.match_id].append(seat_row.rank)
        if seat_row.clock_ms is not None:
            clocks[seat_row.match_id].append(seat_row.clock_ms)
    moves_of: defaultdict[str, list[Move]] = defaultdict(list)
    entries = select(moves.c.match_id, MOVE_TURN, *moves.c["seat", "move", "clock_ms", "note"])
    in_order = entries.order_by(moves.c.match_id, moves.c.number)
    for match_id, *fields in db.execute(in_order.where(moves.c.match_id.in_(ids))):
        moves_of[match_id].append(Move(*fields))
    return [
        MatchLog(
            Setup(
                row.id,
                row.game,
                row.rules_hash,
                row.options,
                tuple(players[row.id]),
                row.seed,
                row.commitment,
                row.clock,
                row.ladder if row.outcome != "void" else None,
                row.challenge,
                row.tournament,
                start=Start(**row.start) if row.start else None,
                ratings=row.ratings,
                series=row.series,
            ),
            tuple(moves_of[row.id]),
            Ending(
                Result(row.winner, row.reason),
                tuple(ranks[row.id]),
                row.turns,
                tuple(clocks[row.id]) or None,
                row.checksum,
                row.outcome == "void",
            )
            if row.finish
            else None,
            row.epoch,
            row.pruned,
            row.draw_offers,
        )
        for row in db.execute(MATCHES_WITH_LADDERS.where(which))
    ]


def taken_over_refusal() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "another server has taken this match over; reconnect")
