"""What operators do to card pools: loading and removing them, and choosing the default."""

import asyncio
from dataclasses import dataclass

from duelhall_games import BadRules, Game, Ratios
from duelhall_games.cards.named_pools import SHIPPED
from duelhall_games.cards.pool_files import read_pool_file
from duelhall_protocol import Code, Refusal
from duelhall_protocol.code_pages import CodePage
from duelhall_server.accounts.operators import AdminContext
from duelhall_server.db.database import Database
from duelhall_server.rpc.caches import CacheRefresher
from duelhall_server.rules import pool_store
from duelhall_server.rules.catalog import RulesCatalog

MAX_POOLS = 50


@dataclass(frozen=True)
class PoolSummary:
    rules: str
    cards: int
    broken_decks: int
    """Saved decks that the default pool until now allows, and this one does not."""


@dataclass(frozen=True)
class LoadedPool(PoolSummary):
    code_page: str | None
    """The code page that the file was read in. Null for Unicode, plain ASCII or a workbook."""


@dataclass(eq=False)
class PoolAdmin:
    database: Database
    catalog: RulesCatalog
    caches: CacheRefresher

    async def load(
        self,
        admin: AdminContext,
        game_id: str,
        name: str,
        file: bytes,
        *,
        code_page: CodePage | None,
        ratios: Ratios | None,
        replace: bool,
    ) -> LoadedPool:
        """Read a spreadsheet of cards, and store it as a pool."""
        self._check_not_in_use(game_id, name)
        uncounted = {name, SHIPPED, *self.catalog.built_in_names(game_id)}
        if len(self.catalog.pools_of(game_id).keys() - uncounted) >= MAX_POOLS:
            raise Refusal(Code.FORBIDDEN, f"the limit on a game's pools is {MAX_POOLS}; remove one")
        try:
            shipped = self.catalog.current(game_id, SHIPPED)
            game, read_as = await asyncio.to_thread(read_pool_file, shipped, file, code_page)
        except BadRules as problem:
            raise Refusal(Code.BAD_MESSAGE, f"this pool cannot be used: {problem}") from None
        ids = [card["id"] for card in game.rules["cards"]]
        if ratios and (ratios.rules, ratios.cards) != (game.rules_hash, ids):
            message = "these ratios are of other cards; run `lab balance` again"
            raise Refusal(Code.BAD_MESSAGE, message)
        summary = await self._summarise(game)
        action = admin.action("load pool", name, game=game_id, rules=game.rules_hash)
        await action.write(pool_store.save, name, game, ratios, replace)
        await self.caches.refresh()
        return LoadedPool(**vars(summary), code_page=read_as)

    async def make_default(self, admin: AdminContext, game_id: str, name: str) -> PoolSummary:
        pool = self.catalog.pool(game_id, name)
        summary = await self._summarise(pool.game)
        action = admin.action("make pool default", name, game=game_id)
        await action.write(
            pool_store.make_default, pool, name in self.catalog.built_in_names(game_id)
        )
        await self.caches.refresh()
        return summary

    async def remove(self, admin: AdminContext, game_id: str, name: str) -> None:
        self._check_not_in_use(game_id, self.catalog.pool(game_id, name).name)
        if name in self.catalog.built_in_names(game_id):
            raise Refusal(Code.FORBIDDEN, f"{name} comes with the game, and cannot be removed")
        await admin.action("remove pool", name, game=game_id).write(
            pool_store.remove, game_id, name
        )
        await self.caches.refresh()

    def _check_not_in_use(self, game_id: str, name: str) -> None:
        if name in (SHIPPED, self.catalog.pool(game_id).name):
            message = f"{name} is the shipped or the default pool, and stays as it is"
            raise Refusal(Code.FORBIDDEN, message)

    async def _summarise(self, game: Game) -> PoolSummary:
        current = self.catalog.current(game.id)
        broken = await self.database.read_slow(pool_store.count_broken_decks, current, game)
        return PoolSummary(game.rules_hash, len(game.rules.get("cards", ())), broken)
