"""The command `rules`, which applies a game's rules to JSON lines on standard input."""

import json
import sys
from collections.abc import Iterator
from typing import Annotated, BinaryIO

import typer


def rules(game: Annotated[str, typer.Argument(help="A game's id, such as arcomage.")]) -> None:
    """Apply a game's rules to positions, one JSON line in and one out.

    In: {"position", "move"?, "options"?, "seed"?}.
    Out: {"position", "legal", "result"} after that move, or {"error"}.
    """
    from duelhall_games import load_game
    from duelhall_games.rules_query import MAX_LINE_BYTES, answer

    loaded = load_game(game)
    for line in _lines(sys.stdin.buffer, MAX_LINE_BYTES):
        if line.strip():
            print(json.dumps(answer(loaded, line), separators=(",", ":")), flush=True)


def _lines(stream: BinaryIO, limit: int) -> Iterator[bytes]:
    """Yield each line, cut just past the limit so that a long one is refused, never held whole."""
    while line := stream.readline(limit + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(limit)
