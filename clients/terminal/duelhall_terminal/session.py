"""The connection to the server, which the screens share."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from duelhall import Client
from duelhall.http import HttpClient
from duelhall.reconnect import ReconnectingClient
from duelhall_protocol.messages import Challenged, Message, Ok, State

Guide: TypeAlias = dict[str, Any]


class Session:
    """Sends requests, and tracks the account's running matches and open challenges."""

    def __init__(self, url: str, token: str) -> None:
        self.name = ""
        self.is_guest = False
        self.is_connected = False
        self.running: dict[str, State] = {}
        self.challenges: dict[str, Challenged] = {}
        self.link = ReconnectingClient(partial(Client, url, token))
        self.http = HttpClient(url, token)
        self._guides: dict[str, Guide] = {}

    async def stay_connected(
        self, on_connect: Callable[[], object], on_message: Callable[[Message], object]
    ) -> None:
        """Connect, reconnecting as needed, and pass each message to `on_message`."""

        async def serve(client: Client) -> None:
            self.name = client.account["name"] if client.account else ""
            self.is_guest = bool(client.account and client.account.get("guest"))
            self.challenges.clear()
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
        elif message["type"] == "state":
            self.challenges.pop(message.get("challenge", ""), None)
            if message["result"]:
                self.running.pop(message["match"], None)
            elif message["seat"] is not None:
                self.running[message["match"]] = message
