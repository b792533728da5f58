"""Routes for an account's saved decks."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import AfterValidator, BaseModel
from pydantic_core import PydanticCustomError

from duelhall_protocol.messages import RANDOM_DECK
from duelhall_protocol.requests import Cards, Label, Strict
from duelhall_server.accounts.decks import CheckedDeck, DeckService
from duelhall_server.api.dependencies import Inject, SignedIn

router = APIRouter(prefix="/decks", tags=["decks"])
Decks = Inject[DeckService]


def _check_deck_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise PydanticCustomError("deck_name", "A deck needs a name")
    if name == RANDOM_DECK:
        raise PydanticCustomError("deck_name", "`random` means a random deck; choose another name")
    return name


DeckName = Annotated[Label, AfterValidator(_check_deck_name)]


class NewDeck(Strict):
    game: Label
    name: DeckName
    cards: Cards


class DeckChange(Strict):
    name: DeckName | None = None
    cards: Cards | None = None
    selected: bool | None = None


class OwnDecks(BaseModel):
    decks: list[CheckedDeck]


@router.get("")
async def list_decks(caller: SignedIn, decks: Decks, game: Label | None = None) -> OwnDecks:
    return OwnDecks(decks=await decks.list_decks(caller.account, game))


@router.post("", status_code=201)
async def create_deck(body: NewDeck, caller: SignedIn, decks: Decks) -> CheckedDeck:
    return await decks.create(caller.account, body.game, body.name, body.cards)


@router.get("/{deck_id}")
async def read_deck(deck_id: Label, caller: SignedIn, decks: Decks) -> CheckedDeck:
    return await decks.get(caller.account, deck_id)


@router.patch("/{deck_id}")
async def change_deck(
    deck_id: Label, body: DeckChange, caller: SignedIn, decks: Decks
) -> CheckedDeck:
    """Rename, refill or select a deck. Selecting one unselects the game's others."""
    return await decks.change(caller.account, deck_id, body.name, body.cards, body.selected)


@router.delete("/{deck_id}", status_code=204)
async def delete_deck(deck_id: Label, caller: SignedIn, decks: Decks) -> None:
    await decks.delete(caller.account, deck_id)
