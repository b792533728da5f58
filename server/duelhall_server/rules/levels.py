"""Defines the bot levels of each game: which house bots play them, weakest first."""

from dataclasses import dataclass

from duelhall_games import Game

_HOUSE_PREFIX = "house-"

# It loses on purpose, so beating it should earn no rating.
_UNRATED_LEVEL = "Beginner"

# The benchmark `levels` plays each level of Duelhall's own games against the one below it.
_BY_GAME = {
    "arcomage": {
        "Beginner": ["novice"],
        "Easy": ["random"],
        "Medium": ["axes"],
        "Hard": ["greedy"],
        "Strongest": ["learned"],
    },
    "checkers": {
        "Beginner": ["novice"],
        "Easy": ["greedy"],
        "Medium": ["rulebase"],
        "Hard": ["mcts"],
        "Strongest": ["minimax"],
    },
    "goofspiel": {
        "Beginner": ["novice"],
        "Easy": ["random"],
        "Medium": ["greedy", "rulebase"],
        "Strongest": ["mcts", "equilibrium"],
    },
    # Nothing beats random throws, so the levels differ in how well they read a rival.
    "rock-paper-scissors": {
        "Beginner": ["novice"],
        "Medium": ["rulebase"],
        "Strongest": ["pattern"],
    },
    "tic-tac-toe": {
        "Beginner": ["novice"],
        "Easy": ["random"],
        "Medium": ["greedy"],
        "Strongest": ["minimax"],
    },
    "token-battle": {
        "Beginner": ["novice"],
        "Easy": ["random"],
        "Medium": ["greedy"],
        "Hard": ["rulebase"],
        "Strongest": ["learned", "minimax", "mcts"],
    },
}
_WITH_EVALUATOR = {
    "Beginner": ["novice"],
    "Easy": ["random"],
    "Medium": ["greedy"],
    "Hard": ["mcts"],
    "Strongest": ["minimax"],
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
    if not game.has_evaluator:
        return _WITHOUT_EVALUATOR
    return _BY_GAME.get(game.id, _WITH_EVALUATOR)
