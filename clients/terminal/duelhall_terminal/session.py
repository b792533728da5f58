"""What the screens know of the server."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from duelhall import Client
from duelhall.http import Http
from duelhall.link import Link
from duelhall_protocol.messages import Challenged, Message, Ok, State

Guide: TypeAlias = dict[str, Any]


class Session:
    def __init__(self, url: str, token: str) -> None:
        self.name = ""
        self.is_guest = False
        self.is_up = False
        self.running: dict[str, State] = {}
        self.challenges: dict[str, Challenged] = {}
        self.link = Link(partial(Client, url, token))
        self.http = Http(url, token)
        self._guides: dict[str, Guide] = {}

    async def keep(
        self, on_connect: Callable[[], object], on_message: Callable[[Message], object]
    ) -> None:
        async def serve(client: Client) -> None:
            self.name = client.account["name"] if client.account else ""
            self.is_guest = bool(client.account and client.account.get("guest"))
            self.challenges.clear()
            self.running.clear()  # Those that still run are about to be sent again.
            self.is_up = True
            on_connect()
            try:
                async for message in client:
                    self._note(message)
                    on_message(message)
            finally:
                self.is_up = False

        try:
            await self.link.keep(serve)
        finally:
            await self.http.close()

    async def request(self, kind: str, /, **fields: Any) -> Ok:
        return await self.link.insist(lambda client: client.request(kind, **fields))

    async def get(self, path: str) -> Any:
        return await self.link.insist(lambda _: self.http.request("GET", path))

    async def guide(self, rules: str) -> Guide:
        if rules not in self._guides:
            self._guides[rules] = await self.get(f"/rules/{rules}/guide")
        return self._guides[rules]

    def _note(self, message: Message) -> None:
        if message["type"] == "challenged":
            self.challenges[message["challenge"]] = message
        elif message["type"] == "challenge_closed":
            self.challenges.pop(message["challenge"], None)
        elif message["type"] == "state":
            self.challenges.pop(message.get("challenge", ""), None)
            if message["result"]:
                self.running.pop(message["match"], None)
            elif message["seat"] is not None:
                self.running[message["match"]] = message
