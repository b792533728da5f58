"""Gives an environment's game another card pool."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

from duelhall_games import BadRules, Game, Json, load_game

Cards: TypeAlias = str | PathLike[str] | list[Json]
"""One of the game's pools by name, the path of a pool file, or a rules document's cards."""


def game_with_cards(game: str | Game, cards: Cards | None) -> Game:
    """Return a game with these cards, or with its own. Raises `BadRules`."""
    game = load_game(game) if isinstance(game, str) else game
    if cards is None:
        return game
    if isinstance(cards, list):
        return game.with_cards(cards)
    # A bot imports this package too, and should not wait for the reader of spreadsheets.
    from duelhall_games.cards.named_pools import named_pool, pool_names
    from duelhall_games.cards.pool_files import MAX_POOL_BYTES, read_pool

    if isinstance(cards, str) and cards in pool_names(game):
        return named_pool(load_game(game.id), cards).game
    try:
        with Path(cards).open("rb") as file:
            return read_pool(game, file.read(MAX_POOL_BYTES + 1))
    except OSError as error:
        names = ", ".join(pool_names(game))
        message = f"cannot read {cards}: {error.strerror}; the game's own pools are: {names}"
        raise BadRules(message) from None
    except BadRules as error:
        raise BadRules(f"{cards}: {error}") from None
