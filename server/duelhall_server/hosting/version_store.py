"""Queries on the uploaded versions of bots, and on which of them is live.

Each upload and each rollback is stored as a *choice*. The live version is that of the latest choice
whose version has passed. So a slow build never replaces what its owner has chosen since.
"""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import bot_versions, hosted_bots, matches, seats, version_choices
from duelhall_server.hosting import packages

Status: TypeAlias = Literal["queued", "building", "passed", "rejected"]
PENDING = ("queued", "building")

MAX_LABEL_LENGTH = 64


@dataclass(frozen=True)
class StoredVersion:
    id: str
    """Also the id of its package."""

    account_id: int
    number: int
    filename: str
    size: int
    digest: str
    uploaded_at: datetime
    status: Status
    runner_id: str | None
    label: str | None
    games: list[str] | None
    problem: str | None


class HostedSettings(NamedTuple):
    """What an owner has set for a bot. The defaults are those of a bot without an upload."""

    live_id: str | None = None
    paused: bool = False
    tournaments: Collection[str] = ()


@dataclass(frozen=True)
class Verdict:
    """What a runner has found by building a version and playing a trial."""

    has_passed: bool
    problem: str | None
    label: str | None
    games: list[str] | None
    build_log: str
    trial_log: str


_VERSIONS = select(*(bot_versions.c[field.name] for field in fields(StoredVersion)))


def find_all(db: Connection, *conditions: ColumnElement[bool]) -> list[StoredVersion]:
    """Return the versions that meet the conditions, oldest first."""
    query = _VERSIONS.where(*conditions).order_by(*bot_versions.c["uploaded_at", "number"])
    return [StoredVersion(*row) for row in db.execute(query)]


def of_bots(db: Connection, account_ids: Collection[int]) -> list[StoredVersion]:
    return find_all(db, bot_versions.c.account_id.in_(account_ids))


def get(db: Connection, version_id: str) -> StoredVersion:
    return StoredVersion(*db.execute(_VERSIONS.where(bot_versions.c.id == version_id)).one())


def get_numbered(db: Connection, account_id: int, number: int) -> StoredVersion:
    """Return a bot's version, or refuse as not found."""
    if row := db.execute(_VERSIONS.filter_by(account_id=account_id, number=number)).first():
        return StoredVersion(*row)
    raise Refusal(Code.NOT_FOUND, f"this bot has no version {number}, or no longer has it")


def logs_of(db: Connection, version_id: str) -> tuple[str, str]:
    """Return the logs of a version's build and of its trial."""
    query = select(*bot_versions.c["build_log", "trial_log"]).filter_by(id=version_id)
    build_log, trial_log = db.execute(query).first() or ("", "")
    return build_log, trial_log


def settings_of(db: Connection, account_id: int) -> HostedSettings | None:
    """Return a bot's settings, or None if it has never had an upload."""
    query = select(*hosted_bots.c[HostedSettings._fields]).filter_by(account_id=account_id)
    row = db.execute(query).first()
    return HostedSettings(*row) if row else None


def change_settings(db: Connection, /, account_ids: Collection[int], **values: object) -> None:
    db.execute(update(hosted_bots).where(hosted_bots.c.account_id.in_(account_ids)).values(values))


def running_seats(db: Connection, account_id: int) -> set[tuple[bool, str]]:
    """Return, for the bot's running matches, whether its seat is hosted and which label it has."""
    query = select(seats.c.hosted, seats.c.version).join(matches)
    running = (seats.c.finish.is_(None), matches.c.finish.is_(None))
    rows = db.execute(query.where(seats.c.account_id == account_id, *running))
    return {(row.hosted, row.version) for row in rows}


def add(
    db: Connection, account_id: int, package_id: str, filename: str, size: int, digest: str
) -> None:
    """Queue a stored package as the bot's next version."""
    if settings_of(db, account_id) is None:
        db.execute(insert(hosted_bots).values(account_id=account_id))
    counted = update(hosted_bots).filter_by(account_id=account_id)
    counted = counted.values(last_number=hosted_bots.c.last_number + 1)
    number, now = db.scalar(counted.returning(hosted_bots.c.last_number)), utc_now()
    packages.claim(db, package_id)
    about = {"filename": filename, "size": size, "digest": digest, "uploaded_at": now}
    own = {"id": package_id, "account_id": account_id, "number": number, "status": "queued"}
    db.execute(insert(bot_versions).values(**own, **about))
    _add_choice(db, account_id, package_id, now)


def make_live(db: Connection, version: StoredVersion) -> None:
    """Roll back, or forward, to a version. Refuses one that has not passed."""
    if version.status != "passed":
        message = f"version {version.number} is {version.status}; only one that has passed can play"
        raise Refusal(Code.FORBIDDEN, message)
    _add_choice(db, version.account_id, version.id, utc_now())
    _update_live(db, version.account_id)


def record_verdict(db: Connection, version_id: str, verdict: Verdict) -> None:
    """Store the verdict on a version that awaits one. If it has passed, it may go live."""
    pending = (bot_versions.c.id == version_id, bot_versions.c.status.in_(PENDING))
    for version in find_all(db, *pending):
        values: dict[str, object] = {"status": "rejected", "problem": verdict.problem}
        if verdict.has_passed:
            label = _unique_label(db, version, verdict.label)
            values = {"status": "passed", "label": label, "games": verdict.games}
        values |= {"build_log": verdict.build_log, "trial_log": verdict.trial_log}
        db.execute(update(bot_versions).filter_by(id=version_id).values(runner_id=None, **values))
        _update_live(db, version.account_id)


def remove(db: Connection, version: StoredVersion) -> None:
    """Delete a version that is not live, and release its package."""
    if version.status == "passed":
        # Its choices stay, or an earlier version would seem to have been live in its place.
        db.execute(update(version_choices).filter_by(version_id=version.id).values(version_id=None))
    else:
        db.execute(delete(version_choices).filter_by(version_id=version.id))
    db.execute(delete(bot_versions).filter_by(id=version.id))
    packages.release(db, version.id)


def erase(db: Connection, account_ids: Collection[int]) -> None:
    """Delete every version of the accounts, even a live or a frozen one."""
    db.execute(delete(hosted_bots).where(hosted_bots.c.account_id.in_(account_ids)))
    for version in of_bots(db, account_ids):
        remove(db, version)


def _add_choice(db: Connection, account_id: int, version_id: str, moment: datetime) -> None:
    choice = {"account_id": account_id, "version_id": version_id, "chosen_at": moment}
    db.execute(insert(version_choices).values(choice))


def _update_live(db: Connection, account_id: int) -> None:
    passed = select(bot_versions.c.id).join(version_choices)
    passed = passed.where(
        bot_versions.c.account_id == account_id, bot_versions.c.status == "passed"
    )
    live_id = db.scalar(passed.order_by(version_choices.c.id.desc()).limit(1))
    change_settings(db, [account_id], live_id=live_id)


def _unique_label(db: Connection, version: StoredVersion, wanted: str | None) -> str:
    """Return a label under which no other files of this bot have played, or will."""
    others = {each.label: each.digest for each in of_bots(db, [version.account_id]) if each.label}
    if same := [label for label, digest in others.items() if digest == version.digest]:
        return same[0]
    played = select(seats.c.seat).filter_by(account_id=version.account_id, version=wanted)
    if wanted and wanted not in others and db.scalar(played.limit(1)) is None:
        return wanted
    short = f"{wanted[: MAX_LABEL_LENGTH - 9]}+{version.digest[:8]}" if wanted else None
    candidates = (short, version.digest[:12], version.digest)
    return next((each for each in candidates if each and each not in others), version.id)
