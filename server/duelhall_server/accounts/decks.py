"""Saved decks, and the deck that a player brings to a match."""

import random
import reprlib
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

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
from duelhall_server.rules.catalog import Pool, RulesCatalog

P = ParamSpec("P")
T = TypeVar("T")

_ACCOUNTS_KEPT = 4096


class DeckService:
    def __init__(
        self,
        database: Database,
        catalog: RulesCatalog,
        peers: Peers,
        limiter: Limiter,
        rng: random.Random,
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._peers = peers
        self._limiter = limiter
        self._rng = rng
        # Reading the selected decks would be a fifth of the work of starting a match.
        self._selected: OrderedDict[int, dict[str, SavedDeck | None]] = OrderedDict()
        peers.register(self.forget)

    async def change(
        self,
        account: Account,
        query: Callable[Concatenate[Connection, int, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """For any write that may touch the account's selected deck."""
        try:
            return await self._database.write(query, account.id, *args, **kwargs)
        finally:
            await self._peers.broadcast_and_wait(self.forget, account.id)

    @procedure("decks.forget")
    def forget(self, account_id: int | None = None) -> None:
        """Without an account, everyone's."""
        if account_id is None:
            self._selected.clear()
        else:
            self._selected.pop(account_id, None)

    async def save(self, account: Account, game_id: str, name: str, cards: Deck) -> SavedDeck:
        """An illegal deck is saved too: it may be a draft."""
        _rules_of(self._catalog.current(game_id))

        def create(db: Connection) -> SavedDeck:
            self._limiter.decks.check(len(deck_store.list_decks(db, account.id, None)))
            return deck_store.create(db, account.id, game_id, name, cards)

        return await self._database.write(create)

    def problems(self, game_id: str, cards: Deck, pool: str | None = None) -> list[str]:
        try:
            return _rules_of(self._catalog.current(game_id, pool)).problems(cards)
        except Refusal as refusal:
            return [refusal.message]

    def random(self, game: Game) -> Deck:
        return _rules_of(game).random(self._chance())

    def completed(self, pool: Pool, start: Deck) -> Deck:
        """With cards that win beside those in it or, in a pool without ratios, with any."""
        game = pool.game
        ids = [card["id"] for card in game.rules.get("cards", ())]
        try:
            ratios = pool.ratios or Ratios.even(game.rules_hash, ids)
            return _rules_of(game).generate(ratios, self._chance(), start=start)
        except BadRules as problem:
            raise Refusal(Code.NOT_FOUND, str(problem)) from None

    async def cards(self, account: Account | None, game: Game, choice: str | Deck | None) -> Deck:
        """The cards that a request's `deck` stands for."""
        cards, _ = await self._cards_and_name(account, game, choice)
        return cards

    async def _cards_and_name(
        self, account: Account | None, game: Game, choice: str | Deck | None
    ) -> tuple[Deck, str | None]:
        """Only a saved deck has a name."""
        rules = _rules_of(game)
        if isinstance(choice, list):
            return choice, None
        if choice == RANDOM_DECK:
            return self.random(game), None
        if account and (saved := await self._saved(account.id, game.id, choice)):
            return saved.cards, saved.name
        if choice is None:
            return rules.starter(), None
        raise Refusal(Code.NOT_FOUND, f"you have no saved deck {reprlib.repr(choice)}")

    async def supplier(
        self, account: Account, game: Game, choice: str | Deck | None
    ) -> Callable[[Game], Deck | None]:
        """Checks `choice` now, and returns what gives the deck for each match, under its pool."""
        if game.decks is None:
            return lambda _: None
        if choice == RANDOM_DECK:
            return self.random
        supply = partial(_checked, *await self._cards_and_name(account, game, choice))
        supply(game)
        return supply

    async def _saved(self, account_id: int, game_id: str, name: str | None) -> SavedDeck | None:
        # A change during the read drops `known`, and with it what may be out of date.
        known = self._selected.setdefault(account_id, {}) if name is None else {}
        if len(self._selected) > _ACCOUNTS_KEPT:
            self._selected.popitem(last=False)
        if game_id not in known:
            known[game_id] = await self._database.read(deck_store.chosen, account_id, game_id, name)
        return known[game_id]

    def _chance(self) -> Chance:
        return FastChance(self._rng.getrandbits(64))


def _checked(cards: Deck, name: str | None, game: Game) -> Deck:
    try:
        _rules_of(game).check(cards)
    except IllegalDeck as illegal:
        message = str(illegal)
        if name:
            message = message.replace("this deck", f"your deck {name!r}", 1)
        raise Refusal(Code.ILLEGAL_DECK, message[:1000]) from None
    return cards


def _rules_of(game: Game) -> DeckRules:
    if game.decks is None:
        raise Refusal(Code.NOT_FOUND, f"players bring no decks to {game.title}")
    return game.decks
