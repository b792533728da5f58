"""The boards of rock-paper-scissors and Goofspiel: a row for each seat, above the legal moves."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from duelhall_protocol.messages import LastMove, State
from duelhall_terminal.boards.base import side_style
from duelhall_terminal.boards.plain import PlainBoard

_RECENT_THROWS = 15


def _seat_rows(state: State, scores: list[int], details: list[str], moved: str) -> Table:
    """Return each seat's name, score and details, and `moved` if its move waits for the others."""
    table, out = Table.grid(padding=(0, 2)), {each["seat"] for each in state.get("out", [])}
    for seat, name in enumerate(state["players"]):
        has_moved = not state["result"] and seat not in state["movers"] and seat not in out
        table.add_row(
            Text(name, side_style(seat, state)),
            Text(f"{scores[seat]:>3}", "bold"),
            Text(details[seat]),
            Text(moved * has_moved, "dim"),
        )
    return table


def _numbers(values: list[int]) -> str:
    return " ".join(map(str, values))


def _took(last: LastMove) -> bool:
    """Return whether the seat of this move won the round."""
    return any(event.get("winner") == last["seat"] for event in last["events"])


class RockPaperScissorsBoard(PlainBoard):
    keys = "1-3 throw, or arrows and Enter."

    def selected_move(self, state: State, key: str = "enter") -> str | None:
        by_key = {str(number): throw for number, throw in enumerate(self.guide["throws"], 1)}
        return by_key.get(key) or super().selected_move(state, key)

    def describe(self, last: LastMove) -> str:
        return f"{last['move']}{' (wins)' * _took(last)}"

    def _draw_position(self, state: State) -> RenderableType:
        view, rounds = state["view"], state["info"]["rounds"]
        heading = "Game over" if state["result"] else f"Round {view['turn'] + 1} of {rounds}"
        recent = [" ".join(throws[-_RECENT_THROWS:].upper()) for throws in view["recent"]]
        return Group(Text(heading), _seat_rows(state, view["wins"], recent, "has thrown"))


class GoofspielBoard(PlainBoard):
    def name_move(self, state: State, seat: int, move: str) -> str:
        return move.replace(":", " ")

    def describe(self, last: LastMove) -> str:
        prizes = [event["prize"] for event in last["events"] if event["type"] == "round"]
        taken = f" (takes {prizes[0]})" if _took(last) else ""
        return f"{last['move']}{taken}".replace(":", " ")

    def _draw_position(self, state: State) -> RenderableType:
        view = state["view"]
        to_come = _numbers(view["prizes"]) or "none"
        heading = "Game over" if state["result"] else f"Prize: {view['prize']}. To come: {to_come}"
        hands = [_numbers(hand) for hand in view["hands"]]
        return Group(Text(heading), _seat_rows(state, view["points"], hands, "has bid"))
