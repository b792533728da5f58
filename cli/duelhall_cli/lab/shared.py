"""The options and helpers that the lab's commands share."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from duelhall_cli.common import warn_if_uncompiled
from duelhall_protocol import DuelhallError
from duelhall_protocol.code_pages import CodePage

if TYPE_CHECKING:
    from duelhall_games import Game

GameId = Annotated[str, Argument(metavar="GAME", help="Such as token-battle.")]
Cards = Annotated[
    Path | None,
    Option(metavar="FILE|NAME", help="A pool file, or a pool of the game's, such as balanced."),
]
Out = Annotated[
    Path, Option(metavar="DIR", help="Gets the results. The same command goes on in it.")
]
Seed = Annotated[int, Option(help="Decides all that is left to chance.")]
Nodes = Annotated[int, Option(min=1, max=10**9, help="States that a bot may search on a move.")]
Jobs = Annotated[int | None, Option(min=1, max=60, help="Processes.", show_default="one a core")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster, in place of --jobs.")
]
Bots = Annotated[
    list[str] | None,
    Option("--bot", metavar="BOT", help="A built-in's name, a file, a folder or a zip."),
]

DEFAULT_NODES = 1000
EXIT_INTERRUPTED = 130


def notify(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def check_not_overwritten(source: str | Path | None, out: Path, outputs: Iterable[str]) -> None:
    """Refuse a run whose `source` is one of the files that it writes into `out`."""
    # A run that overwrote what it started from could not be resumed after Ctrl-C.
    if source and Path(source).resolve() in [out.resolve() / name for name in outputs]:
        raise BadParameter(f"this would overwrite {source}; give another --out")


def game_with(game_id: str, cards: Path | None, code_page: CodePage | None = None) -> "Game":
    """Load a game, with the pool that `cards` gives: a file, or else one of the game's by name."""
    from duelhall_games import BadRules, load_game
    from duelhall_games.cards.named_pools import named_pool, pool_names
    from duelhall_games.cards.pool_files import MAX_POOL_BYTES, read_pool_file

    game = load_game(game_id)
    if cards and (os.path.isdir(cards) or not os.path.exists(cards)):  # noqa: PTH110, PTH112
        if str(cards) not in (names := pool_names(game)):
            raise DuelhallError(
                f"{cards} is neither a file nor a pool of {game.id}, which has: {', '.join(names)}"
            )
        game = named_pool(game, str(cards)).game
    elif cards:
        try:
            with cards.open("rb") as file:
                game, read_as = read_pool_file(game, file.read(MAX_POOL_BYTES + 1), code_page)
        except (BadRules, OSError) as error:
            raise DuelhallError(f"{cards}: {error}") from None
        if read_as:
            remedy = "" if code_page else " If a name has wrong letters, save it as .xlsx."
            notify(f"{cards} was read as {read_as}.{remedy}")
    warn_if_uncompiled()
    return game
