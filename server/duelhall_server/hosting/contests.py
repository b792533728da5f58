"""Queries on the ladders and tournaments of hosted bots.

A hosted bot's ladders are its ordinary entries. Its tournaments are a list of names, as only its
runner can check it in, with its deck, once that opens.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, select

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import account_store
from duelhall_server.core.account import Account
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import entries, hosted_bots, ladders
from duelhall_server.hosting import version_store
from duelhall_server.ladders import entry_store, ladder_store
from duelhall_server.ladders.contest import Contest
from duelhall_server.ladders.ladder import Ladder
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.tournament import Tournament


class ContestName(NamedTuple):
    name: str
    game: str


def ladders_by_bot(
    db: Connection, account_ids: Collection[int] | None = None
) -> defaultdict[int, list[ContestName]]:
    """Return the ladders that have not closed and that those bots, or all hosted ones, are in."""
    bots = select(hosted_bots.c.account_id) if account_ids is None else account_ids
    query = select(entries.c.account_id, *ladders.c["name", "game"]).join_from(entries, ladders)
    query = query.where(entries.c.account_id.in_(bots), entries.c.withdrawn_at.is_(None))
    query = query.where(ladders.c.ends_at.is_(None) | (ladders.c.ends_at > utc_now()))
    found: defaultdict[int, list[ContestName]] = defaultdict(list)
    for account_id, name, game in db.execute(query.order_by(ladders.c.name)):
        found[account_id].append(ContestName(name, game))
    return found


def upcoming_among(tournaments: Iterable[Tournament], names: Collection[str]) -> list[ContestName]:
    return [
        ContestName(each.name, each.game)
        for each in tournaments
        if each.status == "upcoming" and each.name in names
    ]


def check_may_enter(db: Connection, contest: Contest, bot: Account) -> None:
    """Refuse unless a bot may be in a contest. For a bot that is yet to be made, pass its owner."""
    if isinstance(contest, Tournament):
        tournament_store.check_status(contest, ["upcoming"])
        entered, remedy = _in_tournament(db, contest, bot.owner_key), "take that one out first"
    else:
        if isinstance(contest, Ladder) and contest.status_at(utc_now()) == "closed":
            raise Refusal(Code.FORBIDDEN, f"the ladder {contest.name} is closed")
        entered = entry_store.entries_of_owner(db, contest.name, bot)
        remedy = f"use that one, or `duelhall bot withdraw NAME --ladder {contest.name}`"
    entry_store.check_admitted(db, contest, bot)
    if bot.name not in entered:
        entry_store.check_entry_limit(contest, entered, remedy)


def open_to(db: Connection, bot: Account) -> tuple[list[Contest], list[Contest]]:
    """Return the ladders and the tournaments that `check_may_enter` allows."""

    def may_enter(contest: Contest) -> bool:
        try:
            check_may_enter(db, contest, bot)
        except Refusal:
            return False
        return True

    scheduled = (ladder for ladder in ladder_store.list_all(db) if ladder.clock)
    return list(filter(may_enter, scheduled)), list(
        filter(may_enter, tournament_store.list_all(db))
    )


def enter_ladders(db: Connection, bot: Account, wanted: Iterable[Ladder]) -> None:
    for ladder in wanted:
        check_may_enter(db, ladder, bot)
        entry_store.enter(db, ladder, bot)


def set_ladders(db: Connection, bot: Account, wanted: Collection[Ladder]) -> list[str]:
    """Enter a bot in just those ladders, apart from closed ones. Return those that it has left."""
    current = {ladder.name for ladder in ladders_by_bot(db, [bot.id])[bot.id]}
    left = sorted(current - {ladder.name for ladder in wanted})
    for name in left:
        entry_store.withdraw(db, name, bot)
    enter_ladders(db, bot, (ladder for ladder in wanted if ladder.name not in current))
    return left


def set_tournaments(db: Connection, bot: Account, names: Iterable[str]) -> None:
    """Replace the tournaments that a bot is to check in for, and check it out of the others."""
    settings = version_store.settings_of(db, bot.id) or version_store.HostedSettings()
    wanted = {each.name: each for each in (tournament_store.get(db, name) for name in names)}
    for name, tournament in wanted.items():
        if name not in settings.tournaments:
            check_may_enter(db, tournament, bot)
    for name, _ in upcoming_among(tournament_store.list_all(db), settings.tournaments):
        if name not in wanted:
            tournament_store.check_out(db, name, bot)
    version_store.change_settings(db, [bot.id], tournaments=list(wanted))


def _in_tournament(db: Connection, tournament: Tournament, owner_id: int) -> list[str]:
    """Return the names of an owner's bots that have checked in, or that a runner is to check in."""
    checked_in = tournament_store.players(db, tournament.name)
    found = []
    for bot in account_store.bots_of(db, owner_id):
        settings = version_store.settings_of(db, bot.id)
        if bot.id in checked_in or (settings and tournament.name in settings.tournaments):
            found.append(bot.name)
    return found
