"""The Textual application. It switches between the lobby and a match, and routes messages."""

from collections.abc import Awaitable, Sequence
from typing import ClassVar
from urllib.parse import quote

from textual.app import App
from textual.binding import BindingType

from duelhall import DuelhallError
from duelhall_protocol.messages import ChallengeClosed, Challenged, Message, State
from duelhall_terminal.lobby import LobbyScreen
from duelhall_terminal.match import MatchScreen
from duelhall_terminal.match_request import MatchRequester
from duelhall_terminal.session import Session, is_correspondence
from duelhall_terminal.wording import list_text, rivals_text


class Duelhall(App[DuelhallError | None]):
    """The terminal client. `run` returns the failure that ended it, or None.

    It begins by opening `match`, or by challenging `opponents` to `game`, if they are given. That
    challenge is untimed, or has `days` for each move.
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
        days: int | None = None,
    ) -> None:
        super().__init__()
        self._session = Session(url, token)
        self._requester = MatchRequester(self._session)
        self._lobby = LobbyScreen(self._session, self._requester, self._open_match)
        self._first_match = match
        clock = {"days": days} if days else None
        terms = {"game": game, "opponents": list(opponents), "clock": clock}
        self._first_challenge = terms if opponents else None
        self._opening = match
        """The match whose screen is being opened."""

        self._seen_turns: dict[str, int] = {}
        """The latest turn of each of the player's running matches, so that it is announced once."""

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
        guide = await self._session.guide(states[0]["rules"])
        can_review = await self._session.can_review(states[0]["game"])
        screen = MatchScreen(
            self._session, self._requester, self._open_match, guide, states, can_review=can_review
        )
        await (self.push_screen if self.screen is self._lobby else self.switch_screen)(screen)
        self._opening = None

    def _on_connect(self) -> None:
        if isinstance(self.screen, MatchScreen):
            self.screen.catch_up()
        self.run_worker(self._exit_on_failure(self._renew_or_challenge()))

    async def _renew_or_challenge(self) -> None:
        terms, self._first_challenge = self._first_challenge, None
        if terms:
            await self._requester.challenge(**terms)
            self._lobby.reload()
        else:
            await self._requester.renew()

    @property
    def _shown(self) -> State | None:
        """The state of the match that is on the screen."""
        return self.screen.state if isinstance(self.screen, MatchScreen) else None

    def _announce_turn(self, state: State) -> None:
        """Notify the player if their clock is running in a match that is not on the screen."""
        match, shown = state["match"], self._shown
        seen_turn = self._seen_turns.pop(match, None)
        if match not in self._session.running:
            return
        self._seen_turns[match] = state["turn"]
        # One turn has several states if others move, leave or offer a draw in it.
        if not state["legal"] or not state["clocks"] or seen_turn == state["turn"]:
            return
        if match in (shown and shown["match"], self._opening):
            return
        your_move = f"Your move against {rivals_text(state['players'], state['seat'])}."
        if not is_correspondence(state["clock"]):
            self.notify(f"{your_move} Your clock is running.", timeout=30)
            self.bell()
        elif seen_turn is not None:  # The lobby lists those that were waiting at the start.
            self.notify(your_move)

    def _on_state(self, state: State) -> None:
        if isinstance(self.screen, MatchScreen):
            self.screen.receive(state)
        if self._requester.is_answered_by(state):
            self._on_match_start(state)
        self._announce_turn(state)

    def _on_match_start(self, state: State) -> None:
        """Open a match that was asked for here. One by correspondence interrupts nothing."""
        if not is_correspondence(state["clock"]):
            # The place in a queue may have been renewed since this match began.
            self.run_worker(self._exit_on_failure(self._requester.cancel()))
        else:
            self._requester.forget_challenge(state["challenge"])
            if self.screen is not self._lobby and not (self._shown and self._shown["result"]):
                rivals = rivals_text(state["players"], state["seat"])
                self.notify(f"Your game against {rivals} has begun. It is in the lobby.")
                return
        self._opening = state["match"]
        self.run_worker(self._exit_on_failure(self._open_match(state["match"])))

    def _on_challenge(self, offer: Challenged) -> None:
        if (shown := self._shown) and offer.get("rematch") == shown["match"]:
            self.bell()  # The match's screen asks the question.
        elif self.screen is not self._lobby or not is_correspondence(offer["clock"]):
            what = "wants a rematch" if "rematch" in offer else "challenges you"
            self.notify(f"{offer['challenger']} {what}. Answer in the lobby.")
        self._lobby.reload()

    def _on_challenge_closed(self, closed: ChallengeClosed) -> None:
        self._requester.forget_challenge(closed["challenge"])
        why = f": {closed['message']}" if "message" in closed else ""
        who = f" ({closed['by']})" if "by" in closed else ""
        self.notify(f"Challenge {closed['reason']}{who}{why}.", markup=False)
        self._lobby.reload()

    def _route_message(self, message: Message) -> None:
        if message["type"] == "state":
            self._on_state(message)
        elif message["type"] == "challenged":
            self._on_challenge(message)
        elif message["type"] == "challenge_accepted":
            self.notify(f"Accepted so far: {list_text(message['accepted'])}.")
        elif message["type"] == "challenge_closed":
            self._on_challenge_closed(message)
