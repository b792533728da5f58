"""What the lab's commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from duelhall_cli.common import warn_if_uncompiled
from duelhall_protocol import DuelhallError
from duelhall_protocol.code_pages import CodePage

if TYPE_CHECKING:
    from duelhall_games import Game
    from duelhall_lab.work.ground import Player

GameId = Annotated[str, Argument(metavar="GAME", help="Such as token-battle.")]
Cards = Annotated[
    Path | None,
    Option(metavar="FILE", exists=True, dir_okay=False, help="A pool, as `lab cards` prints it."),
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
    list[str] | None, Option("--bot", metavar="BOT", help="A built-in's name or a file.")
]

NODES = 1000
STOPPED = 130


def tell(news: str) -> None:
    print(news, file=sys.stderr, flush=True)


def game_with(game_id: str, cards: Path | None, code_page: CodePage | None = None) -> "Game":
    from duelhall_games import BadRules, load_game
    from duelhall_games.pools import MOST_BYTES, read_pool_file

    game = load_game(game_id)
    if cards:
        try:
            with cards.open("rb") as file:
                game, read_as = read_pool_file(game, file.read(MOST_BYTES + 1), code_page)
        except (BadRules, OSError) as problem:
            raise DuelhallError(f"{cards}: {problem}") from None
        if read_as:
            remedy = "" if code_page else " If a name has wrong letters, save it as .xlsx."
            tell(f"{cards} was read as {read_as}.{remedy}")
    warn_if_uncompiled()
    return game


def player(bot: str) -> "Player":
    """Reads a file now, so that its author may edit it meanwhile."""
    from duelhall.loading import BotFile, pinned

    found = pinned(bot)
    return found if isinstance(found, BotFile) else bot
