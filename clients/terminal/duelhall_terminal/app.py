"""The Textual application. It switches between the lobby and a match, and routes messages."""

from collections.abc import Awaitable, Sequence
from typing import ClassVar
from urllib.parse import quote

from textual.app import App
from textual.binding import BindingType

from duelhall import DuelhallError
from duelhall_protocol.messages import Message, State
from duelhall_terminal.lobby import LobbyScreen
from duelhall_terminal.match import MatchScreen
from duelhall_terminal.match_request import MatchRequester
from duelhall_terminal.session import Session
from duelhall_terminal.wording import list_text


class Duelhall(App[DuelhallError | None]):
    """The terminal client. `run` returns the failure that ended it, or None.

    It begins by opening `match`, or by challenging `opponents` to `game`, if they are given.
    """

    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [("q", "quit", "Quit")]

    def __init__(
        self,
        url: str,
        token: str,
        match: str | None = None,
        *,
        game: str = "",
        opponents: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._session = Session(url, token)
        self._requester = MatchRequester(self._session)
        self._lobby = LobbyScreen(self._session, self._requester, self._open_match)
        self._first_match = match
        self._first_challenge = {"game": game, "opponents": list(opponents)} if opponents else None
        self._opening = match
        """The match whose screen is being opened."""

        self._announced: tuple[str, int] | None = None
        """The match and the turn that the player was last told to move in."""

    def on_mount(self) -> None:
        self.push_screen(self._lobby)
        self.run_worker(
            self._exit_on_failure(
                self._session.stay_connected(self._on_connect, self._route_message)
            )
        )
        if self._first_match:
            self.run_worker(self._exit_on_failure(self._open_match(self._first_match)))

    async def _exit_on_failure(self, work: Awaitable[None]) -> None:
        try:
            await work
        except DuelhallError as failure:
            self.exit(failure)

    async def _open_match(self, match: str) -> None:
        states = (await self._session.get(f"/matches/{quote(match, safe='')}/states"))["states"]
        screen = MatchScreen(self._session, await self._session.guide(states[0]["rules"]), states)
        await (self.push_screen if self.screen is self._lobby else self.switch_screen)(screen)
        self._opening = None

    def _on_connect(self) -> None:
        if isinstance(self.screen, MatchScreen):
            self.screen.catch_up()
        self.run_worker(self._exit_on_failure(self._renew_or_challenge()))

    async def _renew_or_challenge(self) -> None:
        terms, self._first_challenge = self._first_challenge, None
        if terms:
            await self._requester.request_match("challenge", **terms, clock=None)
            self._lobby.reload()
        else:
            await self._requester.renew()

    def _announce_turn(self, state: State) -> None:
        """Notify the player if their clock is running in a match that is not on the screen."""
        shown = self.screen.state["match"] if isinstance(self.screen, MatchScreen) else None
        if not state["legal"] or not state["clocks"] or state["match"] in (shown, self._opening):
            return
        # One turn has several states if others move or leave in it.
        if self._announced != (turn := (state["match"], state["turn"])):
            self._announced = turn
            others = (name for seat, name in enumerate(state["players"]) if seat != state["seat"])
            self.notify(
                f"Your move against {list_text(others)}. Your clock is running.", timeout=30
            )
            self.bell()

    def _route_message(self, message: Message) -> None:
        if message["type"] == "state":
            if isinstance(self.screen, MatchScreen):
                self.screen.receive(message)
            if self._requester.is_answered_by(message):
                self._opening = message["match"]
                # The place in a queue may have been renewed since this match began.
                self.run_worker(self._exit_on_failure(self._requester.cancel()))
                self.run_worker(self._exit_on_failure(self._open_match(message["match"])))
            self._announce_turn(message)
        elif message["type"] == "challenged":
            self.notify(f"{message['challenger']} challenges you. Answer in the lobby.")
            self._lobby.reload()
        elif message["type"] == "challenge_accepted":
            self.notify(f"Accepted so far: {list_text(message['accepted'])}.")
        elif message["type"] == "challenge_closed":
            self._requester.forget_challenge(message["challenge"])
            why = f": {message['message']}" if "message" in message else ""
            who = f" ({message['by']})" if "by" in message else ""
            self.notify(f"Challenge {message['reason']}{who}{why}.", markup=False)
            self._lobby.reload()
