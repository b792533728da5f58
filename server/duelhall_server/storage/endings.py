"""All that a match's result changes: its place in the history, and its players' ratings."""

import reprlib
from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.matches.log import ABORTED, Ending
from duelhall_server.storage import ratings
from duelhall_server.storage.bulk import Bulk
from duelhall_server.storage.engine import take_turns
from duelhall_server.storage.schema import matches, seasons, seats, utc_now

_LATEST = (
    select(matches.c.finish, matches.c.finished_at)
    .where(matches.c.finish.is_not(None))
    .order_by(matches.c.finish.desc())
    .limit(1)
)
_MATCH = matches.c.id == bindparam("match")
_SIDES = (
    select(seats.c.account_id, seats.c.version, matches.c.game, matches.c.season_id)
    .join(matches)
    .where(_MATCH)
    .order_by(seats.c.seat)
)
_CLOSE = update(matches).where(
    _MATCH, matches.c.epoch == bindparam("held"), matches.c.finish.is_(None)
)
_INDEX_CARDS = Bulk(
    "INSERT INTO cards_played (card, finish, account_id) SELECT {card}, {finish}, {by} FROM {rows}",
    card="text",
    finish="bigint",
    by="int",
)
CHANGE_SEAT = update(seats).where(
    seats.c.match_id == bindparam("match"), seats.c.seat == bindparam("side")
)


def close(
    db: Connection, match_id: str, epoch: int, ending: Ending, played: Collection[tuple[int, str]]
) -> bool:
    """False if the match is no longer held under `epoch`. `played` is seats with their cards."""
    take_turns(db)
    now = utc_now()
    latest, latest_at = db.execute(_LATEST).first() or (0, now)
    sides = db.execute(_SIDES, {"match": match_id}).all()
    finish, (winner, reason), season = latest + 1, ending.result, sides[0].season_id
    is_sandbox, rated = len(sides) == 1, season is not None and ending.result != ABORTED
    closing = {
        "finish": finish,
        # Never earlier than the last, even if the clock steps back: dates then follow `finish`.
        "finished_at": max(now, latest_at),
        "winner": winner,
        "reason": reason,
        "turns": ending.turns,
        "rated": rated,
        "outcome": None if is_sandbox else outcome(ending, 0),
    }
    if not db.execute(_CLOSE, {"match": match_id, "held": epoch, **closing}).rowcount:
        return False
    if is_sandbox:
        return True
    players = [(side.account_id, side.version) for side in sides]
    changes = ratings.rate(db, season, players, winner, finish) if rated else (None, None)
    shared = {"finish": finish, "game": sides[0].game, "season_id": season, "reason": reason}
    own = [
        {
            "match": match_id,
            "side": seat,
            "clock_ms": ending.clocks[seat] if ending.clocks else None,
            "opponent_id": sides[1 - seat].account_id,
            "outcome": outcome(ending, seat),
            **shared,
            **ratings.seat_values(changes[seat]),
        }
        for seat in (0, 1)
    ]
    db.execute(CHANGE_SEAT, own)
    if played:
        _INDEX_CARDS.run(db, [(card, finish, players[seat][0]) for seat, card in played])
    return True


def outcome(ending: Ending, seat: int) -> str:
    if ending.result.winner is None:
        return "aborted" if ending.result == ABORTED else "draw"
    return "win" if ending.result.winner == seat else "loss"


def void(db: Connection, match_id: str) -> None:
    """Keeps the record, and takes the result out of all counts. `recounts` mends the ratings."""
    take_turns(db)
    row = db.execute(select(matches).where(matches.c.id == match_id)).first()
    if row is None or row.sandbox:
        raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
    if row.outcome is None:
        raise Refusal(Code.FORBIDDEN, "this match is still running; abort it instead")
    if row.outcome in ("aborted", "void"):
        raise Refusal(
            Code.FORBIDDEN, f"this match is {row.outcome}, and counts for nothing as it is"
        )
    db.execute(update(matches).where(matches.c.id == match_id).values(outcome="void", rated=False))
    unrated = {"outcome": "void", **ratings.seat_values(None)}
    db.execute(update(seats).where(seats.c.match_id == match_id).values(unrated))
    if row.rated:
        season = update(seasons).where(seasons.c.id == row.season_id)
        db.execute(season.values(new_voids=seasons.c.new_voids + 1))
