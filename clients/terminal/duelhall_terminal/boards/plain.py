"""The board for any game: its view as JSON, and a list of the legal moves."""

import json

from rich.console import Group, RenderableType
from rich.text import Text

from duelhall_protocol.messages import Preview, State
from duelhall_terminal.boards.base import Board

_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1}


class PlainBoard(Board):
    keys = "Arrows choose a move, Enter makes it."
    _cursor = 0

    def press(self, key: str, state: State) -> None:
        self._cursor += _STEPS.get(key, 0)

    def selected_move(self, state: State, key: str = "enter") -> str | None:
        legal = state["legal"]
        return legal[self._cursor % len(legal)] if legal and key == "enter" else None

    def draw(self, state: State, preview: Preview | None) -> RenderableType:
        selected = self.selected_move(state)
        moves = (Text(move, "reverse" if move == selected else "") for move in state["legal"])
        return Group(self._draw_position(state), Text(), Text("  ").join(moves))

    def _draw_position(self, state: State) -> RenderableType:
        return Text(json.dumps(state["view"]))
