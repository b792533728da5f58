"""The `analyse` command, which serves a local page on which to study a game and its evaluator."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from duelhall_cli.common import warn_if_uncompiled
from duelhall_protocol import DuelhallError


def analyse(
    game: Annotated[str, typer.Argument(help="A game's id, such as checkers.")],
    file: Annotated[
        Path | None, typer.Argument(help="A replay file, or PDN for checkers, to begin with.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="On 127.0.0.1.", show_default="any free one")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Open a page to move either side, set both evaluators and see their estimates."""
    import webbrowser
    from threading import Thread

    from duelhall_games import GameError, load_game
    from duelhall_lab.analysis.game_files import open_new_game, open_saved_games
    from duelhall_lab.analysis.record import check_game
    from duelhall_lab.analysis.server import create_server
    from duelhall_lab.replays.display import printable
    from duelhall_lab.replays.files import read_games
    from duelhall_protocol.listening import listen

    faults: list[str] = []
    try:
        loaded, saved = load_game(game), read_games(file, faults.append) if file else []
        if saved and saved[0].game.id == game:  # Use the rules that it was played by.
            loaded = saved[0].game
        check_game(loaded)
        start = open_saved_games(loaded, saved, faults=faults) if file else open_new_game(loaded)
        server = create_server(loaded, start)
    except GameError as error:
        raise DuelhallError(str(error)) from None
    for fault in start.faults:
        print("duelhall:", printable(fault), file=sys.stderr)
    with listen("127.0.0.1", port, if_in_use="leave --port out for a free one") as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        warn_if_uncompiled()
        print(f"The analysis of {loaded.title} is at {url} (Ctrl-C stops it)", flush=True)
        if browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.run([listener])
