"""Rereads what a node keeps in memory, when it may differ from the database."""

from dataclasses import dataclass

from duelhall_server.accounts.decks import DeckService
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.accounts.service import AccountService
from duelhall_server.core.tasks import PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.ladders.benching import BenchedBots
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.rpc.peers import Peers, procedure
from duelhall_server.rules.catalog import RulesCatalog


@dataclass
class CacheRefresher:
    peers: Peers
    database: Database
    ladders: LadderRegistry
    catalog: RulesCatalog
    bench: BenchedBots
    accounts: AccountService
    matches: MatchRegistry
    decks: DeckService
    privacy: Privacy

    def __post_init__(self) -> None:
        self.task = PeriodicTask(self._settle_doubts, seconds=1)
        self._own_doubts = 0
        self._is_unsure = False
        self.peers.register(self.reread, self._doubt)
        # It may have stored a change, and not lived to tell.
        self.peers.on_leave.append(lambda _: self._doubt())

    async def refresh(self) -> None:
        """On every node, after a change to registration, ladders, pools or finished matches."""
        try:
            await self.reread()
            await self.peers.call_others(self.reread)
        except Exception:
            self._doubt()
            self.peers.broadcast(self._doubt)
            raise

    @procedure("caches.reload")
    async def reread(self) -> None:
        await self.ladders.reload()  # First, as it is a write, after which no doubt is left.
        await self.privacy.reload()
        await self.catalog.reload()
        self.matches.forget_finished()

    @procedure("caches.mark_stale")
    def _doubt(self) -> None:
        self._is_unsure = True

    async def _settle_doubts(self) -> None:
        """A write that seemed to fail may have been stored."""
        doubts = self.database.doubts
        if doubts == self._own_doubts and not self._is_unsure:
            return
        self._is_unsure = False
        try:
            await self.reread()
            await self.bench.open()
            await self.accounts.close_revoked()
        except Exception:
            self._doubt()
            raise
        self.decks.forget()
        if doubts != self._own_doubts:
            self._own_doubts = doubts
            self.peers.broadcast(self._doubt)
