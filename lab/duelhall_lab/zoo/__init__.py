"""Every game as a PettingZoo or Gymnasium environment, and a trained policy as a bot.

The environments need the extra `pettingzoo`, and `OnnxBot` needs `onnx`. Of the lab, this package
may import `replays`, `execution`, `play` and `stats`.
"""

from collections.abc import Sequence
from typing import Any

from duelhall_games import Deck, Game, Options
from duelhall_lab.play.bots import Source
from duelhall_lab.play.policy_turn import Observation
from duelhall_lab.zoo.episodes import Episodes
from duelhall_lab.zoo.onnx_bot import OnnxBot
from duelhall_lab.zoo.policy_bot import PolicyBot
from duelhall_lab.zoo.pools import Cards, game_with_cards
from duelhall_protocol.extras import require_extra

__all__ = ["Observation", "OnnxBot", "PolicyBot", "env", "gym_env", "parallel_env"]


def env(
    game: str | Game,
    *,
    options: Options | None = None,
    seats: int | None = None,
    decks: Sequence[Deck | None] | None = None,
    cards: Cards | None = None,
    opponent: Source | Sequence[Source] | None = None,
    seat: int | None = None,
    nodes: int = 1000,
    render_mode: str | None = None,
) -> Any:
    """Return a game as an `AECEnv`.

    Args:
        game: A game, or its id.
        options: The game's options.
        seats: The default is the number of decks, or else the fewest that the game takes.
        decks: A deck for each seat, where None is a new random deck each game.
        cards: A card pool, in place of the game's own.
        opponent: A bot for all seats but one, or a list with one for each. The only agent is then
            `player_0`, whatever its seat.
        seat: That agent's seat. By default it is drawn for each game.
        nodes: How many states an opponent may search for a move.
        render_mode: `ansi` or `human`.
    """
    require_extra("pettingzoo", "pettingzoo")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from duelhall_lab.zoo.environment import Environment

    episodes = Episodes(game_with_cards(game, cards), options, seats, decks, opponent, seat, nodes)
    return OrderEnforcingWrapper(Environment(episodes, render_mode))


def parallel_env(
    game: str | Game,
    *,
    options: Options | None = None,
    seats: int | None = None,
    decks: Sequence[Deck | None] | None = None,
    cards: Cards | None = None,
    opponent: Source | Sequence[Source] | None = None,
    seat: int | None = None,
    nodes: int = 1000,
    render_mode: str | None = None,
) -> Any:
    """Return a game as a `ParallelEnv`. The arguments are those of `env`."""
    require_extra("pettingzoo", "pettingzoo")
    from duelhall_lab.zoo.environment import ParallelEnvironment

    episodes = Episodes(game_with_cards(game, cards), options, seats, decks, opponent, seat, nodes)
    return ParallelEnvironment(episodes, render_mode)


def gym_env(
    game: str | Game, *, opponent: Source | Sequence[Source] = "random", **arguments: Any
) -> Any:
    """Return a game against an opponent as a Gymnasium `Env`. The arguments are those of `env`."""
    parallel = parallel_env(game, opponent=opponent, **arguments)
    from duelhall_lab.zoo.gym_environment import GymEnvironment

    return GymEnvironment(parallel)
