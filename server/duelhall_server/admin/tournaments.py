"""What operators do to tournaments: creating, starting, rescheduling and cancelling them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from duelhall_games import BadOptions
from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.core.times import format_time, utc_now
from duelhall_server.db.database import Database
from duelhall_server.ladders import entry_store
from duelhall_server.ladders.ladder import standard_name
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.rpc.peers import Peers
from duelhall_server.rules.catalog import RulesCatalog, checked_options
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.director import TournamentDirector
from duelhall_server.tournaments.tournament import Tournament, checked_seats

# A caller who means "now" may give a time that has just passed. An older one is a mistake.
_JUST_NOW = timedelta(minutes=1)


@dataclass(eq=False)
class TournamentAdmin:
    """Each method returns the tournament as it is afterwards."""

    database: Database
    peers: Peers
    catalog: RulesCatalog
    matches: MatchRegistry
    ladders: LadderRegistry
    director: TournamentDirector

    async def create(
        self, admin: AdminContext, terms: dict[str, Any], given: dict[str, Any]
    ) -> Tournament:
        """Create a tournament. `given` holds the terms that the operator named, for the log."""
        tournament = self._with_defaults(terms)
        if tournament.starts_at <= utc_now():
            raise _start_has_passed(tournament.starts_at)

        def create(db: Connection) -> None:
            entry_store.check_lists(db, tournament.groups, tournament.names)
            tournament_store.create(db, tournament)

        async with self.director.changing():
            await admin.action("create tournament", tournament.name, **given).write(create)
        # A cancelled namesake has been renamed, and cached matches name their tournament.
        await self.peers.broadcast_and_wait(self.matches.forget_finished)
        return tournament

    async def set_start(
        self, admin: AdminContext, name: str, starts_at: datetime | None
    ) -> Tournament:
        """Move the start to a later time or, with None, start now."""
        now = utc_now()
        starts_at = starts_at or now
        name = (await self._get(name)).name
        if starts_at < now - _JUST_NOW:
            raise _start_has_passed(starts_at)

        def start(db: Connection) -> None:
            tournament_store.change(db, name, ["upcoming"], starts_at=starts_at)
            seats = tournament_store.get(db, name).seats
            if len(tournament_store.players(db, name)) < seats:
                message = f"fewer than {seats} players have checked in for {name}"
                raise Refusal(Code.FORBIDDEN, message)

        async with self.director.changing():
            if starts_at > now:
                action = admin.action("reschedule tournament", name, starts_at=starts_at)
                await action.write(tournament_store.reschedule, name, starts_at)
            else:
                await admin.action("start tournament", name, starts_at=starts_at).write(start)
        await self.director.directing.run_now()
        return await self._get(name)

    async def cancel(self, admin: AdminContext, name: str) -> Tournament:
        name = (await self._get(name)).name
        async with self.director.changing():
            action = admin.action("cancel tournament", name)
            await action.write(
                tournament_store.change, name, ["upcoming", "running"], status="cancelled"
            )
        return await self._get(name)

    def _with_defaults(self, terms: dict[str, Any]) -> Tournament:
        """Check the terms against their game, and fill in those whose default depends on it."""
        game = self.catalog.current(terms["game"])
        options = checked_options(game, terms["options"])
        try:
            seats = checked_seats(game, options, terms["format"], terms["seats"], terms["rounds"])
        except BadOptions as problem:
            raise Refusal(Code.BAD_MESSAGE, str(problem)) from None
        seeding: str | None = standard_name(game, seats)
        if terms["seeding"]:
            seeding = self.ladders.get(terms["seeding"]).name
        elif all(ladder.name != seeding for ladder in self.ladders.all()):
            seeding = None
        games = terms["games"] or seats
        terms = terms | {"options": options, "seats": seats, "games": games, "seeding": seeding}
        return Tournament(**terms)

    async def _get(self, name: str) -> Tournament:
        return await self.database.read(tournament_store.get, name)


def _start_has_passed(start: datetime) -> Refusal:
    message = f"the start, {format_time(start)}, has passed; give a later one"
    return Refusal(Code.BAD_MESSAGE, message)
