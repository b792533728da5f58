"""An account's saved decks."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import AfterValidator, BaseModel
from pydantic_core import PydanticCustomError

from duelhall_protocol.messages import RANDOM_DECK, Deck
from duelhall_protocol.requests import Cards, Label, Strict
from duelhall_server.accounts import deck_store
from duelhall_server.api.dependencies import SignedIn, TheHall

router = APIRouter(prefix="/decks", tags=["decks"])


def _usable(name: str) -> str:
    name = name.strip()
    if not name:
        raise PydanticCustomError("deck_name", "A deck needs a name")
    if name == RANDOM_DECK:
        raise PydanticCustomError("deck_name", "`random` means a random deck; choose another name")
    return name


DeckName = Annotated[Label, AfterValidator(_usable)]


class NewDeck(Strict):
    game: Label
    name: DeckName
    cards: Cards


class DeckChange(Strict):
    name: DeckName | None = None
    cards: Cards | None = None
    selected: bool | None = None


class OwnDeck(BaseModel):
    id: str
    game: str
    name: str
    cards: Deck
    selected: bool
    problems: list[str]
    """Why it cannot be played. Empty for a legal deck."""


class OwnDecks(BaseModel):
    decks: list[OwnDeck]


def _judged(application: Any, deck: deck_store.SavedDeck) -> OwnDeck:
    return OwnDeck(**vars(deck), problems=application.decks.problems(deck.game, deck.cards))


@router.get("")
async def list_decks(application: TheHall, caller: SignedIn, game: Label | None = None) -> OwnDecks:
    saved = await application.database.read(deck_store.list_decks, caller.account.id, game)
    return OwnDecks(decks=[_judged(application, deck) for deck in saved])


@router.post("", status_code=201)
async def create_deck(body: NewDeck, application: TheHall, caller: SignedIn) -> OwnDeck:
    return _judged(
        application, await application.decks.save(caller.account, body.game, body.name, body.cards)
    )


@router.get("/{deck_id}")
async def read_deck(deck_id: Label, application: TheHall, caller: SignedIn) -> OwnDeck:
    return _judged(
        application, await application.database.read(deck_store.get, caller.account.id, deck_id)
    )


@router.patch("/{deck_id}")
async def change_deck(
    deck_id: Label, body: DeckChange, application: TheHall, caller: SignedIn
) -> OwnDeck:
    """Renames, refills or selects a deck. Selecting one unselects the game's others."""
    deck = await application.decks.change(
        caller.account, deck_store.change, deck_id, body.name, body.cards, body.selected
    )
    return _judged(application, deck)


@router.delete("/{deck_id}", status_code=204)
async def delete_deck(deck_id: Label, application: TheHall, caller: SignedIn) -> None:
    await application.decks.change(caller.account, deck_store.remove, deck_id)
