"""Makes a copy of a database safe to serve, although the original may have changed since.

In the original, a running match may have ended and revealed its seed, a token may have been
revoked, and an invitation may have been used. Whatever is not known to be unchanged is treated as
if that had happened.
"""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, delete, func, inspect, or_, select, update

from duelhall_server.core.ids import new_id
from duelhall_server.core.times import utc_now
from duelhall_server.db.copies.origins import Origin
from duelhall_server.db.schema import (
    accounts,
    bot_versions,
    fixtures,
    invitations,
    match_logs,
    matches,
    moves,
    roster,
    runner_tokens,
    runners,
    seats,
    tokens,
)

_TURNS = select(func.count()).where(moves.c.match_id == matches.c.id).scalar_subquery()
_RUNNING_COMPETITIVE = select(matches.c.id, _TURNS.label("turns"), matches.c.tournament).where(
    matches.c.finish.is_(None),
    or_(matches.c.season_id.is_not(None), matches.c.tournament.is_not(None)),
)
_UNUSED_ROSTER_CODES = select(roster.c.invitation).where(roster.c.invitation.is_not(None))
_UNUSED_MATCH_LINKS = select(invitations.c.id).where(
    ~select(matches.c.id).where(matches.c.challenge == invitations.c.id).exists()
)
_PASSWORDS = select(*accounts.c["id", "created_at", "password_hash"]).where(
    accounts.c.password_hash.is_not(None)
)


@dataclass(frozen=True)
class LatestState:
    """The state of the database that a copy is replacing. It is empty if there is none."""

    running: set[tuple[str, int]] = field(default_factory=set)
    """Each rated or tournament match that is running, with its number of moves."""

    tokens: dict[str, bool] = field(default_factory=dict)
    """Whether each token is still valid, by its hash."""

    invitations: set[str] = field(default_factory=set)
    """The unused invitations, both to a roster and to a match."""

    passwords: dict[tuple[int, datetime], str] = field(default_factory=dict)
    """Password hashes by account id and creation time, a pair that no other server shares."""

    runner_tokens: set[str] | None = None
    """The hashes of the runners' tokens, if the database has that table."""


def read_latest(db: Connection) -> LatestState:
    """Read the state of a database that is about to be replaced."""
    hashes = db.execute(select(tokens.c.hash, tokens.c.revoked_at))
    has_runners = inspect(db).has_table(runner_tokens.name)
    return LatestState(
        {(match.id, match.turns) for match in db.execute(_RUNNING_COMPETITIVE)},
        {token.hash: token.revoked_at is None for token in hashes},
        {*db.scalars(_UNUSED_ROSTER_CODES), *db.scalars(_UNUSED_MATCH_LINKS)},
        {(row.id, row.created_at): row.password_hash for row in db.execute(_PASSWORDS)},
        set(db.scalars(select(runner_tokens.c.hash))) if has_runners else None,
    )


def reconcile(
    db: Connection, origin: Origin, latest: LatestState, *, keep_access: bool = False
) -> list[str]:
    """Change whatever may be out of date in a copy. Return a sentence on each kind of change.

    With `keep_access`, tokens and invitations stay valid unless a token is known to be revoked.
    """
    _end_runner_leases(db)
    if origin.is_current:
        return []
    counts = _reconcile_matches(db, origin, latest)
    # Any other copy is most likely a server that has moved, and must not lock its people out.
    if origin is Origin.BACKUP:
        _keep_passwords(db, latest)
        revoked = _revoke_tokens(db, latest, keep_unknown=keep_access)
        counts["Tokens revoked, whose owners must sign in again"] = revoked
        if latest.runner_tokens is not None or not keep_access:
            doubtful = runner_tokens.c.hash.not_in(latest.runner_tokens or ())
            revoked = db.execute(delete(runner_tokens).where(doubtful)).rowcount
            counts["Runners' tokens revoked"] = revoked
        if not keep_access:
            counts |= _cancel_invitations(db, latest)
    return [f"{change}: {count:,}." for change, count in counts.items() if count]


def describe_handover(db: Connection) -> list[str]:
    """Return a sentence on the running matches that a move took from its source, if it took any."""
    count = len(db.execute(_RUNNING_COMPETITIVE).all())
    taken = "Running rated and tournament matches, which the old database drops if served again"
    return [f"{taken}: {count:,}."] if count else []


def _end_runner_leases(db: Connection) -> None:
    """Take every bot and build from its runner, which may still be working for the original."""
    db.execute(delete(tokens).where(tokens.c.runner_id.is_not(None)))
    building = update(bot_versions).where(bot_versions.c.runner_id.is_not(None))
    db.execute(building.values(status="queued", runner_id=None))
    db.execute(delete(runners))


def _reconcile_matches(db: Connection, origin: Origin, latest: LatestState) -> dict[str, int]:
    """Unrate or remove the running matches whose seeds may be known. Return counts by change."""
    exposed = [m for m in db.execute(_RUNNING_COMPETITIVE) if (m.id, m.turns) not in latest.running]
    if origin is Origin.SUPERSEDED:
        # To end one here, even by aborting it, would show its seed while it runs there.
        for match in exposed:
            _remove_with_moves(db, match.id)
        return {"Running matches removed, as they belong to the copy": len(exposed)}
    for match in exposed:
        if match.tournament:
            _remove_with_moves(db, match.id)
        else:
            db.execute(update(matches).filter_by(id=match.id).values(season_id=None, rated=False))
    restarted = sum(match.tournament is not None for match in exposed)
    return {
        "Running matches that go on unrated, as their seeds may be known": len(exposed) - restarted,
        "Tournament games that start again with new seeds": restarted,
    }


def _remove_with_moves(db: Connection, match_id: str) -> None:
    # Without its match, the invitation that it came from would count as unused.
    source = select(matches.c.challenge).filter_by(id=match_id).scalar_subquery()
    db.execute(delete(invitations).where(invitations.c.id == source))
    db.execute(delete(moves).filter_by(match_id=match_id))
    delete_match(db, match_id)


def _keep_passwords(db: Connection, latest: LatestState) -> None:
    """Carry over the passwords that were changed after the backup was made."""
    for account in db.execute(_PASSWORDS).all():
        newer = latest.passwords.get((account.id, account.created_at))
        if newer and newer != account.password_hash:
            db.execute(update(accounts).filter_by(id=account.id).values(password_hash=newer))


def _revoke_tokens(db: Connection, latest: LatestState, *, keep_unknown: bool) -> int:
    """Revoke the tokens that may have been revoked since the backup, and return how many."""
    with_accounts = select(tokens.c.hash, *accounts.c["guest", "role"]).join(accounts)
    # A guest has no password, so losing the token would be losing the account.
    doubtful = [
        token
        for token in db.execute(with_accounts.where(tokens.c.revoked_at.is_(None)))
        if not latest.tokens.get(token.hash, keep_unknown or token.guest)
    ]
    for token in doubtful:
        db.execute(update(tokens).filter_by(hash=token.hash).values(revoked_at=utc_now()))
    return sum(token.role != "house" for token in doubtful)  # House bots get new tokens anyway.


def _cancel_invitations(db: Connection, latest: LatestState) -> dict[str, int]:
    """Replace or delete the invitations that may have been used. Return counts by change."""
    codes = set(db.scalars(_UNUSED_ROSTER_CODES)) - latest.invitations
    for code in codes:
        db.execute(update(roster).filter_by(invitation=code).values(invitation=new_id()))
    links = set(db.scalars(_UNUSED_MATCH_LINKS)) - latest.invitations
    for link in links:
        db.execute(delete(invitations).filter_by(id=link))
    return {
        "Rosters' invitations with new codes, which must be sent out again": len(codes),
        "Invitations to a match withdrawn": len(links),
    }


def delete_match(db: Connection, match_id: str) -> None:
    """Delete a match that has no moves, with its seats, logs and any tournament fixture."""
    for column in (fixtures.c.match_id, match_logs.c.match_id, seats.c.match_id, matches.c.id):
        db.execute(delete(column.table).where(column == match_id))
