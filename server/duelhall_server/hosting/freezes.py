"""Works out which version of each entry a ladder's deadline has frozen.

It is the version that was live at the deadline, where an earlier upload that passes later counts.
That follows from the stored choices of versions, so nothing has to run at the deadline, and a
deadline that an operator moves takes its freeze with it.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import bot_versions, entries, ladders, seasons, version_choices
from duelhall_server.hosting import version_store
from duelhall_server.tournaments.tournament import Tournament

_DEADLINE = func.coalesce(seasons.c.deadline, seasons.c.ended_at, ladders.c.ends_at)


class Freeze(NamedTuple):
    """What one bot had chosen by a deadline."""

    version_id: str | None = None
    """None if no version had passed, or if it has been deleted since."""

    was_deleted: bool = False
    pending_ids: tuple[str, ...] = ()
    """Uploads from before the deadline that will replace that version if they pass."""


class _Choice(NamedTuple):
    chosen_at: datetime
    version_id: str | None
    status: str | None


def passed_deadline(db: Connection, season: int) -> datetime | None:
    """Return a season's deadline, or None if it has none or that still lies ahead."""
    query = select(_DEADLINE).join_from(seasons, ladders).where(seasons.c.id == season)
    deadline: datetime | None = db.scalar(query.where(utc_now() >= _DEADLINE))
    return deadline


def at(db: Connection, ladder: str, moment: datetime, only: int | None = None) -> dict[int, Freeze]:
    """Return the freeze of each bot that was entered in the ladder then, or `only` of that one."""
    entered = select(entries.c.account_id).where(entries.c.ladder == ladder, _entered_at(moment))
    if only is not None:
        entered = entered.where(entries.c.account_id == only)
    account_ids = db.scalars(entered).all()
    choices = _choices_of(db, account_ids)
    return {account_id: _freeze(choices[account_id], moment) for account_id in account_ids}


def ladders_by_version(db: Connection, account_ids: Collection[int]) -> dict[str, list[str]]:
    """Map those of the bots' versions that are frozen, or may yet be, to their ladders' names."""
    query = (
        select(entries.c.account_id, ladders.c.name, _DEADLINE)
        .select_from(entries.join(ladders).join(seasons))
        .where(entries.c.account_id.in_(account_ids), utc_now() >= _DEADLINE)
        .where(_entered_at(_DEADLINE))
    )
    choices, found = _choices_of(db, account_ids), defaultdict(set)
    for account_id, ladder, deadline in db.execute(query):
        freeze = _freeze(choices[account_id], deadline)
        for version_id in filter(None, (freeze.version_id, *freeze.pending_ids)):
            found[version_id].add(ladder)
    return {version_id: sorted(names) for version_id, names in found.items()}


def for_tournament(db: Connection, terms: Tournament, only: int | None = None) -> dict[int, str]:
    """Return the id of the version that each bot must play in a tournament, by account.

    Those are the frozen ones, if the season that seeds it has ended by its start.
    """
    if terms.seeding is None:
        return {}
    moment = min(terms.starts_at, utc_now())
    query = select(_DEADLINE).join_from(seasons, ladders).where(ladders.c.name == terms.seeding)
    query = query.where(seasons.c.started_at <= moment).order_by(seasons.c.number.desc())
    deadline = db.scalar(query.limit(1))
    if deadline is None or moment < deadline:
        return {}
    freezes = at(db, terms.seeding, deadline, only)
    return {bot: freeze.version_id for bot, freeze in freezes.items() if freeze.version_id}


def label_for_tournament(db: Connection, terms: Tournament, account_id: int) -> str | None:
    """Return the label of the version that a bot must play, or None if it plays its live one."""
    version_id = for_tournament(db, terms, account_id).get(account_id)
    return version_store.get(db, version_id).label if version_id else None


def _entered_at(moment: datetime | ColumnElement[datetime]) -> ColumnElement[bool]:
    is_still_in = entries.c.withdrawn_at.is_(None) | (entries.c.withdrawn_at >= moment)
    return (entries.c.entered_at <= moment) & is_still_in


def _choices_of(db: Connection, account_ids: Collection[int]) -> defaultdict[int, list[_Choice]]:
    """Return each bot's choices, newest first."""
    columns = version_choices.c["account_id", "chosen_at", "version_id"]
    query = select(*columns, bot_versions.c.status).outerjoin_from(version_choices, bot_versions)
    query = query.where(version_choices.c.account_id.in_(account_ids))
    found: defaultdict[int, list[_Choice]] = defaultdict(list)
    for account_id, *choice in db.execute(query.order_by(version_choices.c.id.desc())):
        found[account_id].append(_Choice(*choice))
    return found


def _freeze(choices: list[_Choice], deadline: datetime) -> Freeze:
    pending: list[str] = []
    for chosen_at, version_id, status in choices:
        if chosen_at > deadline or status == "rejected":
            continue
        if version_id and status in version_store.PENDING:
            pending.append(version_id)
        else:
            return Freeze(version_id, version_id is None, tuple(pending))
    return Freeze(pending_ids=tuple(pending))
