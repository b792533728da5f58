"""Reads all that the dispatcher needs from the database, in one transaction."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, select

from duelhall_server.accounts.account_store import ACTIVE, ban_message_of
from duelhall_server.db.schema import accounts, bot_versions, check_ins, hosted_bots, runners
from duelhall_server.hosting import contests, freezes, runner_store, version_store
from duelhall_server.hosting.contests import ContestName
from duelhall_server.hosting.runner_store import Assignment
from duelhall_server.hosting.version_store import PENDING, StoredVersion
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.tournament import Tournament


@dataclass(frozen=True)
class HostedBot:
    id: int
    name: str
    owner_id: int
    paused: bool
    live: StoredVersion | None
    versions: list[StoredVersion]
    """The live one, and any other that a match or a tournament needs, one for each label."""

    ladders: list[ContestName]
    tournaments: list[ContestName]
    frozen: dict[str, StoredVersion]
    """By tournament, the version that must play it in place of the live one."""


class StoredRunner(NamedTuple):
    token_id: str
    name: str


@dataclass(frozen=True)
class Snapshot:
    runners: dict[str, StoredRunner]
    bots: dict[int, HostedBot]
    """Every bot that has had an upload, unless it is banned."""

    assignments: dict[int, Assignment]
    builds: list[StoredVersion]
    """The versions of those bots that await a verdict, oldest first."""


def read_snapshot(db: Connection, labels_in_use: Mapping[int, Collection[str]]) -> Snapshot:
    """`labels_in_use` has, by account, the versions of its matches and of its connection."""
    stored_runners = {
        row.id: StoredRunner(row.token_id, row.name) for row in db.execute(select(runners))
    }
    bots = _read_bots(db, labels_in_use)
    pending = version_store.find_all(db, bot_versions.c.status.in_(PENDING))
    builds = [version for version in pending if version.account_id in bots]
    return Snapshot(stored_runners, bots, runner_store.list_assignments(db), builds)


def _read_bots(
    db: Connection, labels_in_use: Mapping[int, Collection[str]]
) -> dict[int, HostedBot]:
    query = ACTIVE.add_columns(*hosted_bots.c["live_id", "paused", "tournaments"])
    query = query.join(hosted_bots, hosted_bots.c.account_id == accounts.c.id)
    rows = [row for row in db.execute(query.order_by(accounts.c.id)) if not ban_message_of(row)]
    if not rows:
        return {}
    tournaments, ladders = tournament_store.list_all(db), contests.ladders_by_bot(db)
    needed = {row.live_id for row in rows if row.live_id}
    frozen = _frozen_for(db, tournaments, {row.id: row.tournaments for row in rows})
    needed |= {version_id for each in frozen.values() for version_id in each.values()}
    labels = {label for each in labels_in_use.values() for label in each}
    found = version_store.find_all(
        db, bot_versions.c.id.in_(needed) | bot_versions.c.label.in_(labels)
    )
    by_id = {version.id: version for version in found}
    by_label: defaultdict[int, dict[str | None, StoredVersion]] = defaultdict(dict)
    for version in sorted(found, key=lambda version: version.id in needed):
        if version.id in needed or version.label in labels_in_use.get(version.account_id, ()):
            by_label[version.account_id][version.label] = version
    return {
        row.id: HostedBot(
            *(row.id, row.name, row.owner_id, row.paused, by_id.get(row.live_id)),
            sorted(by_label[row.id].values(), key=lambda version: version.number),
            ladders[row.id],
            contests.upcoming_among(tournaments, row.tournaments),
            {name: by_id[version_id] for name, version_id in frozen[row.id].items()},
        )
        for row in rows
    }


def _frozen_for(
    db: Connection, tournaments: list[Tournament], wishes: dict[int, list[str]]
) -> defaultdict[int, dict[str, str]]:
    """Return the ids of the frozen versions that bots will play, by account and tournament."""
    found: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for terms in tournaments:
        if terms.status in ("upcoming", "running") and (
            frozen := freezes.for_tournament(db, terms)
        ):
            players = set(
                db.scalars(select(check_ins.c.account_id).filter_by(tournament=terms.name))
            )
            players |= {bot for bot, names in wishes.items() if terms.name in names}
            for bot in players & frozen.keys():
                found[bot][terms.name] = frozen[bot]
    return found
