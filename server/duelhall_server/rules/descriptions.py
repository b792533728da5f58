"""Describes the games to clients: what is on offer, and each game's guide in words."""

from dataclasses import dataclass

from duelhall_games import Game, Json
from duelhall_games.registry import RetiredRules
from duelhall_server.rules.catalog import RulesCatalog
from duelhall_server.rules.levels import Level, can_review, levels_of
from duelhall_web import board_folder

_COMMON_ENDINGS = {
    "resignation": "{loser} resigned.",
    "timeout": "{loser} ran out of time.",
    "aborted": "The match was called off. It is not rated.",
    "agreement": "The players agreed to a draw.",
    "void": "An operator has voided this match, so it counts for nothing.",
}


@dataclass(frozen=True)
class SeatRange:
    least: int
    most: int


@dataclass(frozen=True)
class GameOnOffer:
    id: str
    title: str
    seats: SeatRange
    seat_counts: list[int]
    """Each number of players that it takes. A game may leave out some within `seats`."""

    rules: str
    pool: str
    """The name of the default pool."""

    pools: dict[str, str]
    """The hash of each pool's rules, by name. Empty for a game without cards."""

    built_in_pools: list[str]
    """The names of those pools that come with the game, and cannot be removed."""

    options: dict[str, list[str | bool | int]]
    """Each option's values, the default first."""

    has_decks: bool
    has_sandbox: bool
    can_preview: bool
    """Whether the server answers `preview` requests in its matches."""

    can_review: bool
    """Whether its finished matches can be reviewed."""

    levels: list[Level]
    """The house bots to play against, weakest first."""

    is_featured: bool
    """Whether it gets ladders and house bots without an operator asking."""


def describe_game(catalog: RulesCatalog, game: Game) -> GameOnOffer:
    pools = catalog.pools_of(game.id) if game.card_columns else {}
    return GameOnOffer(
        id=game.id,
        title=game.title,
        seats=SeatRange(*game.seats),
        seat_counts=game.seat_counts(),
        rules=game.rules_hash,
        pool=catalog.pool(game.id).name,
        pools={name: pool.game.rules_hash for name, pool in pools.items()},
        built_in_pools=catalog.built_in_names(game.id) if pools else [],
        options={name: list(values) for name, values in game.option_choices().items()},
        has_decks=game.decks is not None,
        has_sandbox=game.has_sandbox,
        can_preview=game.can_sample,
        can_review=can_review(game),
        levels=levels_of(game),
        is_featured=game.is_featured,
    )


async def guide_for(catalog: RulesCatalog, rules_hash: str) -> Json:
    """Return the guide to a game under those rules. It is nearly empty if the game is gone."""
    found = await catalog.for_reading(rules_hash)
    game_id = found.rules["game"]
    game = found.successor if isinstance(found, RetiredRules) else found
    installed = game or catalog.games.get(game_id)
    own = game.guide() if game else {}
    guide = {"summary": "", "how_to_play": [], "options": {}, "cards": {}, **own}
    folder = board_folder(game) if game else None
    has_cover = folder is not None and (folder / "cover.js").is_file()
    return {
        **guide,
        "game": game_id,
        "title": installed.title if installed else game_id,
        "endings": {**_COMMON_ENDINGS, **guide.get("endings", {})},
        "board": f"/boards/{game_id}/board.js" if folder else None,
        "cover": f"/boards/{game_id}/cover.js" if has_cover else None,
    }
