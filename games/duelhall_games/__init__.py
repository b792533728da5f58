"""The contract that every game implements, and the games that come with Duelhall.

A `Game` is a set of rules, and a `State` is one game in progress. Start with `contract` and
`state`. `registry` finds the installed games, `play` applies moves for the server and the lab, and
`replay` records a game. Each shipped game has a subpackage. `cards` holds what card games share,
and `spreadsheets` reads and writes tables.

This package may import only `duelhall_protocol`, and uses no network or database.
"""

from duelhall_games.cards.ratios import Ratios
from duelhall_games.chance import Chance, FastChance
from duelhall_games.contract import Deck, DeckRules, Game, Options
from duelhall_games.encoding import Encoding
from duelhall_games.errors import (
    BadOptions,
    BadParameters,
    BadPosition,
    BadReplay,
    BadRules,
    GameError,
    IllegalDeck,
    IllegalMove,
    UnknownGame,
    Unsupported,
)
from duelhall_games.facts import Candidate, Fact, Outlook, Span, Words, YesOrNo, for_each_side
from duelhall_games.features import Features, SparseVector
from duelhall_games.keyed_chance import KeyedChance
from duelhall_games.parameters import Parameter
from duelhall_games.registry import all_game_ids, game_from_rules, game_ids, load_game
from duelhall_games.replay import Replay
from duelhall_games.replay_files import dump_replay, load_replay
from duelhall_games.simultaneous import SimultaneousState
from duelhall_games.state import COMPILED, Evaluator, State
from duelhall_games.values import Json, Result, Seats
from duelhall_protocol.scoring import ranks_by_score, sole_winner

__all__ = [
    "COMPILED",
    "BadOptions",
    "BadParameters",
    "BadPosition",
    "BadReplay",
    "BadRules",
    "Candidate",
    "Chance",
    "Deck",
    "DeckRules",
    "Encoding",
    "Evaluator",
    "Fact",
    "FastChance",
    "Features",
    "Game",
    "GameError",
    "IllegalDeck",
    "IllegalMove",
    "Json",
    "KeyedChance",
    "Options",
    "Outlook",
    "Parameter",
    "Ratios",
    "Replay",
    "Result",
    "Seats",
    "SimultaneousState",
    "Span",
    "SparseVector",
    "State",
    "UnknownGame",
    "Unsupported",
    "Words",
    "YesOrNo",
    "all_game_ids",
    "dump_replay",
    "for_each_side",
    "game_from_rules",
    "game_ids",
    "load_game",
    "load_replay",
    "ranks_by_score",
    "sole_winner",
]
