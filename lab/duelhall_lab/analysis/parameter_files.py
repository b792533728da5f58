"""Reads and writes a side's parameters as the file that makes `minimax` play by them."""

import reprlib
from collections.abc import Mapping

from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import BadParameters, Game


def read(game: Game, content: bytes, name: str) -> dict[str, float]:
    """Return every parameter, with defaults for those that the file leaves out."""
    file = ParameterFile.read(content, name)
    if (file.bot, file.game) != ("minimax", game.id):
        raise BadParameters(
            f"{name} is for the bot {reprlib.repr(file.bot)} in {reprlib.repr(file.game)}, "
            f"and this page takes minimax in {game.id}"
        )
    try:
        return game.evaluator().tuned(file.parameters).parameters
    except BadParameters as error:
        raise BadParameters(f"{name}: {error}") from None


def write(game: Game, parameters: Mapping[str, object]) -> str:
    evaluator = game.evaluator().tuned(parameters)
    file = ParameterFile(bot="minimax", game=game.id, parameters=evaluator.parameters)
    return file.text(evaluator.PARAMETERS)
