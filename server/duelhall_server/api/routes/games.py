"""The games on offer and their rules."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from starlette.responses import Response

from duelhall_games.pools import pool_text
from duelhall_games.retired import RetiredRules
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Deck
from duelhall_protocol.requests import Cards, DeckChoice, Label, Strict
from duelhall_server.api.callers import Anyone, TheHall
from duelhall_server.api.downloads import download
from duelhall_server.storage import rules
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
async def list_games(hall: TheHall) -> GamesOnOffer:
    return GamesOnOffer(
        games=[
            GameOnOffer(
                id=game.id,
                title=game.title,
                rules=game.rules_hash,
                pool=hall.rulebooks.pool(game.id).name,
                pools={
                    name: pool.game.rules_hash
                    for name, pool in hall.rulebooks.pools_of(game.id).items()
                    if game.card_columns
                },
                options={name: list(values) for name, values in game.option_choices().items()},
                has_decks=game.decks is not None,
                has_sandbox=game.has_sandbox,
            )
            for game in hall.rulebooks.games.values()
        ]
    )


@router.get("/games/{game}/random-deck")
async def draw_random_deck(game: Label, hall: TheHall, pool: Label | None = None) -> RandomDeck:
    return RandomDeck(cards=hall.decks.random(hall.rulebooks.current(game, pool)))


@router.post("/games/{game}/complete-deck")
async def complete_deck(game: Label, body: DeckToComplete, hall: TheHall) -> RandomDeck:
    """Keeps its cards where they are, and adds some that win beside them."""
    return RandomDeck(cards=hall.decks.completed(hall.rulebooks.pool(game, body.pool), body.cards))


@router.get("/games/{game}/ratios")
async def read_ratios(game: Label, hall: TheHall, pool: Label | None = None) -> CardRatios:
    """How often a deck with each card has won in self-play."""
    ratios = hall.rulebooks.pool(game, pool).ratios
    return CardRatios(
        games=ratios.games if ratios else 0, cards=ratios.of_cards() if ratios else {}
    )


@router.get("/games/{game}/cards", response_class=Response)
async def export_cards(game: Label, hall: TheHall, pool: Label | None = None) -> Response:
    """As CSV, for a designer to edit."""
    chosen = hall.rulebooks.current(game, pool)
    if not chosen.card_columns:
        raise Refusal(Code.NOT_FOUND, f"{chosen.title} has no cards")
    return download(pool_text(chosen), f"{chosen.id}-cards", "csv")


@router.post("/games/{game}/check-deck")
async def check_deck(game: Label, body: DeckToCheck, hall: TheHall, caller: Anyone) -> Verdict:
    """Why a deck cannot be played, without saving it. A saved deck's name needs a token."""
    chosen = hall.rulebooks.current(game, body.pool)
    cards = await hall.decks.cards(caller.account if caller else None, chosen, body.deck)
    return Verdict(problems=hall.decks.problems(game, cards, body.pool))


@router.get("/rules/{hash}")
async def read_rules(hash: Label, hall: TheHall) -> dict[str, Any]:
    return await hall.database.read(rules.document, hash)


@router.get("/rules/{hash}/guide")
async def read_guide(hash: Label, hall: TheHall) -> dict[str, Any]:
    """The game in words under those rules: how to play, each card's text, and each ending's."""
    found = await hall.rulebooks.for_reading(hash)
    game_id = found.rules["game"]
    game = found.successor if isinstance(found, RetiredRules) else found
    named = game or hall.rulebooks.games.get(game_id)
    words = game.guide() if game else {}
    guide = {"summary": "", "how_to_play": [], "options": {}, "cards": {}, **words}
    return {
        **guide,
        "game": game_id,
        "title": named.title if named else game_id,
        "endings": {**_ENDINGS, **guide.get("endings", {})},
        "board": f"/boards/{game_id}/board.js" if game and board_folder(game) else None,
    }
