"""The bot `learned`."""

from collections.abc import Collection, Mapping
from importlib.resources import files
from pathlib import Path

from cachetools import LRUCache

from duelhall import Bot, BotError, Choice, Turn
from duelhall_bots.learned.inputs import features_of, inputs_of
from duelhall_bots.learned.network import Network
from duelhall_bots.sampling_bot import SAMPLE
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.mcts import Mcts
from duelhall_bots.search.minimax import Minimax
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.turn_state import game_of
from duelhall_games import Evaluator, Game, GameError, Options, Parameter, load_game

SUFFIX = ".network"

# A server may offer several pools of a game, and each evaluator takes a megabyte or two.
_MAX_EVALUATORS = 8


def shipped_network(game_id: str) -> Network | None:
    """Return the network that comes with Duelhall for a game, if there is one."""
    for file in files(__package__).iterdir():
        if file.name == game_id + SUFFIX:
            return Network.read(file.read_bytes(), file.name)
    return None


class Learned(Minimax, Mcts):
    """A search that judges states with a value network: by default, the shipped ones.

    A network is for two seats. With more, this is the same search with the game's own evaluator.
    """

    def __init__(self, *networks: Network) -> None:
        self._networks = {network.game: network for network in networks or _shipped_networks()}
        self.games = tuple(self._networks)
        self._evaluators: LRUCache[object, Evaluator] = LRUCache(_MAX_EVALUATORS)
        for game in map(load_game, self._networks):  # Now, and not on a first move's clock.
            self._network_evaluator(game, game.options())

    def needs(self) -> Collection[str]:
        return (SAMPLE,)

    def declared(self, game: Game) -> Mapping[str, Parameter]:
        return {}

    def _choose_alone(self, turn: Turn, samples: SampledStates, budget: Budget) -> Choice:
        can_evaluate = len(turn.players) == 2 or game_of(turn).has_evaluator
        is_minimax = can_evaluate and self._networks[turn.game].search == "minimax"
        return (Minimax if is_minimax else Mcts)._choose_alone(self, turn, samples, budget)

    def _evaluator(self, turn: Turn) -> Evaluator | None:
        if len(turn.players) != 2:
            return super()._evaluator(turn)
        return self._network_evaluator(game_of(turn), turn.options)

    def _network_evaluator(self, game: Game, options: Options) -> Evaluator:
        # Unlike an encoding, a game's own features are the same under all options.
        key = (game.rules_hash, *([] if game.features() else sorted(options.items())))
        if key not in self._evaluators:
            features = features_of(game, options)
            network = self._networks[game.id]
            self._evaluators[key] = network.evaluator(game, features, inputs_of(features))
        return self._evaluators[key]


def from_file(path: Path, content: bytes) -> Bot:
    """Return the bot that plays with the network in a file. Raises `BotError`."""
    try:
        return Learned(Network.read(content, str(path)))
    except GameError as problem:
        raise BotError(f"{path}: {problem}") from None


def _shipped_networks() -> list[Network]:
    found = (file for file in files(__package__).iterdir() if file.name.endswith(SUFFIX))
    return [Network.read(file.read_bytes(), file.name) for file in sorted(found, key=str)]
