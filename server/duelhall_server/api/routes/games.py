"""Routes for the games on offer, their cards and their rules."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel
from starlette.responses import Response

from duelhall_games.cards.pool_files import pool_text
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Deck
from duelhall_protocol.requests import Cards, DeckChoice, Label, Strict
from duelhall_server.accounts.decks import DeckService
from duelhall_server.api.dependencies import Anyone, Inject
from duelhall_server.api.downloads import download
from duelhall_server.ladders.registry import LadderRegistry
from duelhall_server.rules.catalog import RulesCatalog
from duelhall_server.rules.descriptions import GameOnOffer, describe_game, guide_for

router = APIRouter(tags=["games"])
Catalog = Inject[RulesCatalog]
Decks = Inject[DeckService]


class GamesOnOffer(BaseModel):
    games: list[GameOnOffer]


class RandomDeck(BaseModel):
    cards: Deck


class DeckToCheck(Strict):
    deck: DeckChoice
    pool: Label | None = None


class DeckToComplete(Strict):
    cards: Cards
    pool: Label | None = None


class CardRatios(BaseModel):
    games: int
    """0 for a pool that came without ratios."""

    cards: dict[str, float]


class DeckProblems(BaseModel):
    problems: list[str]


@router.get("/games")
async def list_games(
    catalog: Catalog,
    ladders: Inject[LadderRegistry],
    everything: Annotated[bool, Query(alias="all")] = False,
) -> GamesOnOffer:
    """List the installed games, and those of OpenSpiel that have a ladder, or `all` of those."""
    listed = {*catalog.games, *(ladder.game for ladder in ladders.all())}
    games = [catalog.current(each) for each in catalog.all_ids() if everything or each in listed]
    return GamesOnOffer(games=[describe_game(catalog, game) for game in games])


@router.get("/games/{game}")
async def read_game(game: Label, catalog: Catalog) -> GameOnOffer:
    return describe_game(catalog, catalog.current(game))


@router.get("/games/{game}/random-deck")
async def draw_random_deck(game: Label, decks: Decks, pool: Label | None = None) -> RandomDeck:
    return RandomDeck(cards=decks.draw_random(game, pool))


@router.post("/games/{game}/complete-deck")
async def complete_deck(game: Label, body: DeckToComplete, decks: Decks) -> RandomDeck:
    """Fill a deck up with cards that win beside those that it has."""
    return RandomDeck(cards=decks.complete(game, body.pool, body.cards))


@router.get("/games/{game}/ratios")
async def read_ratios(game: Label, catalog: Catalog, pool: Label | None = None) -> CardRatios:
    """Get how often a deck with each card has won in self-play."""
    if ratios := catalog.pool(game, pool).ratios:
        return CardRatios(games=ratios.games, cards=ratios.of_cards())
    return CardRatios(games=0, cards={})


@router.get("/games/{game}/cards", response_class=Response)
async def export_cards(game: Label, catalog: Catalog, pool: Label | None = None) -> Response:
    """Download a pool's cards as CSV, for a designer to edit."""
    chosen = catalog.current(game, pool)
    if not chosen.card_columns:
        raise Refusal(Code.NOT_FOUND, f"{chosen.title} has no cards")
    return download(pool_text(chosen), f"{chosen.id}-cards", "csv")


@router.post("/games/{game}/check-deck")
async def check_deck(game: Label, body: DeckToCheck, caller: Anyone, decks: Decks) -> DeckProblems:
    """List the reasons why a deck cannot be played. A saved deck's name needs a token."""
    account = caller.account if caller else None
    return DeckProblems(problems=await decks.check(account, game, body.pool, body.deck))


@router.get("/rules/{hash}")
async def read_rules(hash: Label, catalog: Catalog) -> dict[str, Any]:
    return await catalog.document(hash)


@router.get("/rules/{hash}/guide")
async def read_guide(hash: Label, catalog: Catalog) -> dict[str, Any]:
    """Get the game in words under those rules: how to play, and the text of cards and endings."""
    return await guide_for(catalog, hash)
