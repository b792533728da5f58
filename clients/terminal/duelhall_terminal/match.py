"""The screen of one match, for a player or a spectator."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Input, RichLog, Static

from duelhall import Refusal
from duelhall_protocol.messages import Preview, State
from duelhall_terminal.boards import board_for
from duelhall_terminal.match_request import MatchRequester
from duelhall_terminal.move_log import log_entry
from duelhall_terminal.notices import notice_line
from duelhall_terminal.outcome import outcome
from duelhall_terminal.players_line import is_short_of_time, out_ranks, players_line
from duelhall_terminal.review import ReviewPane
from duelhall_terminal.session import Guide, Session
from duelhall_terminal.wording import list_text, ordinal

_NO_BOARD = "The board cannot be shown, as the game's rules have changed since."
_TICK_S = 0.1


class MatchScreen(Screen[None]):
    REPEAT_SECONDS = 0.7
    """A move's key pressed again within this time is a double press or a held key."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "app.pop_screen", "Lobby"),
        ("question_mark", "help", "Help"),
        ("r", "resign", "Resign"),
        ("o", "offer_draw", "Offer draw"),
        ("a", "abort", "Abort"),
        ("h", "hint", "Hint"),
        ("m", "rematch", "Rematch"),
        ("v", "review", "Review"),
        ("g", "next_match", "Next game"),
        Binding("y", "accept", show=False),
        Binding("n", "decline", show=False),
    ]
    DEFAULT_CSS = """
    MatchScreen #notice { min-height: 1; }
    MatchScreen #status { text-style: bold; min-height: 2; }
    MatchScreen ReviewPane, MatchScreen.-reviewing #board { display: none; }
    MatchScreen.-reviewing ReviewPane { display: block; margin-bottom: 1; }
    MatchScreen Input { display: none; }
    MatchScreen RichLog { border-top: solid $panel; height: 1fr; min-height: 2; }
    """

    def __init__(
        self,
        session: Session,
        requester: MatchRequester,
        open_match: Callable[[str], Awaitable[None]],
        guide: Guide,
        states: list[State],
        *,
        can_review: bool,
    ) -> None:
        super().__init__()
        self._session = session
        self._requester = requester
        self._open_match = open_match
        self._guide = guide
        self._can_review = can_review and not states[-1].get("boardless")
        self._board = board_for(guide)
        self._states = states
        self.state = states[-1]
        self._received_at = time.monotonic()
        self._previews: dict[str, Preview] = {}
        self._hint: str | None = None
        """The words for this turn's hint, once one has been asked for."""

        self._unconfirmed_key: str | None = None
        """The key that must be pressed again to take effect. Any other key clears it."""

        self._has_warned = False
        self._texts: dict[str, Text] = {}
        """What each line of text shows, so that a tick redraws only those that have changed."""

        self._allowed: set[str] = set()
        self._sent: tuple[int, str] | None = None
        """The turn and the move that were last sent."""

        self._move_key: tuple[str, float] | None = None
        """The key that made that move and when it was last pressed. Any other key clears it."""

    def compose(self) -> ComposeResult:
        for part in ("clocks", "notice", "board"):
            yield Static(id=part)
        yield ReviewPane(self._session, self.state["match"], self._board)
        yield Static(id="status")
        yield Input(placeholder="Find a move", compact=True)
        yield RichLog(wrap=True, min_width=20)
        yield Footer()

    def on_mount(self) -> None:
        self.query_one(RichLog).anchor()  # The last move stays in sight when the log shrinks.
        for state in self._states:
            self._log_move(state)
        self.set_interval(_TICK_S, self._draw_text)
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
            self.receive(live, self._session.received_at[match])
        if self.state["seat"] is None:
            await self._session.request("watch", match=match)

    def receive(self, state: State, received_at: float | None = None) -> None:
        """Show a state, unless it belongs to another match or seat or is out of date."""
        current = self.state
        is_ours = (state["match"], state["seat"]) == (current["match"], current["seat"])
        if not is_ours or current["result"] or state["turn"] < current["turn"]:
            return
        self.state, self._received_at = state, received_at or time.monotonic()
        if state["turn"] > current["turn"]:
            self._previews, self._hint = {}, None
            self._states.append(state)
            if self.is_mounted:
                self._log_move(state)
                self._close_search()
        if self.is_mounted:
            self._announce_draw(current)
            self._draw()

    def _announce_draw(self, before: State) -> None:
        """Ring for another player's new offer, and say when one's own has been turned down."""
        state, seat = self.state, self.state["seat"]
        if state["result"] or not self._is_playing:
            return
        if state["draw_offers"] and not before["draw_offers"] and seat not in state["draw_offers"]:
            self.app.bell()
        elif seat in before["draw_offers"] and not state["draw_offers"]:
            self.notify("The draw is off.")

    def on_key(self, event: events.Key) -> None:
        if event.key != self._unconfirmed_key:
            self._unconfirmed_key = None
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
    def _is_playing(self) -> bool:
        return self.state["seat"] not in (None, *out_ranks(self.state)) and not self.state["result"]

    @property
    def _next_match(self) -> str | None:
        """The most urgent other match that awaits the player's move."""
        awaiting = (state["match"] for state in self._session.awaiting_move())
        return next((match for match in awaiting if match != self.state["match"]), None)

    def _allowed_actions(self) -> set[str]:
        """Return the actions whose keys work just now. The footer shows only those."""
        state, match = self.state, self.state["match"]
        is_over = bool(state["result"]) and len(state["players"]) > 1
        has_asked = is_over and self._requester.wants_rematch(match)
        is_asked = is_over and not has_asked and self._session.rematch_offer(match) is not None
        has_draw_offer = self._is_playing and bool(state["draw_offers"])
        is_allowed = {
            "help": True,
            "resign": self._is_playing,
            "accept": is_asked or (has_draw_offer and state["seat"] not in state["draw_offers"]),
            "decline": is_asked or has_asked or has_draw_offer,
            "rematch": is_over and state["seat"] is not None and not has_asked,
            "review": is_over and self._can_review and state["turn"] > 0,
            "next_match": self._next_match is not None,
        }
        return {*state.get("may", ()), *(action for action in is_allowed if is_allowed[action])}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in self._allowed_actions() or hasattr(Screen, f"action_{action}")

    def action_help(self) -> None:
        self.notify("\n\n".join(self._guide["how_to_play"]), timeout=20, markup=False)

    def action_resign(self) -> None:
        if self._is_confirmed("r", "resign"):
            self._send("resign")

    def action_offer_draw(self) -> None:
        if self._is_confirmed("o", "offer a draw"):
            self._send("offer_draw")

    def action_abort(self) -> None:
        if self._is_confirmed("a", "call the match off"):
            self._send("abort")

    def _is_confirmed(self, key: str, what: str) -> bool:
        """Return whether this is the key's second press. At the first, ask for that."""
        is_confirmed = self._unconfirmed_key == key
        self._unconfirmed_key = None if is_confirmed else key
        self.app.clear_notifications()
        if not is_confirmed:
            self.notify(f"Press {key.upper()} again to {what}.")
        return is_confirmed

    def action_accept(self) -> None:
        if self.state["result"]:
            self.action_rematch()
        else:
            self._send("accept_draw")

    def action_decline(self) -> None:
        if self.state["result"]:
            self._run(partial(self._requester.refuse_rematch, self.state["match"]))
        else:
            self._send("decline_draw")

    def action_rematch(self) -> None:
        self._run(partial(self._requester.rematch, self.state))

    def action_next_match(self) -> None:
        if match := self._next_match:
            self._run(partial(self._open_match, match))

    def _run(self, action: Callable[[], Awaitable[object]]) -> None:
        """Carry out an action that may replace this screen, and show its refusal."""
        app = self.app

        async def run() -> None:
            try:
                await action()
            except Refusal as refusal:
                app.notify(refusal.message, severity="error", markup=False)

        app.run_worker(run())

    @work
    async def _send(self, kind: str, **fields: object) -> None:
        try:
            await self._session.request(kind, match=self.state["match"], **fields)
        except Refusal as refusal:
            self._sent = None
            self.notify(refusal.message, severity="error", markup=False)

    def action_hint(self) -> None:
        if self._hint is None:
            self._hint = "looking for one…"
            self._fetch_hint(self.state)

    @work(group="hint")
    async def _fetch_hint(self, state: State) -> None:
        """Ask for a good move, and put the cursor on it unless the turn is over by then."""
        turn, refused = {"match": state["match"], "turn": state["turn"]}, None
        try:
            move = (await self._session.request_once("hint", **turn))["move"]
        except Refusal as refusal:
            refused = refusal
        if self.state["turn"] != state["turn"] or not self.state["legal"]:
            return
        if refused:
            self._hint = None
            self.notify(refused.message, severity="error", markup=False)
            return
        self._close_search()
        self._board.select(move, state)
        self._hint = f"{self._board.name_move(state, state['to_move'], move)}."
        self._draw()

    def action_review(self) -> None:
        """Show the review in the board's place, or the board again."""
        self.toggle_class("-reviewing")
        if self.has_class("-reviewing"):
            self.query_one(ReviewPane).fetch()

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
        """Redraw what changes with time, and warn once when the player's own clock gets low."""
        state, elapsed_ms = self.state, 1000 * (time.monotonic() - self._received_at)
        status = Text(self._status())
        if preview := self._preview():
            status.append("\n").append(self._board.describe_preview(state, preview))
        clocks = players_line(self._guide["title"], state, elapsed_ms)
        has_asked = self._requester.wants_rematch(state["match"])
        notice = notice_line(state, self._session, self._hint, wants_rematch=has_asked)
        for part, text in {"clocks": clocks, "notice": notice, "status": status}.items():
            if text != self._texts.get(part):
                self._texts[part] = text
                self.query_one(f"#{part}", Static).update(text)
        if (allowed := self._allowed_actions()) != self._allowed:
            self._allowed = allowed
            self.refresh_bindings()
        if not self._has_warned and is_short_of_time(state, state["seat"], elapsed_ms):
            self._has_warned = True
            self.app.bell()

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
        if state["seat"] in (ranks := out_ranks(state)):
            return f"You are out, in {ordinal(ranks[state['seat']])} place. {waiting}"
        return waiting

    def _log_move(self, state: State) -> None:
        if last := state["last"]:
            self.query_one(RichLog).write(log_entry(state, last, self._board))
