"""The form that challenges people to a correspondence match."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid
from textual.screen import Screen
from textual.widgets import Button, Footer, Input, Label, Select, Static

from duelhall import Refusal
from duelhall_protocol.messages import MAX_DAYS_PER_MOVE
from duelhall_terminal.wording import count_text

_USUAL_DAYS = 3


class CorrespondenceForm(Screen[None]):
    """Calls `challenge` with the terms, and stays open with the reason if that is refused."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "app.pop_screen", "Lobby")]
    DEFAULT_CSS = """
    CorrespondenceForm Grid {
        grid-size: 2; grid-columns: 12 44; grid-rows: 1; grid-gutter: 1; height: 9; margin: 1 0;
    }
    CorrespondenceForm #refusal { color: $text-error; }
    """

    def __init__(
        self, games: list[Any], challenge: Callable[..., Awaitable[object]], *, can_be_rated: bool
    ) -> None:
        super().__init__()
        self._challenge = challenge
        self._opponents = Input(placeholder="A name, or several with commas between", compact=True)
        titles = [(Text(game["title"]), game["id"]) for game in games]
        self._game = Select(titles, allow_blank=False, compact=True)
        days = [(count_text(count, "day"), count) for count in range(1, MAX_DAYS_PER_MOVE + 1)]
        self._days = Select(days, allow_blank=False, value=_USUAL_DAYS, compact=True)
        modes = [("Unrated", False), ("Rated", True)]
        self._rated = Select(modes, allow_blank=False, disabled=not can_be_rated, compact=True)

    def compose(self) -> ComposeResult:
        yield Static("[b]A correspondence game[/b]\nNobody has to stay online. Tab changes field.")
        yield Grid(
            *(Label("Opponent"), self._opponents, Label("Game"), self._game),
            *(Label("Each move"), self._days, Label("Mode"), self._rated),
            *(Label(), Button("Send the challenge", variant="primary", compact=True)),
        )
        yield Static(id="refusal")
        yield Footer()

    @on(Button.Pressed)
    @on(Input.Submitted)
    def _submit(self) -> None:
        if not (names := self._opponents.value.replace(",", " ").split()):
            self._refuse("name your opponent")
        elif not any(worker.node is self and worker.is_running for worker in self.workers):
            self._send(names)

    @work
    async def _send(self, names: list[str]) -> None:
        terms = {"game": self._game.value, "rated": self._rated.value}
        try:
            await self._challenge(opponents=names, clock={"days": self._days.value}, **terms)
        except Refusal as refusal:
            self._refuse(refusal.message)
            return
        if self.is_current:
            self.app.pop_screen()

    def _refuse(self, why: str) -> None:
        self.query_one("#refusal", Static).update(Text(f"Not sent: {why}."))
