"""The lobby screen: one menu of matches to start, answer, resume or watch."""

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
from duelhall_terminal.match_request import MatchRequester
from duelhall_terminal.session import Session
from duelhall_terminal.wording import list_text

Action: TypeAlias = Callable[[], Awaitable[object]]

_REFRESH_INTERVAL_S = 3
_CANCEL = "(cancel)"

# The medium, hard and strongest house bots, as in the page's `lobby/levels.js`.
_USUAL_BOTS = ("greedy", "mcts", "minimax")
_BOTS_BY_GAME = {
    "arcomage": ("greedy", "scorer", "mcts"),
    "goofspiel": ("greedy", "mcts", "equilibrium"),
    "rock-paper-scissors": ("rulebase", "equilibrium", "pattern"),
}


def _levels(game: Any) -> dict[str, str]:
    """Return the level of each house bot that has one in a game, weakest first."""
    if not game["can_preview"]:
        return {"house-random": "easy"}
    if not game["is_featured"]:
        return {"house-random": "easy", "house-mcts": "hard", "house-equilibrium": "hard"}
    medium, hard, strongest = _BOTS_BY_GAME.get(game["id"], _USUAL_BOTS)
    return {
        "house-novice": "beginner",
        "house-random": "easy",
        "house-axes": "easy",
        f"house-{medium}": "medium",
        f"house-{hard}": "hard",
        f"house-{strongest}": "strongest",
    }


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
        lobby, games = await self._session.get("/lobby"), await self._session.get("/games")
        absent = "" if lobby["house"] else " No house bot is online."
        waiting = " Waiting for an opponent…" if self._requester.pending else ""
        greeting = f"Duelhall. You are {self._session.name}.{absent}{waiting}"
        self.query_one(Static).update(Text(greeting))
        entries = list(self._entries(lobby, games["games"]))
        old_actions = self._actions
        self._actions = {key: action for key, _, action in entries}
        choices = self.query_one(OptionList)
        highlighted = choices.highlighted_option.id if choices.highlighted_option else None
        if _CANCEL in self._actions and _CANCEL not in old_actions:
            highlighted = _CANCEL
        choices.set_options(Option(Text(label), key) for key, label, _ in entries)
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

    def _entries(self, lobby: Any, games: list[Any]) -> Iterator[tuple[str, str, Action]]:
        """Yield the key, the label and the action of each menu entry."""
        session, titles = self._session, {game["id"]: game["title"] for game in games}
        pending = self._requester.pending
        if pending and pending.kind == "queue":
            label = f"Leave the queue for {titles[pending.fields['game']]}"
            yield _CANCEL, label, self._requester.cancel
        elif pending and pending.kind == "challenge" and pending.challenge:
            label = f"Withdraw the challenge to {list_text(pending.fields['opponents'])}"
            yield _CANCEL, label, self._requester.cancel
        for offer in session.challenges.values():
            yield from self._answer_entries(offer, titles)
        live = sorted(lobby["matches"], key=lambda match: match["id"] not in session.running)
        own = [match for match in live if match["id"] in session.running]
        for match in own:
            is_own_move = session.running[match["id"]]["legal"]
            key, label, show = self._match_entry("Resume", match, titles)
            yield key, f"{label} (your move)" if is_own_move else label, show
        for game in games:
            yield from self._game_entries(game, lobby)
        for match in live[len(own) :]:
            yield self._match_entry("Watch", match, titles)

    def _answer_entries(
        self, offer: Challenged, titles: dict[str, str]
    ) -> Iterator[tuple[str, str, Action]]:
        """Yield the entries that answer a challenge. One who has accepted may still decline."""
        key, pending = offer["challenge"], self._requester.pending
        clock = f"{offer['clock']['initial_ms'] / 60_000:g} min" if offer["clock"] else "untimed"
        terms = [titles.get(offer["game"], offer["game"]), clock]
        terms.append("rated" if offer["rated"] else "unrated")
        if others := [name for name in offer["players"][1:] if name != self._session.name]:
            terms.append(f"with {list_text(others)}")
        what = f"{offer['challenger']}'s challenge: {', '.join(terms)}"
        if not pending or pending.challenge != key:
            accept = partial(self._requester.request_match, "accept", challenge=key)
            yield key, f"Accept {what}", accept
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
        clock = lobby["queue_clock"]
        terms = f"{clock['initial_ms'] / 60_000:g} min + {clock['increment_ms'] / 1000:g} s"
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

    def _match_entry(
        self, verb: str, match: Any, titles: dict[str, str]
    ) -> tuple[str, str, Action]:
        label = (
            f"{verb} {titles.get(match['game'], match['game'])}: {' vs '.join(match['players'])}"
        )
        return match["id"], label, partial(self._open_match, match["id"])
