"""Defines the bot levels of each game: which house bots play them, weakest first."""

from dataclasses import dataclass

from duelhall_games import Game

_HOUSE_PREFIX = "house-"

# It loses on purpose, so beating it should earn no rating.
_UNRATED_LEVEL = "Beginner"

_FEATURED = {
    "Beginner": ["novice"],
    "Easy": ["axes", "random"],
    "Medium": ["greedy", "rulebase"],
    "Hard": ["mcts"],
    "Strongest": ["minimax"],
}
_FEATURED_BY_GAME = {
    "arcomage": {"Hard": ["scorer"], "Strongest": ["mcts"]},
    "goofspiel": {"Strongest": ["equilibrium"]},
    "rock-paper-scissors": {
        "Medium": ["rulebase"],
        "Hard": ["equilibrium"],
        "Strongest": ["pattern"],
    },
}
_WITHOUT_EVALUATOR = {"Easy": ["random"], "Hard": ["mcts", "equilibrium"]}
_WITHOUT_SEARCH = {"Easy": ["random"]}


@dataclass(frozen=True)
class Level:
    level: int
    """1 for the weakest."""

    name: str
    bot: str
    """The account to challenge."""

    bots: list[str]
    """`bot`, and then any others of about its strength, for a match of more than two seats."""

    can_be_rated: bool


def levels_of(game: Game) -> list[Level]:
    """Return a game's levels, weakest first."""
    levels = []
    for number, (name, bots) in enumerate(_bots_by_level(game).items(), 1):
        accounts = [_HOUSE_PREFIX + bot for bot in bots]
        levels.append(Level(number, name, accounts[0], accounts, name != _UNRATED_LEVEL))
    return levels


def can_review(game: Game) -> bool:
    """Return whether the game can be searched, which reviews and hints need."""
    return game.can_sample


def _bots_by_level(game: Game) -> dict[str, list[str]]:
    if not game.can_sample:
        return _WITHOUT_SEARCH
    if not game.is_featured:
        return _WITHOUT_EVALUATOR
    return _FEATURED | _FEATURED_BY_GAME.get(game.id, {})
