"""Gives a bot the game, and a state to search on, for the turn that it is asked about."""

from duelhall import Turn
from duelhall_bots.search.steps import Seating
from duelhall_games import Chance, FastChance, Game, State, game_from_rules

_games: dict[str, Game] = {}


def game_of(turn: Turn) -> Game:
    """Return the game under this match's own rules document."""
    if turn.rules not in _games:
        _games[turn.rules] = game_from_rules(turn.rules_document)
    return _games[turn.rules]


def seating_of(turn: Turn) -> Seating:
    return Seating(len(turn.players), frozenset(each["seat"] for each in turn.out))


def chance_of(turn: Turn) -> Chance:
    """Return a new source of randomness, seeded from the turn's generator."""
    return FastChance(turn.rng.getrandbits(64))


def imagine(turn: Turn) -> State:
    """Return a full state to search on, consistent with everything that the bot has seen.

    Hidden information is drawn at random, anew on each call. The state is the bot's own, and
    changing it has no effect on the match.
    """
    return game_of(turn).sample(turn.view, turn.seen, turn.options, chance_of(turn))
