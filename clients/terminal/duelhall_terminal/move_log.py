"""Puts the steps of a match into words, for the log under the board."""

from rich.text import Text

from duelhall_protocol.messages import LastMove, State
from duelhall_terminal.boards.base import SECRET_MOVE, Board, side_style


def log_entry(state: State, last: LastMove, board: Board) -> Text:
    """Describe the step that led to a state: one move, several, or a departure."""
    parts = []
    for made in last.get("moves", [last]):
        own = LastMove(seat=made["seat"], move=made["move"], events=last["events"])
        words = (made["move"] or SECRET_MOVE) if state.get("boardless") else board.describe(own)
        parts.append((made["seat"], words))
    entry = Text(", ").join(
        Text.assemble((state["players"][seat], side_style(seat, state)), " ", words)
        for seat, words in parts or [(last["seat"], "has left")]
    )
    return Text.assemble(f"{state['turn']:>3} ", entry)
