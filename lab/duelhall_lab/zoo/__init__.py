"""Every game as a PettingZoo environment, and a policy trained there as a bot.

`env` needs the extra `pettingzoo`. Of the lab, this package may import `replays`, `execution`,
`play` and `stats`.
"""

from typing import Any

from duelhall_games import Deck, Game, Options
from duelhall_lab.zoo.policy_bot import PolicyBot
from duelhall_lab.zoo.policy_turn import Observation
from duelhall_protocol.extras import require_extra

__all__ = ["Observation", "PolicyBot", "env"]


def env(
    game: str | Game,
    *,
    options: Options | None = None,
    decks: tuple[Deck | None, Deck | None] = (None, None),
    render_mode: str | None = None,
) -> Any:
    """Return a game as an `AECEnv`. `decks` is by seat; None is a new random deck each game."""
    require_extra("pettingzoo", "pettingzoo")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from duelhall_lab.zoo.environment import Environment

    return OrderEnforcingWrapper(Environment(game, options, decks, render_mode))
