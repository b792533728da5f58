"""Derives every seed of a run from the user's seed and a purpose, such as a game's number.

They are hashed, so that neighbouring games have nothing in common, and so that a bot's own random
numbers say nothing about the deal. Saved runs depend on these exact values.
"""

import hashlib

from duelhall_games import Deck, FastChance, Game


def derive_secret(*purpose: object) -> bytes:
    return hashlib.sha256(repr(purpose).encode()).digest()


def derive_seed(*purpose: object) -> int:
    return int.from_bytes(derive_secret(*purpose)[:6])


def random_decks(game: Game, seed: int, seats: int = 2) -> list[Deck | None]:
    """Return a random deck for each seat, or None for each if the game takes no decks."""
    chance = FastChance(seed)
    return [game.decks.random(chance) if game.decks else None for _ in range(seats)]
