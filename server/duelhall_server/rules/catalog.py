"""The games on offer, their card pools, and any game as it was under an earlier rules document."""

import asyncio
import logging
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass

from duelhall_games import BadOptions, BadRules, Game, GameError, Ratios
from duelhall_games.registry import RetiredRules, rules_for_reading
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Options
from duelhall_server.db.database import Database
from duelhall_server.rules import pool_store, rules_store

log = logging.getLogger(__name__)

SHIPPED = "shipped"


@dataclass(frozen=True)
class Pool:
    name: str
    game: Game
    ratios: Ratios | None


class RulesCatalog:
    def __init__(self, database: Database, games: Iterable[Game]) -> None:
        self._database = database
        self._shipped = {game.id: Pool(SHIPPED, game, game.ratios()) for game in games}
        self._by_hash: dict[str, Game | RetiredRules] = {
            pool.game.rules_hash: pool.game for pool in self._shipped.values()
        }
        self._pools = {game_id: {SHIPPED: pool} for game_id, pool in self._shipped.items()}
        self._defaults = dict(self._shipped)
        self._reloading = asyncio.Lock()

    @property
    def games(self) -> dict[str, Game]:
        """Each under its default pool."""
        return {game_id: pool.game for game_id, pool in self._defaults.items()}

    async def open(self) -> None:
        for game in self.games.values():
            await self._database.write(rules_store.save, game.rules_hash, game.rules)
        await self.reload()

    async def reload(self) -> None:
        async with self._reloading:
            found = {game_id: {SHIPPED: pool} for game_id, pool in self._shipped.items()}
            defaults = dict(self._shipped)
            for each in await self._database.read(pool_store.list_all):
                try:
                    pool = await self._load(each)
                except GameError as problem:
                    log.warning("the pool %s cannot be played any more: %s", each.name, problem)
                    continue
                if each.game in found:
                    found[each.game][each.name] = pool
                    defaults[each.game] = pool if each.is_default else defaults[each.game]
            self._pools, self._defaults = found, defaults

    def pools_of(self, game_id: str) -> dict[str, Pool]:
        if game_id not in self._pools:
            known = ", ".join(self._pools)
            message = f"there is no game {reprlib.repr(game_id)}; choose from: {known}"
            raise Refusal(Code.NOT_FOUND, message)
        return self._pools[game_id]

    def pool(self, game_id: str, name: str | None = None) -> Pool:
        """Without a name, the default."""
        loaded = self.pools_of(game_id)
        if name and name not in loaded:
            message = f"{game_id} has no pool {name!r}; choose from: {', '.join(loaded)}"
            raise Refusal(Code.NOT_FOUND, message)
        return loaded[name] if name else self._defaults[game_id]

    def current(self, game_id: str, pool: str | None = None) -> Game:
        return self.pool(game_id, pool).game

    async def by_hash(self, rules_hash: str) -> Game:
        """The game to play under those rules; `BadRules` if their engine is not installed."""
        game = await self.for_reading(rules_hash)
        if isinstance(game, RetiredRules):
            raise BadRules(f"{game.name} is not installed")
        return game

    async def for_reading(self, rules_hash: str) -> Game | RetiredRules:
        """The rules of a stored match, whichever engine played it."""
        if rules_hash not in self._by_hash:
            document = await self._database.read(rules_store.document, rules_hash)
            self._by_hash[rules_hash] = rules_for_reading(document)
        return self._by_hash[rules_hash]

    async def _load(self, pool: pool_store.StoredPool) -> Pool:
        """A pool that was loaded under another engine brings its cards to the installed one."""
        old = await self.for_reading(pool.rules_hash)
        if isinstance(old, Game) or pool.game not in self._shipped:
            ratios = Ratios.model_validate(pool.ratios) if pool.ratios else None
            return Pool(pool.name, await self.by_hash(pool.rules_hash), ratios)
        game = self._shipped[pool.game].game.with_cards(old.rules["cards"])
        if game.rules_hash not in self._by_hash:
            await self._database.write(rules_store.save, game.rules_hash, game.rules)
            self._by_hash[game.rules_hash] = game
        return Pool(pool.name, game, None)  # Its ratios were measured under the other engine.


def checked_options(game: Game, given: Options | None) -> Options:
    try:
        return dict(game.options(given))
    except BadOptions as bad:
        raise Refusal(Code.BAD_MESSAGE, str(bad)) from None
