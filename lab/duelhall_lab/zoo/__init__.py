"""Every game as a PettingZoo environment, and a policy trained there as a bot.

`env` and `parallel_env` need the extra `pettingzoo`. Of the lab, this package may import `replays`,
`execution`, `play` and `stats`.
"""

from collections.abc import Sequence
from typing import Any

from duelhall_games import Deck, Game, Options
from duelhall_lab.zoo.episodes import Episodes
from duelhall_lab.zoo.policy_bot import PolicyBot
from duelhall_lab.zoo.policy_turn import Observation
from duelhall_protocol.extras import require_extra

__all__ = ["Observation", "PolicyBot", "env", "parallel_env"]


def env(
    game: str | Game,
    *,
    options: Options | None = None,
    seats: int | None = None,
    decks: Sequence[Deck | None] | None = None,
    render_mode: str | None = None,
) -> Any:
    """Return a game as an `AECEnv`.

    `decks` is by seat, where None is a new random deck each game. The default for `seats` is the
    number of decks, or else the fewest that the game takes.
    """
    require_extra("pettingzoo", "pettingzoo")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from duelhall_lab.zoo.environment import Environment

    return OrderEnforcingWrapper(Environment(Episodes(game, options, seats, decks), render_mode))


def parallel_env(
    game: str | Game,
    *,
    options: Options | None = None,
    seats: int | None = None,
    decks: Sequence[Deck | None] | None = None,
    render_mode: str | None = None,
) -> Any:
    """Return a game as a `ParallelEnv`. The arguments are those of `env`."""
    require_extra("pettingzoo", "pettingzoo")
    from duelhall_lab.zoo.environment import ParallelEnvironment

    return ParallelEnvironment(Episodes(game, options, seats, decks), render_mode)
