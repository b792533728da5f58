"""Token Battle's board. The viewer's tokens are in round brackets, each rival's in others."""

from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from duelhall_protocol.messages import LastMove, Preview, State
from duelhall_terminal.boards.base import Board, side_number, side_style

_FILES = "abcdef"
_RANKS = "654321"
_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"))
_MARKS = {
    "traitor": "?",
    "beacon": "*",
    "burning": "^",
    "turret": "+",
    "repeller": "~",
    "shell": "#",
}


def _apply_events(board: dict[str, Any], events: list[dict[str, Any]]) -> dict[str, Any]:
    board = dict(board)
    for event in events:
        if "token" in event:
            board[event["cell"]] = event["token"]
        elif event["type"] == "shift":
            board[event["to"]] = board.pop(event["from"])
    return board


class TokenBattleBoard(Board):
    keys = "1-4 choose a card, arrows a cell, Enter plays."
    _stack, _column, _row = 1, 2, 2

    def press(self, key: str, state: State) -> None:
        across, down = _STEPS.get(key, (0, 0))
        self._column = (self._column + across) % len(_FILES)
        self._row = (self._row + down) % len(_RANKS)
        if key.isdecimal() and 1 <= int(key) <= self.guide["deck"]["stacks"]:
            self._stack = int(key)

    def selected_move(self, state: State, key: str = "enter") -> str | None:
        return f"{self._stack}:{self._cell}" if key == "enter" else None

    def select(self, move: str, state: State) -> None:
        stack, _, cell = move.partition(":")
        self._stack = int(stack)
        self._column, self._row = _FILES.index(cell[0]), _RANKS.index(cell[1])

    def name_move(self, state: State, seat: int, move: str) -> str:
        number, _, cell = move.partition(":")
        if not (stacks := state["view"]["stacks"][seat]):
            return f"stack {number} on {cell}"
        return f"{self.guide['cards'][stacks[int(number) - 1][0]]['name']} on {cell}"

    def draw(self, state: State, preview: Preview | None) -> RenderableType:
        top = Table.grid(padding=(0, 2))
        top.add_row(self._grid(state, preview), self._scores(state))
        return Group(top, self._cards(state))

    def describe(self, last: LastMove) -> str:
        placed = next(event for event in last["events"] if event["type"] == "place")
        again = "; moves again" * any(event["type"] == "again" for event in last["events"])
        return f"plays {self.guide['cards'][placed['card']]['name']} on {placed['cell']}{again}"

    def describe_preview(self, state: State, preview: Preview) -> Text:
        now, then = state["info"]["incomes"], (preview["info"] or {})["incomes"]
        changes = (f"{name} {then[s] - now[s]:+}" for s, name in enumerate(state["players"]))
        area = " ".join(preview["events"][0]["area"]) or "no cell"
        return Text(f"Reaches {area}. Income: {', '.join(changes)}.")

    @property
    def _cell(self) -> str:
        return _FILES[self._column] + _RANKS[self._row]

    def _grid(self, state: State, preview: Preview | None) -> Text:
        events = preview["events"] if preview else []
        board, area = (
            _apply_events(state["view"]["board"], events),
            events[0]["area"] if events else [],
        )
        grid = Text(no_wrap=True)
        for rank in _RANKS:
            grid.append(f"{rank} ", "dim")
            for cell in (file + rank for file in _FILES):
                drawn = self._token(board.get(cell), state)
                if cell == self._cell and state["legal"]:
                    drawn.stylize("reverse")
                elif cell in area:
                    drawn.stylize("on grey30")
                grid.append(drawn)
            grid.append("\n")
        return grid.append("  " + "".join(file.center(5) for file in _FILES), "dim")

    def _token(self, token: dict[str, Any] | None, state: State) -> Text:
        if not token:
            return Text("·".center(5), "dim")
        left, right = _BRACKETS[side_number(token["owner"], state)]
        label = f"{left}{token['value']}{_MARKS.get(token['kind'], '')}{right}"
        return Text(label.center(5), side_style(token["owner"], state))

    def _scores(self, state: State) -> Text:
        view, info, scores = state["view"], state["info"], Text()
        for seat, name in enumerate(state["players"]):
            brackets = "".join(_BRACKETS[side_number(seat, state)])
            scores.append(f"{brackets} {name}: {view['scores'][seat]}", side_style(seat, state))
            extra = view["extra_turns"][seat]
            scores.append(
                f" +{info['incomes'][seat]} a move{f', {extra} extra' if extra else ''}\n"
            )
        left = f"{info['turns_left']} move{'s' * (info['turns_left'] != 1)} left"
        scores.append(f"{'Game over' if state['result'] else left}\n\n")
        kinds = self.guide["kinds"]
        key = "  ".join(mark + kinds[kind]["name"] for kind, mark in _MARKS.items())
        return scores.append(key, "dim")

    def _cards(self, state: State) -> Table:
        table = Table.grid(padding=(0, 1))
        for number, stack in enumerate(state["view"]["stacks"][state["seat"] or 0] or [], 1):
            card, is_selected = self.guide["cards"][stack[0]], number == self._stack
            table.add_row(
                Text(f"{'>' if is_selected else ' '}{number}"),
                Text(f"{card['name']} ({card['value']})", "reverse" * is_selected, no_wrap=True),
                Text(card["text"]),
            )
        return table
