"""The board for any game: its view as text, and a list of the legal moves."""

import json

from rich.console import Group, RenderableType
from rich.text import Text

from duelhall_protocol.messages import LastMove, Preview, State
from duelhall_terminal.boards.base import Board

_PAGE_SIZE = 24
_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1}
_STEPS |= {"pageup": -_PAGE_SIZE, "pagedown": _PAGE_SIZE}
_NOTHING_TO_SEE = "This game keeps secrets, so only its players see it while it runs."


class PlainBoard(Board):
    keys = "Arrows choose a move, Enter makes it."
    shows_previews = False
    search: str | None = ""
    _cursor = 0
    _cursor_search: str | None = ""
    """The search under which the cursor was last moved. Another starts it at the first move."""

    def press(self, key: str, state: State) -> None:
        self._cursor = self._place() + _STEPS.get(key, 0)
        self._cursor_search = self.search

    def selected_move(self, state: State, key: str = "enter") -> str | None:
        choices = self._choices(state)
        return choices[self._place() % len(choices)][0] if choices and key == "enter" else None

    def select(self, move: str, state: State) -> None:
        self._cursor = state["legal"].index(move)
        self.search = self._cursor_search = ""

    def draw(self, state: State, preview: Preview | None) -> RenderableType:
        return Group(self._draw_position(state), Text(), self._draw_moves(state))

    def describe(self, last: LastMove) -> str:
        for event in last["events"]:
            if event.get("seat") == last["seat"] and "label" in event:
                return str(event["label"])
        return super().describe(last)

    def _place(self) -> int:
        return self._cursor if self._cursor_search == self.search else 0

    def _choices(self, state: State) -> list[tuple[str, str]]:
        """Return the legal moves that fit the search, with their labels. An exact fit is first."""
        wanted = (self.search or "").strip().lower()
        labelled = zip(state["legal"], state.get("labels", state["legal"]), strict=True)
        found = [each for each in labelled if all(w in each[1].lower() for w in wanted.split())]
        return sorted(found, key=lambda each: each[1].lower() != wanted)

    def _draw_moves(self, state: State) -> Text:
        """Draw the page of moves that holds the selected one."""
        if not (choices := self._choices(state)):
            return Text("No move fits." if state["legal"] else "", "dim")
        selected = self._place() % len(choices)
        first = selected - selected % _PAGE_SIZE
        page = choices[first : first + _PAGE_SIZE]
        moves = Text("  ").join(
            # No-break spaces keep a label on one line, and apart from the next.
            Text(label.replace(" ", "\N{NO-BREAK SPACE}"), "reverse" * (place == selected))
            for place, (_, label) in enumerate(page, first)
        )
        if len(choices) > _PAGE_SIZE:
            shown = f"{first + 1} to {first + len(page)} of {len(choices)} moves"
            moves.append(f"\n{shown}. PgUp and PgDn turn the page, and / finds a move.", "dim")
        return moves

    def _draw_position(self, state: State) -> RenderableType:
        view = state["view"]
        if not isinstance(observation := view.get("observation"), str):
            return Text(json.dumps(view))
        return Text(observation.rstrip() or _NOTHING_TO_SEE * (state["seat"] is None))
