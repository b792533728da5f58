"""The numbers of training that depend on the kind of inputs that a game gives its network."""

from typing import NamedTuple

from duelhall_games import Game


class Settings(NamedTuple):
    games: int
    """The default for a round."""

    exploration: float
    """The share of steps that are made at random, so that the network also meets poor positions."""

    weight_spread: float
    """The standard deviation of a new network's first weights."""

    first_rate: float
    batch_size: int


_FOR_FEATURES = Settings(2000, 0.04, 0.05, 0.003, 1024)

# An encoding is slow to read and says little outright. The network must see more kinds of position,
# and take more and longer steps for each game.
_FOR_ENCODING = Settings(300, 0.35, 0.3, 0.01, 32)


def settings_for(game: Game) -> Settings:
    return _FOR_FEATURES if game.features() else _FOR_ENCODING
