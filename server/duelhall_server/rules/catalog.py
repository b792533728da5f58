"""The games on offer, their card pools, and any game as it was under earlier rules.

OpenSpiel's games are too many to load at the start, so each is loaded when it is first named.
"""

import asyncio
import logging
import reprlib
from collections.abc import Iterable

from duelhall_games import BadOptions, BadRules, Game, GameError, Json, Ratios, UnknownGame, spiel
from duelhall_games.cards.named_pools import SHIPPED, NamedPool, named_pool, pool_names
from duelhall_games.registry import RetiredRules, load_game, rules_for_reading
from duelhall_games.spiel.game import SpielGame
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Options
from duelhall_server.db.database import Database
from duelhall_server.rules import pool_store, rules_store

log = logging.getLogger(__name__)


class RulesCatalog:
    """Finds a game by its id and pool, or by the hash of its rules."""

    def __init__(self, database: Database, games: Iterable[Game]) -> None:
        self._database = database
        self._built_in = {
            game.id: {name: named_pool(game, name) for name in pool_names(game)} for game in games
        }
        self._shipped = {game_id: pools[SHIPPED] for game_id, pools in self._built_in.items()}
        self._by_hash: dict[str, Game | RetiredRules] = {
            pool.game.rules_hash: pool.game
            for pools in self._built_in.values()
            for pool in pools.values()
        }
        self._pools = self._built_in
        self._defaults = dict(self._shipped)
        self._on_request: dict[str, NamedPool] = {}
        self._stored: set[str] = set()
        """The hashes of the games that were loaded on request, once their rules are stored."""

        self._reloading = asyncio.Lock()

    @property
    def games(self) -> dict[str, Game]:
        """Each installed game with its default pool, by id. OpenSpiel's are left out."""
        return {game_id: pool.game for game_id, pool in self._defaults.items()}

    def all_ids(self) -> list[str]:
        """Return the id of every game that can be played: `games`, and then OpenSpiel's."""
        return list(dict.fromkeys([*self._shipped, *spiel.spiel_ids()]))

    def offers(self, game_id: str) -> bool:
        return game_id in self._shipped or game_id in spiel.spiel_ids()

    async def open(self) -> None:
        """Store the rules of the installed games, and load the pools."""
        for pools in self._built_in.values():
            for _, game, _ in pools.values():
                await self._database.write(rules_store.save, game.rules_hash, game.rules)
        await self.reload()

    async def reload(self) -> None:
        """Load the stored pools. One that has a built-in pool's name takes its place."""
        async with self._reloading:
            found = {game_id: dict(pools) for game_id, pools in self._built_in.items()}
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

    def pools_of(self, game_id: str) -> dict[str, NamedPool]:
        """Return a game's pools by name, or refuse an unknown game."""
        if game_id in self._pools:
            return self._pools[game_id]
        if game_id.startswith(spiel.PREFIX):
            return {SHIPPED: self._load_on_request(game_id)}
        known = ", ".join(self._pools)
        message = f"there is no game {reprlib.repr(game_id)}; choose from: {known}"
        raise Refusal(Code.NOT_FOUND, message)

    def pool(self, game_id: str, name: str | None = None) -> NamedPool:
        """Return the pool of that name, or without a name the default one."""
        loaded = self.pools_of(game_id)
        if name and name not in loaded:
            message = f"{game_id} has no pool {name!r}; choose from: {', '.join(loaded)}"
            raise Refusal(Code.NOT_FOUND, message)
        return loaded[name] if name else self._defaults.get(game_id, loaded[SHIPPED])

    def built_in_names(self, game_id: str) -> list[str]:
        """Return the names of the pools on offer that have the cards which come with the game."""
        return [
            name
            for name, pool in self._built_in.get(game_id, {}).items()
            if self._pools[game_id][name].game.rules_hash == pool.game.rules_hash
        ]

    def current(self, game_id: str, pool: str | None = None) -> Game:
        """Return the game as a new match would play it."""
        return self.pool(game_id, pool).game

    async def by_hash(self, rules_hash: str) -> Game:
        """Return the game to play under those rules, once they are stored for a match to name.

        Raises `BadRules` if its engine is gone.
        """
        game = await self.for_reading(rules_hash)
        if isinstance(game, RetiredRules):
            raise BadRules(f"{game.name} is not installed")
        if game.id not in self._shipped and rules_hash not in self._stored:
            await self._database.write(rules_store.save, rules_hash, game.rules)
            self._stored.add(rules_hash)
        return game

    async def for_reading(self, rules_hash: str) -> Game | RetiredRules:
        """Return the rules of a stored match, whichever engine played it."""
        if rules_hash not in self._by_hash:
            self._by_hash[rules_hash] = rules_for_reading(await self.document(rules_hash))
        return self._by_hash[rules_hash]

    async def document(self, rules_hash: str) -> Json:
        """Return the rules document with that hash: a stored one, or that of a game on offer."""
        try:
            return await self._database.read(rules_store.document, rules_hash)
        except Refusal as refusal:
            if refusal.code == Code.NOT_FOUND:
                for game in map(self.current, spiel.spiel_ids()):
                    if game.rules_hash == rules_hash:
                        return game.rules
            raise

    def _load_on_request(self, game_id: str) -> NamedPool:
        if game_id not in self._on_request:
            try:
                game = load_game(game_id)
            except UnknownGame as unknown:
                raise Refusal(Code.NOT_FOUND, str(unknown)) from None
            self._on_request[game_id] = NamedPool(SHIPPED, game, None)
            self._by_hash[game.rules_hash] = game
        return self._on_request[game_id]

    async def _load(self, pool: pool_store.StoredPool) -> NamedPool:
        """Build a stored pool. If its engine is gone, the installed one plays its cards."""
        old = await self.for_reading(pool.rules_hash)
        if isinstance(old, Game) or pool.game not in self._shipped:
            ratios = Ratios.model_validate(pool.ratios) if pool.ratios else None
            return NamedPool(pool.name, await self.by_hash(pool.rules_hash), ratios)
        game = self._shipped[pool.game].game.with_cards(old.rules["cards"])
        if game.rules_hash not in self._by_hash:
            await self._database.write(rules_store.save, game.rules_hash, game.rules)
            self._by_hash[game.rules_hash] = game
        return NamedPool(pool.name, game, None)  # Its ratios were measured under the other engine.


def checked_options(game: Game, given: Options | None) -> Options:
    """Return the options with their defaults filled in, or refuse them."""
    try:
        return dict(game.options(given))
    except BadOptions as bad:
        raise Refusal(Code.BAD_MESSAGE, str(bad)) from None


def checked_seats(game: Game, options: Options, seats: int | None) -> int:
    """Return the number of seats, by default the game's least, or refuse it.

    A game of OpenSpiel's may have the number among its options, and then the two must agree.
    """
    name = game.entry.seats_parameter if isinstance(game, SpielGame) else None
    if name is not None and name in options:
        if seats not in (None, options[name]):
            message = f"{name} is {options[name]}, but the match would have {seats} seats"
            raise Refusal(Code.BAD_MESSAGE, message)
        seats = int(options[name])
    if seats is None:
        return game.seats.least
    try:
        game.check_seats(seats)
    except BadOptions as bad:
        raise Refusal(Code.BAD_MESSAGE, str(bad)) from None
    return seats
