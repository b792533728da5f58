"""The interface between the match screen and a game's board."""

from abc import ABC, abstractmethod

from rich.console import RenderableType
from rich.text import Text

from duelhall_protocol.messages import LastMove, Preview, State
from duelhall_terminal.session import Guide

SECRET_MOVE = "makes a secret move"

_COLOURS = (
    *("cyan", "dark_orange", "green3", "medium_purple1"),
    *("hot_pink", "aquamarine1", "gold1", "grey70"),
)


def side_number(seat: int, state: State) -> int:
    """Return 0 for the viewer's seat, and from 1 up for the others in order."""
    near = state["seat"] or 0
    return 0 if seat == near else seat + (seat < near)


def side_style(seat: int, state: State) -> str:
    """Return the style for a seat: cyan for the viewer's own, and other colours for the rest."""
    return f"bold {_COLOURS[side_number(seat, state)]}"


class Board(ABC):
    """Draws one game and turns key presses into moves.

    A board draws with `Text` only, so that nothing from the server is read as markup.
    """

    keys: str
    """A sentence that tells the player which keys make a move."""

    shows_previews = True
    """Whether to ask the server what the selected move would do."""

    search: str | None = None
    """The text that narrows the list of moves down, or None if the board has no such list."""

    def __init__(self, guide: Guide) -> None:
        self.guide = guide

    @abstractmethod
    def press(self, key: str, state: State) -> None:
        """Move the cursor if `key` is one of the board's keys."""

    @abstractmethod
    def selected_move(self, state: State, key: str = "enter") -> str | None:
        """Return the move that `key` would make at the cursor, legal or not."""

    @abstractmethod
    def select(self, move: str, state: State) -> None:
        """Put the cursor on one of the state's legal moves."""

    @abstractmethod
    def draw(self, state: State, preview: Preview | None) -> RenderableType: ...

    def name_move(self, state: State, seat: int, move: str) -> str:
        """Return a few words for a move that `seat` could make in a state."""
        if seat == state["seat"] and "labels" in state and move in state["legal"]:
            return state["labels"][state["legal"].index(move)]
        return move

    def describe(self, last: LastMove) -> str:
        """Return the move log's entry for one seat's move. Its events are the whole step's."""
        return last["move"] or SECRET_MOVE

    def describe_preview(self, state: State, preview: Preview) -> Text:
        """Return a line that says what the selected move would do."""
        return Text()
