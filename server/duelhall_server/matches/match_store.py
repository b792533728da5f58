"""Writes and reads the logs of matches."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from duelhall_games import Result
from duelhall_protocol import Code, Refusal
from duelhall_server.db.bulk import Bulk
from duelhall_server.db.schema import accounts, fixtures, ladders, matches, moves, seasons, seats
from duelhall_server.matches import result_store
from duelhall_server.matches.log import Ending, LogAppend, MatchLog, Move, Player, Setup
from duelhall_server.ratings.rating_store import season_id

MATCHES_WITH_LADDERS = select(
    matches, ladders.c.name.label("ladder"), seasons.c.number.label("season")
).select_from(matches.outerjoin(seasons).outerjoin(ladders, ladders.c.id == seasons.c.ladder_id))

_RUNNING = matches.c.finish.is_(None)

# The lock makes a takeover wait for this commit, and then read it.
_APPEND = Bulk(
    """
    INSERT INTO moves (match_id, turn, seat, move, clock_ms, note)
    SELECT matches.id, {turn}, {seat}, {move}, {clock_ms}, {note} FROM {rows} CROSS JOIN matches
    WHERE matches.id = {match} AND matches.epoch = {epoch} AND matches.finish IS NULL
    {for_share}
    """,
    match="text",
    epoch="int",
    turn="int",
    seat="int",
    move="text",
    clock_ms="int",
    note="text",
)
_NEW_MATCH, _NEW_SEATS = insert(matches), insert(seats)


def create(db: Connection, owned: Sequence[tuple[Setup, int]]) -> None:
    """Each with the node that will run it."""
    setups = [setup for setup, _ in owned]
    begun = [
        {
            "id": setup.id,
            "game": setup.game,
            "rules_hash": setup.rules,
            "options": setup.options,
            "clock": setup.clock,
            "season_id": season_id(db, setup.ladder) if setup.ladder else None,
            "rated": setup.ladder is not None,
            "sandbox": setup.sandbox,
            "challenge": setup.challenge,
            "tournament": setup.tournament,
            "seed": setup.seed,
            "commitment": setup.commitment,
            "node": node or None,
        }
        for setup, node in owned
    ]
    db.execute(_NEW_MATCH, begun)
    taken = [
        {
            "match_id": setup.id,
            "seat": seat,
            "account_id": player.account_id,
            "version": player.version,
            "deck": player.deck,
        }
        for setup in setups
        for seat, player in enumerate(setup.players)
    ]
    db.execute(_NEW_SEATS, taken)
    for setup in setups:
        if setup.tournament:
            first, second = (player.account_id for player in setup.players)
            fixture = {"first_id": first, "second_id": second, "match_id": setup.id}
            db.execute(insert(fixtures), {"tournament": setup.tournament, **fixture})


def append(db: Connection, additions: Sequence[LogAppend]) -> None:
    made = [
        (each.match, each.epoch, move.turn, move.seat, move.move, move.clock_ms, move.note)
        for each in additions
        if (move := each.move)
    ]
    if made and _APPEND.run(db, made) != len(made):
        raise _taken_over()
    last = [each for each in additions if each.ending]
    if last and not result_store.close(db, last):
        raise _taken_over()


def goes_past(db: Connection, known: Sequence[tuple[str, int, int]]) -> list[bool]:
    """For each match, epoch and number of moves: whether the log has more, or an ending.

    It writes, so that it fails where a move would.
    """
    asked = matches.c.id.in_([match_id for match_id, _, _ in known])
    # There and back, as SQLite would skip a write that changes nothing, even on a full disk.
    for _ in range(2):
        db.execute(update(matches).where(asked).values(pruned=~matches.c.pruned))
    turns = select(func.count()).where(moves.c.match_id == matches.c.id).scalar_subquery()
    query = select(matches.c.id, matches.c.epoch, matches.c.finish, turns.label("made"))
    stored = {row.id: row for row in db.execute(query.where(asked))}
    if any(stored[match_id].epoch != epoch for match_id, epoch, _ in known):
        raise _taken_over()
    return [bool(stored[match].finish) or stored[match].made > made for match, _, made in known]


def load_running(db: Connection) -> list[MatchLog]:
    return _load(db, _RUNNING)


def load_all(db: Connection, ids: Collection[str]) -> list[MatchLog]:
    return _load(db, matches.c.id.in_(ids))


def load(db: Connection, match_id: str) -> MatchLog | None:
    return next(iter(_load(db, matches.c.id == match_id)), None)


def load_every(db: Connection) -> Iterator[MatchLog]:
    """Reads a few at a time, so that any history fits in memory."""
    after = ""
    page = select(matches.c.id).order_by(matches.c.id).limit(200)
    while ids := db.scalars(page.where(matches.c.id > after)).all():
        loaded = load_all(db, ids)
        db.rollback()  # A read that stays open keeps SQLite's file from being brought up to date.
        yield from loaded
        after = ids[-1]


def _load(db: Connection, which: ColumnElement[bool]) -> list[MatchLog]:
    ids = select(matches.c.id).where(which)
    players: defaultdict[str, list[Player]] = defaultdict(list)
    clocks: defaultdict[str, list[int]] = defaultdict(list)
    sides = select(seats, accounts.c.name).join(accounts).where(seats.c.match_id.in_(ids))
    for side in db.execute(sides.order_by(seats.c.seat)):
        players[side.match_id].append(Player(side.account_id, side.name, side.version, side.deck))
        if side.clock_ms is not None:
            clocks[side.match_id].append(side.clock_ms)
    made: defaultdict[str, list[Move]] = defaultdict(list)
    in_order = select(moves).order_by(moves.c.match_id, moves.c.turn)
    for match_id, *fields in db.execute(in_order.where(moves.c.match_id.in_(ids))):
        made[match_id].append(Move(*fields))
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
            ),
            tuple(made[row.id]),
            Ending(
                Result(row.winner, row.reason),
                row.turns,
                tuple(clocks[row.id]) or None,
                row.checksum,
                row.outcome == "void",
            )
            if row.finish
            else None,
            row.epoch,
            row.pruned,
        )
        for row in db.execute(MATCHES_WITH_LADDERS.where(which))
    ]


def _taken_over() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "another server has taken this match over; reconnect")
