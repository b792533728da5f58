"""Saved decks, and the deck that a player brings to a match."""

import random
import reprlib
from collections.abc import Callable
from dataclasses import dataclass

from cachetools import FIFOCache
from sqlalchemy import Connection

from duelhall_games import BadRules, Chance, Deck, DeckRules, FastChance, Game, IllegalDeck, Ratios
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import RANDOM_DECK
from duelhall_server.accounts import deck_store
from duelhall_server.accounts.deck_store import SavedDeck
from duelhall_server.core.account import Account
from duelhall_server.core.limiter import Limiter
from duelhall_server.db.database import Database
from duelhall_server.rpc.peers import Peers, procedure
from duelhall_server.rules.catalog import RulesCatalog

_CACHED_ACCOUNTS = 4096


@dataclass(frozen=True)
class CheckedDeck(SavedDeck):
    problems: list[str]
    """Why it cannot be played. Empty for a legal deck."""


@dataclass(eq=False)
class DeckService:
    """Saves and checks decks.

    A `choice` is what a request gives as its deck: cards, the name of a saved deck, `random`, or
    None for the selected deck.
    """

    database: Database
    catalog: RulesCatalog
    peers: Peers
    limiter: Limiter
    rng: random.Random

    def __post_init__(self) -> None:
        # By account and game. Reading these would be a fifth of the work of starting a match.
        self._selected: FIFOCache[int, dict[str, SavedDeck | None]] = FIFOCache(_CACHED_ACCOUNTS)
        self.peers.register(self.forget)

    async def list_decks(self, account: Account, game_id: str | None) -> list[CheckedDeck]:
        saved = await self.database.read(deck_store.list_decks, account.id, game_id)
        return [self._with_problems(deck) for deck in saved]

    async def get(self, account: Account, deck_id: str) -> CheckedDeck:
        return self._with_problems(await self.database.read(deck_store.get, account.id, deck_id))

    async def create(self, account: Account, game_id: str, name: str, cards: Deck) -> CheckedDeck:
        """Save a new deck. An illegal one is saved too, as it may be a draft."""

        def create(db: Connection) -> SavedDeck:
            self.limiter.decks.check(len(deck_store.list_decks(db, account.id, None)))
            return deck_store.create(db, account.id, game_id, name, cards)

        _deck_rules(self.catalog.current(game_id))
        return self._with_problems(await self.database.write(create))

    async def change(
        self,
        account: Account,
        deck_id: str,
        name: str | None,
        cards: Deck | None,
        selected: bool | None,
    ) -> CheckedDeck:
        """Change the fields that are not None."""
        try:
            deck = await self.database.write(
                deck_store.change, account.id, deck_id, name, cards, selected
            )
        finally:
            await self.peers.broadcast_and_wait(self.forget, account.id)
        return self._with_problems(deck)

    async def delete(self, account: Account, deck_id: str) -> None:
        try:
            await self.database.write(deck_store.remove, account.id, deck_id)
        finally:
            await self.peers.broadcast_and_wait(self.forget, account.id)

    @procedure("decks.forget")
    def forget(self, account_id: int | None = None) -> None:
        """Drop an account's selected decks from the cache, or without an account everyone's."""
        if account_id is None:
            self._selected.clear()
        else:
            self._selected.pop(account_id, None)

    def draw_random(self, game_id: str, pool: str | None) -> Deck:
        return self._random_deck(self.catalog.current(game_id, pool))

    def complete(self, game_id: str, pool_name: str | None, start: Deck) -> Deck:
        """Fill a deck with cards that win beside those in it, or any if the pool has no ratios."""
        pool = self.catalog.pool(game_id, pool_name)
        ids = [card["id"] for card in pool.game.rules.get("cards", ())]
        try:
            ratios = pool.ratios or Ratios.even(pool.game.rules_hash, ids)
            return _deck_rules(pool.game).generate(ratios, self._chance(), start=start)
        except BadRules as problem:
            raise Refusal(Code.NOT_FOUND, str(problem)) from None

    async def check(
        self, account: Account | None, game_id: str, pool: str | None, choice: str | Deck | None
    ) -> list[str]:
        """Return the reasons why a deck cannot be played."""
        game = self.catalog.current(game_id, pool)
        cards, _ = await self._resolve(account, game, choice)
        return _deck_rules(game).problems(cards)

    async def supplier(
        self, account: Account, game: Game, choice: str | Deck | None
    ) -> Callable[[Game], Deck | None]:
        """Check a player's choice, and return a function that gives the deck for each match.

        That function checks the deck again if the default pool has changed meanwhile.
        """
        if game.decks is None:
            return lambda _: None
        if choice == RANDOM_DECK:
            return self._random_deck
        cards, name = await self._resolve(account, game, choice)
        _require_legal(cards, name, game)
        return lambda current: cards if current is game else _require_legal(cards, name, current)

    async def _resolve(
        self, account: Account | None, game: Game, choice: str | Deck | None
    ) -> tuple[Deck, str | None]:
        """Return the cards that a choice stands for, and their name if they are a saved deck."""
        rules = _deck_rules(game)
        if isinstance(choice, list):
            return choice, None
        if choice == RANDOM_DECK:
            return self._random_deck(game), None
        if account and (saved := await self._find_saved(account.id, game.id, choice)):
            return saved.cards, saved.name
        if choice is None:
            return rules.starter(), None
        raise Refusal(Code.NOT_FOUND, f"you have no saved deck {reprlib.repr(choice)}")

    async def _find_saved(
        self, account_id: int, game_id: str, name: str | None
    ) -> SavedDeck | None:
        # A change during the read drops `known` from the cache, and with it a stale result.
        known = self._selected.setdefault(account_id, {}) if name is None else {}
        if game_id not in known:
            known[game_id] = await self.database.read(deck_store.find, account_id, game_id, name)
        return known[game_id]

    def _with_problems(self, deck: SavedDeck) -> CheckedDeck:
        try:
            problems = _deck_rules(self.catalog.current(deck.game)).problems(deck.cards)
        except Refusal as refusal:  # Its game may have been uninstalled.
            problems = [refusal.message]
        return CheckedDeck(**vars(deck), problems=problems)

    def _random_deck(self, game: Game) -> Deck:
        return _deck_rules(game).random(self._chance())

    def _chance(self) -> Chance:
        return FastChance(self.rng.getrandbits(64))


def _require_legal(cards: Deck, name: str | None, game: Game) -> Deck:
    try:
        _deck_rules(game).check(cards)
    except IllegalDeck as illegal:
        message = str(illegal)
        if name:
            message = message.replace("this deck", f"your deck {name!r}", 1)
        raise Refusal(Code.ILLEGAL_DECK, message[:1000]) from None
    return cards


def _deck_rules(game: Game) -> DeckRules:
    if game.decks is None:
        raise Refusal(Code.NOT_FOUND, f"players bring no decks to {game.title}")
    return game.decks
