"""The screen of one match, for a player or a spectator."""

import time
from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Footer, Input, RichLog, Static

from duelhall import Refusal
from duelhall_protocol.messages import LastMove, Preview, State
from duelhall_terminal.boards import board_for
from duelhall_terminal.boards.base import SECRET_MOVE, side_style
from duelhall_terminal.outcome import outcome
from duelhall_terminal.session import Guide, Session
from duelhall_terminal.wording import list_text, ordinal

_NO_BOARD = "The board cannot be shown, as the game's rules have changed since."


class MatchScreen(Screen[None]):
    REPEAT_SECONDS = 0.7
    """A move's key pressed again within this time is a double press or a held key."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "app.pop_screen", "Lobby"),
        ("question_mark", "help", "How to play"),
        ("r", "resign", "Resign"),
    ]
    DEFAULT_CSS = """
    MatchScreen #board { margin: 1 0 0 0; }
    MatchScreen #status { text-style: bold; min-height: 2; }
    MatchScreen Input { display: none; }
    MatchScreen RichLog { border-top: solid $panel; height: 1fr; min-height: 3; }
    """

    def __init__(self, session: Session, guide: Guide, states: list[State]) -> None:
        super().__init__()
        self._session = session
        self._guide = guide
        self._board = board_for(guide)
        self._states = states
        self.state = states[-1]
        self._received_at = time.monotonic()
        self._previews: dict[str, Preview] = {}
        self._resigning = False
        self._sent: tuple[int, str] | None = None
        """The turn and the move that were last sent."""

        self._move_key: tuple[str, float] | None = None
        """The key that made that move and when it was last pressed. Any other key clears it."""

    def compose(self) -> ComposeResult:
        for part in ("clocks", "board", "status"):
            yield Static(id=part)
        yield Input(placeholder="Find a move", compact=True)
        yield RichLog(wrap=True, min_width=20)
        yield Footer()

    def on_mount(self) -> None:
        for state in self._states:
            self._log_move(state)
        self.set_interval(0.5, self._draw_text)
        self._draw()
        self.catch_up()

    def on_unmount(self) -> None:
        self.app.run_worker(
            self._session.request("unwatch", match=self.state["match"]), exit_on_error=False
        )

    @work(exit_on_error=False)
    async def catch_up(self) -> None:
        """Fetch the states that were missed, and subscribe if the viewer is a spectator."""
        match = self.state["match"]
        for state in (await self._session.get(f"/matches/{match}/states"))["states"]:
            if state["turn"] > self.state["turn"] or state["result"]:
                self.receive(state)
        if live := self._session.running.get(match):
            self.receive(live)
        if self.state["seat"] is None:
            await self._session.request("watch", match=match)

    def receive(self, state: State) -> None:
        """Show a state, unless it belongs to another match or seat or is out of date."""
        current = self.state
        is_ours = (state["match"], state["seat"]) == (current["match"], current["seat"])
        if not is_ours or current["result"] or state["turn"] < current["turn"]:
            return
        self.state, self._received_at = state, time.monotonic()
        if state["turn"] > current["turn"]:
            self._previews = {}
            self._states.append(state)
            if self.is_mounted:
                self._log_move(state)
                self._close_search()
        if self.is_mounted:
            self._draw()

    def on_key(self, event: events.Key) -> None:
        self._resigning &= event.key == "r"
        if self.state.get("boardless") or self._is_repeat(event.key) or self._toggles_search(event):
            return
        self._board.press(event.key, self.state)
        move = self._board.selected_move(self.state, event.key.lower())
        if move in self.state["legal"]:
            if self._session.is_connected and not self._pending_move:
                self._sent = (self.state["turn"], move)
                self._move_key = (event.key, time.monotonic())
                self._send("move", turn=self.state["turn"], move=move)
        elif move and self.state["legal"]:
            self.notify("That is not a legal move just now.", severity="warning")
        self._draw()

    def _toggles_search(self, event: events.Key) -> bool:
        """Open the field that finds a move at a slash, or close it at Escape. Return if it did."""
        field = self.query_one(Input)
        if event.key == "slash" and self._board.search is not None and self.state["legal"]:
            field.display = True
            field.focus()
        elif event.key == "escape" and field.display:
            self._close_search()
        else:
            return False
        event.stop()
        return True

    def _close_search(self) -> None:
        field = self.query_one(Input)
        if field.display:
            field.clear()
            field.blur().display = False

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._board.search is not None:
            self._board.search = event.value
            self._draw()

    def _is_repeat(self, key: str) -> bool:
        """Return whether this press repeats the key that just made a move.

        A repeat makes no move, as the first press may have put another card under the cursor.
        """
        now, last = time.monotonic(), self._move_key
        is_repeat = last is not None and key == last[0] and now - last[1] < self.REPEAT_SECONDS
        self._move_key = (key, now) if is_repeat else None
        return is_repeat

    @property
    def _pending_move(self) -> str | None:
        """The move that has been made here, until a state shows that the server has it."""
        state, sent = self.state, self._sent
        return sent[1] if sent and sent[0] == state["turn"] and state["legal"] else None

    @property
    def _out_ranks(self) -> dict[int, int]:
        """The rank of each seat that the match has gone on without."""
        return {each["seat"]: each["rank"] for each in self.state.get("out", [])}

    def action_help(self) -> None:
        self.notify("\n\n".join(self._guide["how_to_play"]), timeout=20, markup=False)

    def action_resign(self) -> None:
        if self._resigning:
            self._resigning = False
            self._send("resign")
        elif self.state["seat"] not in (None, *self._out_ranks) and not self.state["result"]:
            self._resigning = True
            self.notify("Press R again to resign.")

    @work
    async def _send(self, kind: str, **fields: object) -> None:
        try:
            await self._session.request(kind, match=self.state["match"], **fields)
        except Refusal as refusal:
            self._sent = None
            self.notify(refusal.message, severity="error", markup=False)

    @work(exclusive=True, group="preview", exit_on_error=False)
    async def _fetch_preview(self, move: str) -> None:
        previews, turn = self._previews, {"match": self.state["match"], "turn": self.state["turn"]}
        (previews[move],) = (await self._session.request("preview", **turn, moves=[move]))[
            "previews"
        ]
        self._draw()

    def _draw(self) -> None:
        state, preview = self.state, self._preview()
        if (
            state["legal"]
            and self._board.shows_previews
            and not preview
            and (move := self._board.selected_move(state)) in state["legal"]
        ):
            self._fetch_preview(move)
        board = Text(_NO_BOARD) if state.get("boardless") else self._board.draw(state, preview)
        self.query_one("#board", Static).update(board)
        self._draw_text()

    def _preview(self) -> Preview | None:
        state = self.state
        return (
            self._previews.get(self._board.selected_move(state) or "") if state["legal"] else None
        )

    def _draw_text(self) -> None:
        status = Text(self._status())
        if preview := self._preview():
            status.append("\n").append(self._board.describe_preview(self.state, preview))
        self.query_one("#status", Static).update(status)
        self._draw_clocks()

    def _status(self) -> str:
        state, players = self.state, self.state["players"]
        if result := state["result"]:
            return outcome(state, result, self._guide)
        if move := self._pending_move:
            verb = "Sending" if self._session.is_connected else "Reconnecting, to send"
            label = state.get("labels", state["legal"])[state["legal"].index(move)]
            return f"{verb} your move: {label}."
        if not self._session.is_connected:
            return "Reconnecting…" + " You can move when the server is back." * bool(state["legal"])
        if state["legal"]:
            return f"Your move. {self._board.keys}"
        movers = [players[seat] for seat in state["movers"]]
        waiting = f"{list_text(movers)} {'are' if len(movers) > 1 else 'is'} to move."
        if state["seat"] in self._out_ranks:
            return f"You are out, in {ordinal(self._out_ranks[state['seat']])} place. {waiting}"
        return waiting

    def _draw_clocks(self) -> None:
        state, line = self.state, Text(f"{self._guide['title']}  ", "bold")
        for seat, name in enumerate(state["players"]):
            line.append(f"  {name}", side_style(seat, state))
            if rank := self._out_ranks.get(seat):
                line.append(f" (out, {ordinal(rank)})", "not bold")
            elif clocks := state["clocks"]:
                runs = seat in state["movers"] and not state.get("paused")
                left = max(
                    0, round(clocks[seat] / 1000 - runs * (time.monotonic() - self._received_at))
                )
                line.append(f" {left // 60}:{left % 60:02}", "reverse" * runs)
        self.query_one("#clocks", Static).update(line)

    def _log_move(self, state: State) -> None:
        """Add the step that led to a state to the log: one move, several, or a departure."""
        if not (last := state["last"]):
            return
        parts = []
        for made in last.get("moves", [last]):
            own = LastMove(seat=made["seat"], move=made["move"], events=last["events"])
            is_raw = state.get("boardless")
            parts.append(
                (
                    made["seat"],
                    (made["move"] or SECRET_MOVE) if is_raw else self._board.describe(own),
                )
            )
        entry = Text(", ").join(
            Text.assemble((state["players"][seat], side_style(seat, state)), " ", words)
            for seat, words in parts or [(last["seat"], "has left")]
        )
        self.query_one(RichLog).write(Text.assemble(f"{state['turn']:>3} ", entry))
