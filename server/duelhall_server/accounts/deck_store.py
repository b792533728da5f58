"""Queries on saved decks. Each names the account, so nobody can reach another's deck."""

import reprlib
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from duelhall_games import Deck
from duelhall_protocol import Code, Refusal
from duelhall_server.core.ids import new_id
from duelhall_server.db.errors import NameTakenError
from duelhall_server.db.schema import decks

# Built once, as every match begins with these.
_OWN = select(decks.c.id, decks.c.game, decks.c.name, decks.c.cards, decks.c.selected).where(
    decks.c.account_id == bindparam("account"), decks.c.game == bindparam("game")
)
_SELECTED = _OWN.where(decks.c.selected)
_NAMED = _OWN.where(decks.c.name == bindparam("name"))


@dataclass(frozen=True)
class SavedDeck:
    id: str
    game: str
    name: str
    cards: Deck
    selected: bool


def list_decks(db: Connection, account_id: int, game: str | None) -> list[SavedDeck]:
    return _select(db, account_id, *([decks.c.game == game] if game else []))


def get(db: Connection, account_id: int, deck_id: str) -> SavedDeck:
    for deck in _select(db, account_id, decks.c.id == deck_id):
        return deck
    raise Refusal(Code.NOT_FOUND, f"you have no deck with the id {reprlib.repr(deck_id)}")


def find(db: Connection, account_id: int, game: str, name: str | None) -> SavedDeck | None:
    """Return the deck of that name or, without a name, the selected deck."""
    wanted = {"account": account_id, "game": game, "name": name}
    row = db.execute(_SELECTED if name is None else _NAMED, wanted).first()
    return SavedDeck(*row) if row else None


def create(
    db: Connection, account_id: int, game: str, name: str, cards: Deck, *, selected: bool = False
) -> SavedDeck:
    _check_free(db, account_id, game, name)
    deck = SavedDeck(new_id(), game, name, cards, selected)
    db.execute(insert(decks).values(account_id=account_id, **vars(deck)))
    return deck


def change(
    db: Connection,
    account_id: int,
    deck_id: str,
    name: str | None,
    cards: Deck | None,
    selected: bool | None,
) -> SavedDeck:
    """Change the fields that are not None. Selecting a deck unselects the others of its game."""
    deck = get(db, account_id, deck_id)
    if name is not None and name != deck.name:
        _check_free(db, account_id, deck.game, name)
        deck = replace(deck, name=name)
    if cards is not None:
        deck = replace(deck, cards=cards)
    if selected is not None:
        deck = replace(deck, selected=selected)
    if selected:
        siblings = update(decks).where(decks.c.account_id == account_id, decks.c.game == deck.game)
        db.execute(siblings.values(selected=False))
    db.execute(update(decks).where(decks.c.id == deck.id).values(vars(deck)))
    return deck


def remove(db: Connection, account_id: int, deck_id: str) -> None:
    db.execute(delete(decks).where(decks.c.id == get(db, account_id, deck_id).id))


def _select(db: Connection, account_id: int, *conditions: ColumnElement[bool]) -> list[SavedDeck]:
    query = select(decks).where(decks.c.account_id == account_id, *conditions)
    rows = db.execute(query.order_by(decks.c.created_at, decks.c.id))
    return [SavedDeck(row.id, row.game, row.name, row.cards, row.selected) for row in rows]


def _check_free(db: Connection, account_id: int, game: str, name: str) -> None:
    if find(db, account_id, game, name):
        raise NameTakenError(f"you already have a deck named {name!r}; choose another name")
