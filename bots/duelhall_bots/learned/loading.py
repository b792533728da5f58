"""Makes the evaluator for a network's file, and remembers the slow parts of that."""

from functools import cache, lru_cache
from importlib.resources import files

from cachetools import LRUCache, cached

from duelhall_bots.learned.evaluator import Layer, NetworkEvaluator
from duelhall_bots.learned.inputs import Inputs, features_of, inputs_of
from duelhall_bots.learned.network import SUFFIX, Network
from duelhall_games import Game, Options

# A server may offer several pools of a game, and each takes a megabyte or two.
_CACHE_SIZE = 8


@cache
def shipped_files() -> dict[str, bytes]:
    """Return the content of each network's file that comes with Duelhall, by its game."""
    found = (file for file in files(__package__).iterdir() if file.name.endswith(SUFFIX))
    return {file.name.removesuffix(SUFFIX): file.read_bytes() for file in sorted(found, key=str)}


@lru_cache(maxsize=2)
def parsed(file: bytes) -> Network:
    return Network.read(file, "the network")


def network_evaluator(file: bytes, game: Game, options: Options) -> NetworkEvaluator:
    """Return a new evaluator for two seats of a game, under any pool. Raises `GameError`."""
    base, first, second, output = _parts(file, game, options)
    evaluator = None if base is None else game.evaluator().tuned(base)
    return NetworkEvaluator(features_of(game, options), evaluator, first, second, output)


def _variant(game: Game, options: Options) -> tuple[object, ...]:
    """Return what decides a game's inputs. Unlike its own features, an encoding needs options."""
    return game.rules_hash, *([] if game.features() else sorted(options.items()))


@cached(LRUCache(2), key=_variant)
def game_inputs(game: Game, options: Options) -> Inputs:
    return inputs_of(features_of(game, options))


@cached(LRUCache(_CACHE_SIZE), key=lambda file, game, options: (file, _variant(game, options)))
def _parts(
    file: bytes, game: Game, options: Options
) -> tuple[dict[str, float] | None, Layer, Layer, bytes]:
    network = parsed(file)
    return network.base, *network.layers(game_inputs(game, options))
