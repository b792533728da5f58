"""Rereads what a node keeps in memory, when it may differ from the database."""

from dataclasses import dataclass

from duelhall_server.accounts.accounts import Accounts
from duelhall_server.accounts.decks import Decks
from duelhall_server.accounts.privacy import Privacy
from duelhall_server.background import Chore
from duelhall_server.cluster.peers import Peers, procedure
from duelhall_server.ladders.bench import Bench
from duelhall_server.ladders.ladders import Ladders
from duelhall_server.matches.tables import Tables
from duelhall_server.rulebooks import Rulebooks
from duelhall_server.storage.database import Database


@dataclass
class Upkeep:
    peers: Peers
    database: Database
    ladders: Ladders
    rulebooks: Rulebooks
    bench: Bench
    accounts: Accounts
    tables: Tables
    decks: Decks
    privacy: Privacy

    def __post_init__(self) -> None:
        self.chore = Chore(self._settle_doubts, seconds=1)
        self._own_doubts = 0
        self._is_unsure = False
        self.peers.offer(self.reread, self._doubt)
        # It may have stored a change, and not lived to tell.
        self.peers.on_leave.append(lambda _: self._doubt())

    async def refresh(self) -> None:
        """On every node, after a change to registration, ladders, pools or finished matches."""
        try:
            await self.reread()
            await self.peers.call_others(self.reread)
        except Exception:
            self._doubt()
            self.peers.tell_others(self._doubt)
            raise

    @procedure("caches.reload")
    async def reread(self) -> None:
        await self.ladders.reload()  # First, as it is a write, after which no doubt is left.
        await self.privacy.reload()
        await self.rulebooks.reload()
        self.tables.forget_finished()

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
            self.peers.tell_others(self._doubt)
