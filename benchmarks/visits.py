"""The things that visitors do in `churn.py`, of which many end badly."""

import asyncio
import random
from collections.abc import Awaitable
from ipaddress import IPv4Address
from typing import Any

import httpx

from duelhall.http import parse_response, socket_url
from duelhall_games import game_ids
from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.pairs import Pair
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.bench.websocket import RawWebSocket
from duelhall_protocol import Code, Refusal

_ADDRESSES = 1000
_GAMES = game_ids()


class Visit:
    """Two new guests, at one of many loopback addresses."""

    def __init__(self, url: str, http: httpx.AsyncClient) -> None:
        self._url = url
        self._http = http
        self._address = str(IPv4Address("127.0.1.1") + random.randrange(_ADDRESSES))
        self._game = random.choice(_GAMES)
        self._wires: list[RawWebSocket] = []

    async def pay(self) -> None:
        self._guests = [await self._new_guest() for _ in range(2)]
        # A deserted match would turn up in any errand after it.
        first = random.sample([self._play, self._dither, self._queue, self._browse], 2)
        try:
            for errand in (*first, random.choice([self._desert, self._loiter])):
                await errand()
                self._leave()
        finally:
            self._leave()

    async def _play(self) -> None:
        pair = Pair(self._guests, self._game, 0, LoadStats())
        self._wires += (client.websocket for client in pair.clients)
        await pair.connect(self._url)
        match = await pair.start_match()
        stays, leaves = await self._enter(None), await self._enter(None)
        for spectator in (stays, leaves):
            await spectator.request("watch", match=match)
        leaves.websocket.abort()
        await pair.play()
        await stays.request("watch", match=match)
        await self._ask("GET", f"/matches/{match}/states")

    async def _desert(self) -> None:
        """The match is left to its clock, or without one to the limit on absence."""
        clock = random.choice([None, {"initial_ms": 1000}])
        _, opponent, challenge = await self._challenge(clock=clock)
        await opponent.request("accept", challenge=challenge)

    async def _dither(self) -> None:
        challenger, opponent, challenge = await self._challenge()
        client, kind = random.choice([(challenger, "withdraw"), (opponent, "decline")])
        await client.request(kind, challenge=challenge)
        await challenger.request("challenge", game=self._game, opponent=self._guests[1].name)

    async def _queue(self) -> None:
        for guest in self._guests:
            await (await self._enter(guest)).request("queue", game=self._game)
        await asyncio.sleep(random.random() / 5)
        self._leave()
        for guest in self._guests:
            states: list[Message] = []
            client = await self._enter(guest, states)
            await client.request("leave_queue", game=self._game)
            for match in {state["match"] for state in states}:
                await _refused(client.request("resign", match=match), Code.MATCH_OVER)

    async def _browse(self) -> None:
        for path in ("/me", "/decks", "/lobby", "/matches", f"/ladders/{self._game}"):
            await self._ask("GET", path, self._guests[0])
        await _refused(self._ask("GET", f"/matches/{random.getrandbits(40)}"), Code.NOT_FOUND)

    async def _loiter(self) -> None:
        """No hello, a token that is nobody's, and nonsense."""
        self._wires.append(silent := RawWebSocket(lambda _: None))
        await silent.open(socket_url(self._url), source=self._address)
        await _refused(self._enter(Guest("nobody", "no token")), Code.UNAUTHORIZED)
        await _refused((await self._enter(None)).request("nonsense"), Code.BAD_MESSAGE)

    async def _challenge(self, **terms: object) -> tuple[Client, Client, str]:
        challenger, opponent = [await self._enter(guest) for guest in self._guests]
        name = self._guests[1].name
        offer = await challenger.request("challenge", game=self._game, opponent=name, **terms)
        return challenger, opponent, offer["challenge"]

    async def _enter(self, guest: Guest | None, states: list[Message] | None = None) -> Client:
        client = Client() if states is None else Client(lambda state, _: states.append(state))
        self._wires.append(client.websocket)
        return await client.connect(self._url, guest.token if guest else None, self._address)

    def _leave(self) -> None:
        while self._wires:
            random.choice([RawWebSocket.close, RawWebSocket.abort])(self._wires.pop())

    async def _new_guest(self) -> Guest:
        made = await self._ask("POST", "/guests")
        return Guest(made["name"], made["token"])

    async def _ask(self, method: str, path: str, guest: Guest | None = None) -> Any:
        headers = {"X-Forwarded-For": self._address}
        if guest:
            headers["Authorization"] = f"Bearer {guest.token}"
        answer = await self._http.request(method, f"{self._url}/api/v1{path}", headers=headers)
        return parse_response(answer.status_code, answer.content)


async def _refused(request: Awaitable[object], expected: Code) -> None:
    try:
        await request
    except Refusal as refusal:
        if refusal.code != expected:
            raise
