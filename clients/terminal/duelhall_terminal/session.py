"""The connection to the server, which the screens share."""

import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

from duelhall import Client, Refusal
from duelhall.http import HttpClient
from duelhall.reconnect import ReconnectingClient
from duelhall.reviews import fetch_review
from duelhall_protocol.messages import Challenged, Message, Ok, SeatAway, State

Guide: TypeAlias = dict[str, Any]


def is_correspondence(clock: Mapping[str, object] | None) -> bool:
    return clock is not None and "days" in clock


class Session:
    """Sends requests, and tracks the account's running matches and open challenges."""

    def __init__(self, url: str, token: str) -> None:
        self.name = ""
        self.is_guest = False
        self.is_connected = False
        self.running: dict[str, State] = {}
        self.received_at: dict[str, float] = {}
        """When the state of each running match came, by `time.monotonic`."""

        self.absences: dict[str, tuple[list[SeatAway], float]] = {}
        """Who is away from a match, and when the server said so."""

        self.challenges: dict[str, Challenged] = {}
        self.link = ReconnectingClient(partial(Client, url, token))
        self.http = HttpClient(url, token)
        self._guides: dict[str, Guide] = {}
        self._reviewable: set[str] | None = None

    async def stay_connected(
        self, on_connect: Callable[[], object], on_message: Callable[[Message], object]
    ) -> None:
        """Connect, reconnecting as needed, and pass each message to `on_message`."""

        async def serve(client: Client) -> None:
            self.name = client.account["name"] if client.account else ""
            self.is_guest = bool(client.account and client.account.get("guest"))
            self.challenges.clear()
            self.absences.clear()
            self.running.clear()  # The server is about to resend those still running.
            self.is_connected = True
            on_connect()
            try:
                async for message in client:
                    self._track(message)
                    on_message(message)
            finally:
                self.is_connected = False

        try:
            await self.link.run(serve)
        finally:
            await self.http.close()

    async def request(self, kind: str, /, **fields: Any) -> Ok:
        return await self.link.call_with_retry(lambda client: client.request(kind, **fields))

    async def request_once(self, kind: str, /, **fields: Any) -> Ok:
        """Send a request that is not worth waiting for. A busy server's refusal is raised too."""

        async def attempt(client: Client) -> Ok | Refusal:
            try:
                return await client.request(kind, **fields)
            except Refusal as refusal:
                return refusal

        if isinstance(answer := await self.link.call_with_retry(attempt), Refusal):
            raise answer
        return answer

    async def can_review(self, game: str) -> bool:
        if self._reviewable is None:
            games = (await self.get("/games"))["games"]
            self._reviewable = {each["id"] for each in games if each["can_review"]}
        return game in self._reviewable

    async def review(self, match: str, on_progress: Callable[[float], object]) -> dict[str, Any]:
        return await fetch_review(self.http, match, on_progress)

    def rematch_offer(self, match: str) -> Challenged | None:
        """Return another player's open challenge to play this match again."""
        return next((c for c in self.challenges.values() if c.get("rematch") == match), None)

    def awaiting_move(self) -> list[State]:
        """Return the states of the matches that await the account's move, the most urgent first."""

        def deadline(state: State) -> float:
            clocks = state["clocks"]
            left_s = clocks[state["to_move"]] / 1000 if clocks else math.inf
            return self.received_at[state["match"]] + left_s

        return sorted((state for state in self.running.values() if state["legal"]), key=deadline)

    async def get(self, path: str) -> Any:
        return await self.link.call_with_retry(lambda _: self.http.request("GET", path))

    async def guide(self, rules: str) -> Guide:
        """Return the guide to a set of rules, fetching it once."""
        if rules not in self._guides:
            self._guides[rules] = await self.get(f"/rules/{rules}/guide")
        return self._guides[rules]

    def _track(self, message: Message) -> None:
        if message["type"] == "challenged":
            self.challenges[message["challenge"]] = message
        elif message["type"] == "challenge_accepted":
            if offer := self.challenges.get(message["challenge"]):
                offer["accepted"] = message["accepted"]
        elif message["type"] == "challenge_closed":
            self.challenges.pop(message["challenge"], None)
        elif message["type"] == "away":
            self._track_absences(message["match"], message["away"])
        elif message["type"] == "state":
            match = message["match"]
            self.challenges.pop(message.get("challenge", ""), None)
            self._track_absences(match, message.get("away", []))
            if message["result"]:
                self.running.pop(match, None)
                self.received_at.pop(match, None)
            elif message["seat"] is not None:
                self.running[match], self.received_at[match] = message, time.monotonic()

    def _track_absences(self, match: str, away: list[SeatAway]) -> None:
        if away:
            self.absences[match] = (away, time.monotonic())
        else:
            self.absences.pop(match, None)
