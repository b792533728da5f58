"""What operators do to matches: finding, aborting and voiding them."""

from contextlib import nullcontext
from dataclasses import dataclass

from duelhall_server.accounts.operators import AdminContext
from duelhall_server.admin.match_search import FoundMatches, find_matches
from duelhall_server.db.database import Database
from duelhall_server.history import match_queries
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.matches import result_store
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.router import MatchRouter
from duelhall_server.rpc.peers import Peers
from duelhall_server.tournaments.director import TournamentDirector

_RECOUNT_WAIT_SECONDS = 3


@dataclass(eq=False)
class MatchAdmin:
    database: Database
    peers: Peers
    matches: MatchRegistry
    match_router: MatchRouter
    ladders: LadderRegistry
    director: TournamentDirector

    async def search(self, text: str, limit: int, before: int | None) -> FoundMatches:
        return await self.database.read(find_matches, text, limit, before)

    async def abort(self, admin: AdminContext, match_id: str, reason: str) -> None:
        await self.match_router.abort(match_id)
        await admin.action("abort match", match_id, reason=reason).write(lambda _: None)

    async def void(self, admin: AdminContext, match_id: str, reason: str) -> bool:
        """Void a finished match. Return True if its ladder's ratings are still being recounted."""
        match = await self.database.read(match_queries.detail, match_id, match_queries.Reader())
        name = match.tournament
        async with self.director.voiding(name, match_id) if name else nullcontext():
            action = admin.action("void match", match_id, reason=reason)
            await action.write(result_store.void, match_id)
        await self.peers.broadcast_and_wait(self.matches.forget_finished)
        return match.rated and not await self.ladders.recount_within(_RECOUNT_WAIT_SECONDS)
