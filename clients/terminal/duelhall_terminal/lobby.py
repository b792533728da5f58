"""The lobby screen: one menu of matches to start, answer, resume or watch."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from duelhall import Refusal
from duelhall_protocol.messages import Challenged
from duelhall_terminal.correspondence_form import CorrespondenceForm
from duelhall_terminal.match_request import MatchRequester
from duelhall_terminal.session import Session
from duelhall_terminal.wording import (
    count_text,
    duration_text,
    list_text,
    rivals_text,
    time_control_text,
)

Action: TypeAlias = Callable[[], Awaitable[object]]

_REFRESH_INTERVAL_S = 3
_CANCEL = "(cancel)"
_CORRESPONDENCE = "(correspondence)"


def _levels(game: Any) -> dict[str, str]:
    """Return the level of each house bot that has one in a game, weakest first."""
    return {bot: level["name"].lower() for level in game["levels"] for bot in level["bots"]}


class LobbyScreen(Screen[None]):
    DEFAULT_CSS = "LobbyScreen OptionList { height: 1fr; }"

    def __init__(
        self,
        session: Session,
        requester: MatchRequester,
        open_match: Callable[[str], Awaitable[None]],
    ) -> None:
        super().__init__()
        self._session = session
        self._requester = requester
        self._open_match = open_match
        self._actions: dict[str, Action] = {}

    def compose(self) -> ComposeResult:
        yield Static("Connecting…")
        yield OptionList()
        yield Footer()

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_INTERVAL_S, lambda: self.is_current and self.reload())

    def on_screen_resume(self) -> None:
        self.reload()

    @work(exclusive=True, exit_on_error=False)
    async def reload(self) -> None:
        """Fetch the lobby and rebuild the menu, keeping the highlighted entry."""
        paths = ("/lobby", "/games", "/me/matches", "/invitations")
        lobby, games, own, offers = await asyncio.gather(*map(self._session.get, paths))
        to_move = sum(match["is_my_turn"] for match in own["matches"])
        turn = f" It is your turn in {count_text(to_move, 'game')}." if to_move else ""
        absent = "" if lobby["house"] else " No house bot is online."
        waiting = " Waiting for an opponent…" if self._requester.pending else ""
        greeting = f"Duelhall. You are {self._session.name}.{turn}{absent}{waiting}"
        self.query_one(Static).update(Text(greeting))
        entries = list(self._entries(lobby, games["games"], own["matches"], offers["invitations"]))
        old_actions = self._actions
        self._actions = {key: action for key, _, action in entries}
        choices = self.query_one(OptionList)
        highlighted = choices.highlighted_option.id if choices.highlighted_option else None
        if _CANCEL in self._actions and _CANCEL not in old_actions:
            highlighted = _CANCEL
        options: list[Option | None] = [Option(Text(label), key) for key, label, _ in entries]
        if own_count := list(self._actions).index(_CORRESPONDENCE):
            options.insert(own_count, None)  # A line under what is the player's own.
        choices.set_options(options)
        choices.highlighted = (
            choices.get_option_index(highlighted) if highlighted in self._actions else 0
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.run_worker(self._run_action(self._actions[str(event.option.id)]))

    async def _run_action(self, action: Action) -> None:
        try:
            await action()
        except Refusal as refusal:
            self.notify(refusal.message, severity="error", markup=False)
        self.reload()

    def _entries(
        self, lobby: Any, games: list[Any], own: list[Any], offers: list[Any]
    ) -> Iterator[tuple[str, str, Action]]:
        """Yield the key, the label and the action of each menu entry."""
        session, titles = self._session, {game["id"]: game["title"] for game in games}
        pending = self._requester.pending
        if pending and pending.kind == "queue":
            label = f"Leave the queue for {titles[pending.fields['game']]}"
            yield _CANCEL, label, self._requester.cancel
        elif pending and pending.kind == "challenge" and pending.challenge:
            label = f"Withdraw the challenge to {list_text(pending.fields['opponents'])}"
            yield _CANCEL, label, self._requester.cancel
        elif pending and pending.kind == "rematch" and pending.challenge:
            yield _CANCEL, "Withdraw the offer of a rematch", self._requester.cancel
        for offer in session.challenges.values():
            yield from self._answer_entries(offer, titles)
        for match in own:
            yield self._resume_entry(match, titles)
        for offer in offers:
            if offer["challenged"] and offer["host"] == session.name:
                yield self._withdraw_entry(offer, titles)
        yield _CORRESPONDENCE, "Start a correspondence game…", partial(self._open_form, games)
        for game in games:
            yield from self._game_entries(game, lobby)
        own_ids = {match["id"] for match in own}
        for match in lobby["matches"]:
            if match["id"] not in own_ids:
                title = titles.get(match["game"], match["game"])
                label = f"Watch {title}: {' vs '.join(match['players'])}"
                yield match["id"], label, partial(self._open_match, match["id"])

    def _resume_entry(self, match: Any, titles: dict[str, str]) -> tuple[str, str, Action]:
        label = f"Resume {titles.get(match['game'], match['game'])}"
        if rivals := rivals_text(match["players"], match["seat"]):
            label += f" against {rivals}"
        if match["is_my_turn"]:
            label += " (your move)"
            if match["left_ms"] is not None:
                label += f", {duration_text(match['left_ms'])} left"
        elif match["is_out"]:
            label += " (you are out)"
        return match["id"], label, partial(self._open_match, match["id"])

    def _withdraw_entry(self, offer: Any, titles: dict[str, str]) -> tuple[str, str, Action]:
        """Return the entry for a correspondence challenge that waits for its answer."""
        terms = f"{titles.get(offer['game'], offer['game'])}, {time_control_text(offer['clock'])}"
        label = f"Withdraw the challenge to {list_text(offer['challenged'])}: {terms}"
        withdraw = partial(self._session.request, "withdraw", challenge=offer["id"])
        return f"withdraw {offer['id']}", label, withdraw

    async def _open_form(self, games: list[Any]) -> None:
        can_be_rated = not self._session.is_guest
        form = CorrespondenceForm(games, self._requester.challenge, can_be_rated=can_be_rated)
        await self.app.push_screen(form)

    def _answer_entries(
        self, offer: Challenged, titles: dict[str, str]
    ) -> Iterator[tuple[str, str, Action]]:
        """Yield the entries that answer a challenge. One who has accepted may still decline."""
        key, kind = offer["challenge"], "rematch" if "rematch" in offer else "challenge"
        terms = [titles.get(offer["game"], offer["game"]), time_control_text(offer["clock"])]
        terms.append("rated" if offer["rated"] else "unrated")
        if others := [name for name in offer["players"][1:] if name != self._session.name]:
            terms.append(f"with {list_text(others)}")
        what = f"{offer['challenger']}'s {kind}: {', '.join(terms)}"
        if not self._requester.has_accepted(offer):
            yield key, f"Accept {what}", partial(self._requester.accept, offer)
        decline = partial(self._session.request, "decline", challenge=key)
        yield f"decline {key}", f"Decline {what}", decline

    def _opponent_choices(
        self, game: Any, seats: int, lobby: Any
    ) -> Iterator[tuple[list[str], str]]:
        """Yield the opponents that one may challenge to a match of `seats`, with their level.

        Anyone who is online may be the first. The weakest other house bots take the other seats.
        """
        levels = _levels(game)
        order = [*levels, *(bot["name"] for bot in lobby["house"])]
        house = sorted(lobby["house"], key=lambda bot: order.index(bot["name"]))
        online = {
            other["name"]: other["kind"]
            for other in house + lobby["players"]
            if other["name"] != self._session.name
            and game["id"] in (other["games"] or [game["id"]])
        }
        offered: list[set[str]] = []
        for name, kind in online.items():
            fillers = [bot for bot in levels if bot in online and bot != name]
            opponents = [name, *fillers[: seats - 2]]
            if len(opponents) == seats - 1 and set(opponents) not in offered:
                offered.append(set(opponents))
                yield opponents, levels.get(name, kind)

    def _game_entries(self, game: Any, lobby: Any) -> Iterator[tuple[str, str, Action]]:
        game_id, title, request_match = game["id"], game["title"], self._requester.request_match
        terms = time_control_text(lobby["queue_clock"])
        terms += ", unrated for guests" if self._session.is_guest else ", rated"
        for seats in game["seat_counts"]:
            heading = f"{title} for {seats}" if seats > 2 else title
            for opponents, level in self._opponent_choices(game, seats, lobby):
                challenge = partial(
                    request_match, "challenge", opponents=opponents, game=game_id, clock=None
                )
                label = f"{heading}: play {list_text(opponents)} ({level})"
                yield " ".join([game_id, *opponents]), label, challenge
            label = f"{heading}: find {'opponents' if seats > 2 else 'an opponent'} ({terms})"
            queue = partial(request_match, "queue", game=game_id, seats=seats)
            yield f"{game_id} (queue {seats})", label, queue
        if game["has_sandbox"]:
            yield (
                f"{game_id} (sandbox)",
                f"{title}: sandbox",
                partial(request_match, "sandbox", game=game_id),
            )
