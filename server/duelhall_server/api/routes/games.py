"""The games on offer and their rules."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from starlette.responses import Response

from duelhall_games.cards.pool_files import pool_text
from duelhall_games.registry import RetiredRules
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Deck
from duelhall_protocol.requests import Cards, DeckChoice, Label, Strict
from duelhall_server.api.dependencies import Anyone, TheHall
from duelhall_server.api.downloads import download
from duelhall_server.rules import rules_store
from duelhall_web import board_folder

router = APIRouter(tags=["games"])

_ENDINGS = {
    "resignation": "{loser} resigned.",
    "timeout": "{loser} ran out of time.",
    "aborted": "The server stopped the match. It is not rated.",
    "void": "An operator has voided this match, so it counts for nothing.",
}


class GameOnOffer(BaseModel):
    id: str
    title: str
    rules: str
    pool: str
    """The name of the default pool."""

    pools: dict[str, str]
    """The rules of each that can be played. Empty for a game without cards."""

    options: dict[str, list[str | bool | int]]
    """Each option's values, the default first."""

    has_decks: bool
    has_sandbox: bool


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


class Verdict(BaseModel):
    problems: list[str]


@router.get("/games")
async def list_games(application: TheHall) -> GamesOnOffer:
    return GamesOnOffer(
        games=[
            GameOnOffer(
                id=game.id,
                title=game.title,
                rules=game.rules_hash,
                pool=application.catalog.pool(game.id).name,
                pools={
                    name: pool.game.rules_hash
                    for name, pool in application.catalog.pools_of(game.id).items()
                    if game.card_columns
                },
                options={name: list(values) for name, values in game.option_choices().items()},
                has_decks=game.decks is not None,
                has_sandbox=game.has_sandbox,
            )
            for game in application.catalog.games.values()
        ]
    )


@router.get("/games/{game}/random-deck")
async def draw_random_deck(
    game: Label, application: TheHall, pool: Label | None = None
) -> RandomDeck:
    return RandomDeck(cards=application.decks.random(application.catalog.current(game, pool)))


@router.post("/games/{game}/complete-deck")
async def complete_deck(game: Label, body: DeckToComplete, application: TheHall) -> RandomDeck:
    """Keeps its cards where they are, and adds some that win beside them."""
    return RandomDeck(
        cards=application.decks.completed(application.catalog.pool(game, body.pool), body.cards)
    )


@router.get("/games/{game}/ratios")
async def read_ratios(game: Label, application: TheHall, pool: Label | None = None) -> CardRatios:
    """How often a deck with each card has won in self-play."""
    ratios = application.catalog.pool(game, pool).ratios
    return CardRatios(
        games=ratios.games if ratios else 0, cards=ratios.of_cards() if ratios else {}
    )


@router.get("/games/{game}/cards", response_class=Response)
async def export_cards(game: Label, application: TheHall, pool: Label | None = None) -> Response:
    """As CSV, for a designer to edit."""
    chosen = application.catalog.current(game, pool)
    if not chosen.card_columns:
        raise Refusal(Code.NOT_FOUND, f"{chosen.title} has no cards")
    return download(pool_text(chosen), f"{chosen.id}-cards", "csv")


@router.post("/games/{game}/check-deck")
async def check_deck(
    game: Label, body: DeckToCheck, application: TheHall, caller: Anyone
) -> Verdict:
    """Why a deck cannot be played, without saving it. A saved deck's name needs a token."""
    chosen = application.catalog.current(game, body.pool)
    cards = await application.decks.cards(caller.account if caller else None, chosen, body.deck)
    return Verdict(problems=application.decks.problems(game, cards, body.pool))


@router.get("/rules/{hash}")
async def read_rules(hash: Label, application: TheHall) -> dict[str, Any]:
    return await application.database.read(rules_store.document, hash)


@router.get("/rules/{hash}/guide")
async def read_guide(hash: Label, application: TheHall) -> dict[str, Any]:
    """The game in words under those rules: how to play, each card's text, and each ending's."""
    found = await application.catalog.for_reading(hash)
    game_id = found.rules["game"]
    game = found.successor if isinstance(found, RetiredRules) else found
    named = game or application.catalog.games.get(game_id)
    words = game.guide() if game else {}
    guide = {"summary": "", "how_to_play": [], "options": {}, "cards": {}, **words}
    return {
        **guide,
        "game": game_id,
        "title": named.title if named else game_id,
        "endings": {**_ENDINGS, **guide.get("endings", {})},
        "board": f"/boards/{game_id}/board.js" if game and board_folder(game) else None,
    }
