"""The bot `learned`."""

from collections.abc import Collection, Mapping
from pathlib import Path

from duelhall import Bot, BotError, Choice, Turn
from duelhall_bots.learned.loading import network_evaluator, parsed, shipped_files
from duelhall_bots.learned.network import Network
from duelhall_bots.sampling_bot import EVALUATOR, SAMPLE
from duelhall_bots.search.beam import BeamSearch
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.deepening import DeepeningSearch
from duelhall_bots.search.mcts import Mcts
from duelhall_bots.search.minimax import Minimax
from duelhall_bots.search.racing import RacingSearch
from duelhall_bots.search.sampled_search import NARROW, THOROUGH, Breadth
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.search_bot import shuffled_moves, tree_search_choice
from duelhall_bots.turn_state import chance_of, game_of
from duelhall_games import Evaluator, Game, GameError, Parameter, Unsupported, load_game


class Learned(Minimax):
    """A search that judges states with a value network.

    A network is for two seats. With more this is `minimax`, or `mcts` if there is no evaluator.
    """

    def __init__(self, files: Mapping[str, bytes] | None = None) -> None:
        """`files` has a network for each game to play. The default is the shipped ones."""
        self._files = dict(files or shipped_files())
        self._searches = {game: parsed(file).search for game, file in self._files.items()}
        self.games = tuple(self._files)
        for game in map(load_game, self.games):  # Now, and not on a first move's clock.
            if not game.can_sample:
                raise Unsupported(f"{game.id} cannot be searched, as it has no {SAMPLE}")
            if self._searches[game.id] == "beam" and not game.has_evaluator:
                raise Unsupported(f"a beam search needs an {EVALUATOR}, and {game.id} has none")
            network_evaluator(self._files[game.id], game, game.options())

    def needs(self) -> Collection[str]:
        return (SAMPLE,)

    def declared(self, game: Game) -> Mapping[str, Parameter]:
        return {}

    def choose(self, turn: Turn) -> Choice:
        if len(turn.players) == 2:
            return super().choose(turn)
        return (Minimax() if game_of(turn).has_evaluator else Mcts()).choose(turn)

    def _choose_alone(self, turn: Turn, samples: SampledStates, budget: Budget) -> Choice:
        if self._searches[turn.game] != "playouts":
            return super()._choose_alone(turn, samples, budget)
        search = RacingSearch(self._evaluator(turn), chance_of(turn), budget)
        return tree_search_choice(search.search(samples, shuffled_moves(turn, samples)), samples)

    def _breadth(self, turn: Turn) -> Breadth:
        return NARROW if self._searches[turn.game] == "beam" else THOROUGH

    def _depth_first_search(self, turn: Turn) -> DeepeningSearch:
        if self._searches[turn.game] != "beam":
            return super()._depth_first_search(turn)
        return BeamSearch(self._evaluator(turn), game_of(turn).evaluator(), chance_of(turn))

    def _evaluator(self, turn: Turn) -> Evaluator:
        return network_evaluator(self._files[turn.game], game_of(turn), turn.options)


def from_file(path: Path, content: bytes) -> Bot:
    """Return the bot that plays with the network in a file. Raises `BotError`."""
    try:
        return Learned({Network.read(content, str(path)).game: content})
    except GameError as problem:
        raise BotError(f"{path}: {problem}") from None
