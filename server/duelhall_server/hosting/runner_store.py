"""Queries on the runners, and on the bots and builds that each has been given.

A bot's assignment to a runner is its play token, so the one cannot outlast the other.
"""

import base64
import hmac
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.token_store import hash_token
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import bot_versions, runner_tokens, runners, tokens

MAX_LOST_BUILDS = 3
"""A build may be what kills its runners, so it is tried only this often."""


class Assignment(NamedTuple):
    id: str
    """The id of the play token."""

    account_id: int
    runner_id: str


def play_token(runner_token: str, assignment: Assignment) -> str:
    """Derive the text of a play token, so that a runner can be told it again without storing it."""
    message = f"{assignment.runner_id} {assignment.id}".encode()
    secret = hmac.digest(runner_token.encode(), message, "sha256")
    return "dh_" + base64.urlsafe_b64encode(secret).decode().rstrip("=")


def add(db: Connection, runner_id: str, token_id: str, name: str) -> None:
    """Store a runner, unless it is stored already. Refuses if it has another token."""
    if not _record_use(db, token_id):
        raise Refusal(Code.UNAUTHORIZED, "this runner token has been revoked")
    known = db.scalar(select(runners.c.token_id).filter_by(id=runner_id))
    if known is None:
        db.execute(insert(runners).values(id=runner_id, token_id=token_id, name=name))
    elif known != token_id:
        raise Refusal(Code.FORBIDDEN, "a runner with another token has this id; make up another")


def remove(db: Connection, runner_id: str, *, has_died: bool) -> None:
    """Delete a runner, end its assignments and queue its builds again."""
    db.execute(delete(tokens).filter_by(runner_id=runner_id))
    building = update(bot_versions).filter_by(runner_id=runner_id)
    if has_died:
        db.execute(building.values(lost_builds=bot_versions.c.lost_builds + 1))
        problem = f"{MAX_LOST_BUILDS} runners have stopped while they were building it"
        hopeless = building.where(bot_versions.c.lost_builds >= MAX_LOST_BUILDS)
        db.execute(hopeless.values(status="rejected", runner_id=None, problem=problem))
    db.execute(building.values(status="queued", runner_id=None))
    if token_id := db.scalar(delete(runners).filter_by(id=runner_id).returning(runners.c.token_id)):
        _record_use(db, token_id)


def list_assignments(db: Connection) -> dict[int, Assignment]:
    """Return every assignment, by the bot's account."""
    query = select(*tokens.c[Assignment._fields]).where(tokens.c.runner_id.is_not(None))
    return {row.account_id: Assignment(*row) for row in db.execute(query)}


def runner_of(db: Connection, account_id: int) -> str | None:
    query = select(tokens.c.runner_id).filter_by(account_id=account_id)
    runner_id: str | None = db.scalar(query.where(tokens.c.runner_id.is_not(None)))
    return runner_id


def reassign(db: Connection, ended: Collection[str], begun: dict[Assignment, str]) -> None:
    """End the assignments with those ids, and begin others, each given with its play token."""
    for assignment_id in ended:
        db.execute(delete(tokens).filter_by(id=assignment_id))
    if rows := [{**each._asdict(), "hash": hash_token(token)} for each, token in begun.items()]:
        db.execute(insert(tokens), rows)


def start_builds(db: Connection, runner_by_version: dict[str, str]) -> None:
    for version_id, runner_id in runner_by_version.items():
        queued = update(bot_versions).filter_by(id=version_id, status="queued")
        db.execute(queued.values(status="building", runner_id=runner_id))


def requeue_build(db: Connection, version_id: str, runner_id: str) -> None:
    building = update(bot_versions).filter_by(id=version_id, runner_id=runner_id)
    db.execute(building.values(status="queued", runner_id=None))


def check_has_version(db: Connection, token_id: str, runner_id: str, version_id: str) -> None:
    """Refuse unless the runner is building a version, or the version passed and it has the bot."""
    query = select(*bot_versions.c["account_id", "runner_id", "status"]).filter_by(id=version_id)
    if version := db.execute(query).first():
        has_passed = version.status == "passed"
        holder = runner_of(db, version.account_id) if has_passed else version.runner_id
        own = select(runners.c.id).filter_by(id=runner_id, token_id=token_id)
        if holder == runner_id and db.scalar(own):
            return
    raise Refusal(Code.NOT_FOUND, "this runner has no such version to build or to play")


def _record_use(db: Connection, token_id: str) -> bool:
    used = update(runner_tokens).filter_by(id=token_id).values(used_at=utc_now())
    return db.execute(used).rowcount > 0
