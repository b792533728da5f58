"""The command `rules`, which applies a game's rules to JSON lines on standard input."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, BinaryIO

import typer


def rules(
    game: Annotated[
        str | None,
        typer.Argument(help="A game's id, such as arcomage. A rules document names its own."),
    ] = None,
    document: Annotated[
        Path | None,
        typer.Option(
            "--rules",
            envvar="DUELHALL_RULES",
            metavar="FILE",
            help="A match's rules document, to use in place of the rules that the game ships.",
        ),
    ] = None,
) -> None:
    """Apply a game's rules to positions and views, one JSON line in and one out.

    In: {"position" or "view", "seen"?, "move" or "moves"?, "options"?, "seed"?, "evaluate"?}.
    Out: {"position", "movers", "legal", "result"} after that move, or {"error"}.
    "moves" has a move for each of the "movers", where seats move at once.
    What a view hides is drawn at random. "evaluate" adds "to_move" and each move's "values".
    """
    from duelhall_games import BadRules, load_game
    from duelhall_games.rules_query import MAX_LINE_BYTES, answer, game_from_file

    if document:
        loaded = game_from_file(document)
        if game not in (None, loaded.id):
            raise BadRules(f"{document} holds the rules of {loaded.id}, not of {game}")
    elif game:
        loaded = load_game(game)
    else:
        raise typer.BadParameter("name a game, or give a rules document with --rules")
    for line in _lines(sys.stdin.buffer, MAX_LINE_BYTES):
        if line.strip():
            print(json.dumps(answer(loaded, line), separators=(",", ":")), flush=True)


def _lines(stream: BinaryIO, limit: int) -> Iterator[bytes]:
    """Yield each line, cut just past the limit so that a long one is refused, never held whole."""
    while line := stream.readline(limit + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(limit)
