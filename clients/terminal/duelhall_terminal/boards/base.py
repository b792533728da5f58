"""The interface between the match screen and a game's board."""

from abc import ABC, abstractmethod

from rich.console import RenderableType
from rich.text import Text

from duelhall_protocol.messages import LastMove, Preview, State
from duelhall_terminal.session import Guide


def side_style(seat: int, state: State) -> str:
    """Return the style for a seat: cyan for the viewer's own, orange for the other."""
    return "bold cyan" if seat == (state["seat"] or 0) else "bold dark_orange"


class Board(ABC):
    """Draws one game and turns key presses into moves.

    A board draws with `Text` only, so that nothing from the server is read as markup.
    """

    keys: str
    """A sentence that tells the player which keys make a move."""

    def __init__(self, guide: Guide) -> None:
        self.guide = guide

    @abstractmethod
    def press(self, key: str, state: State) -> None:
        """Move the cursor if `key` is one of the board's keys."""

    @abstractmethod
    def selected_move(self, state: State, key: str = "enter") -> str | None:
        """Return the move that `key` would make at the cursor, legal or not."""

    @abstractmethod
    def draw(self, state: State, preview: Preview | None) -> RenderableType: ...

    def describe(self, last: LastMove) -> str:
        """Return a move's entry in the move log."""
        return last["move"]

    def describe_preview(self, state: State, preview: Preview) -> Text:
        """Return a line that says what the selected move would do."""
        return Text()
