"""What a judge's process runs. It is a module apart, so that it loads no server."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from duelhall.supervisor import Parent
from duelhall_games import Json, Replay, Unsupported
from duelhall_games.registry import game_from_rules
from duelhall_protocol.messages import State

_NICENESS = 10


class Reply(Enum):
    """The first half of each message from the child. Any but `PROGRESS` ends a task."""

    PROGRESS = auto()
    ANSWER = auto()
    UNSUPPORTED = auto()
    FAILED = auto()


class Position(NamedTuple):
    """A task that asks for the best move. A `Replay` asks for a review."""

    rules: Json
    state: State


def run_as_child(parent: Parent) -> None:
    """Carry out one task after another, at a low priority."""
    _lower_priority()
    while True:
        task = parent.recv()
        try:
            answer = _answer(task, lambda done, total: parent.send((Reply.PROGRESS, done / total)))
        except Unsupported as error:
            parent.send((Reply.UNSUPPORTED, str(error)))
        except Exception:  # It runs the code of any installed game.
            parent.send((Reply.FAILED, traceback.format_exc()))
        else:
            parent.send((Reply.ANSWER, answer))


def _answer(task: Replay | Position, on_progress: Callable[[int, int], None]) -> Json | str:
    # Imported here, because the server's process imports this module too.
    from duelhall_lab.review import best_move, review

    game = game_from_rules(task.rules)
    if isinstance(task, Position):
        return best_move(task.state, game)
    return review(task, game, on_progress).as_json()


def _lower_priority() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
        # Linux may share the cores out by session first, and this process has one of its own.
        with contextlib.suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_NICENESS))
