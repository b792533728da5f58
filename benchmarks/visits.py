"""The visits that `churn.py` makes. Many of them end badly on purpose."""

import asyncio
import random
from collections.abc import Awaitable
from ipaddress import IPv4Address
from typing import Any

import httpx

from duelhall.http import parse_response, socket_url
from duelhall_games import game_ids, load_game
from duelhall_games.seating import why_not_two_in_turn
from duelhall_ops.bench.client import Client, Message
from duelhall_ops.bench.guests import Guest
from duelhall_ops.bench.pairs import Pair
from duelhall_ops.bench.stats import LoadStats
from duelhall_ops.bench.websocket import RawWebSocket
from duelhall_protocol import Code, Refusal

_ADDRESSES = 1000
# `Pair` plays only games in which the seats take turns.
_GAMES = [each for each in game_ids() if not why_not_two_in_turn(load_game(each))]


class Visit:
    """Two new guests at one of many loopback addresses, who do a few random things and leave."""

    def __init__(self, url: str, http: httpx.AsyncClient) -> None:
        self._url = url
        self._http = http
        self._address = str(IPv4Address("127.0.1.1") + random.randrange(_ADDRESSES))
        self._game = random.choice(_GAMES)
        self._websockets: list[RawWebSocket] = []

    async def run(self) -> None:
        self._guests = [await self._new_guest() for _ in range(2)]
        # An abandoned match would disturb any later activity, so it comes last.
        first = random.sample([self._play, self._cancel_challenge, self._queue, self._browse], 2)
        try:
            for activity in (*first, random.choice([self._abandon_match, self._misbehave])):
                await activity()
                self._disconnect()
        finally:
            self._disconnect()

    async def _play(self) -> None:
        pair = Pair(self._guests, self._game, 0, LoadStats())
        self._websockets += (client.websocket for client in pair.clients)
        await pair.connect(self._url)
        match = await pair.start_match()
        stays, leaves = await self._connect(None), await self._connect(None)
        for spectator in (stays, leaves):
            await spectator.request("watch", match=match)
        leaves.websocket.abort()
        await pair.play()
        await stays.request("watch", match=match)
        await self._request("GET", f"/matches/{match}/states")

    async def _abandon_match(self) -> None:
        """Start a match and leave it to its clock or, if untimed, to the limit on absence."""
        clock = random.choice([None, {"initial_ms": 1000}])
        _, opponent, challenge = await self._challenge(clock=clock)
        await opponent.request("accept", challenge=challenge)

    async def _cancel_challenge(self) -> None:
        challenger, opponent, challenge = await self._challenge()
        client, kind = random.choice([(challenger, "withdraw"), (opponent, "decline")])
        await client.request(kind, challenge=challenge)
        await challenger.request("challenge", game=self._game, opponent=self._guests[1].name)

    async def _queue(self) -> None:
        for guest in self._guests:
            await (await self._connect(guest)).request("queue", game=self._game)
        await asyncio.sleep(random.random() / 5)
        self._disconnect()
        for guest in self._guests:
            states: list[Message] = []
            client = await self._connect(guest, states)
            await client.request("leave_queue", game=self._game)
            for match in {state["match"] for state in states}:
                await _ignore_refusal(client.request("resign", match=match), Code.MATCH_OVER)

    async def _browse(self) -> None:
        for path in ("/me", "/decks", "/lobby", "/matches", f"/ladders/{self._game}"):
            await self._request("GET", path, self._guests[0])
        await _ignore_refusal(
            self._request("GET", f"/matches/{random.getrandbits(40)}"), Code.NOT_FOUND
        )

    async def _misbehave(self) -> None:
        """Connect without a hello, send an unknown token, and send an unknown request."""
        self._websockets.append(silent := RawWebSocket(lambda _: None))
        await silent.open(socket_url(self._url), source=self._address)
        await _ignore_refusal(self._connect(Guest("nobody", "no token")), Code.UNAUTHORIZED)
        await _ignore_refusal((await self._connect(None)).request("nonsense"), Code.BAD_MESSAGE)

    async def _challenge(self, **terms: object) -> tuple[Client, Client, str]:
        challenger, opponent = [await self._connect(guest) for guest in self._guests]
        name = self._guests[1].name
        offer = await challenger.request("challenge", game=self._game, opponent=name, **terms)
        return challenger, opponent, offer["challenge"]

    async def _connect(self, guest: Guest | None, states: list[Message] | None = None) -> Client:
        client = Client() if states is None else Client(lambda state, _: states.append(state))
        self._websockets.append(client.websocket)
        return await client.connect(self._url, guest.token if guest else None, self._address)

    def _disconnect(self) -> None:
        while self._websockets:
            random.choice([RawWebSocket.close, RawWebSocket.abort])(self._websockets.pop())

    async def _new_guest(self) -> Guest:
        made = await self._request("POST", "/guests")
        return Guest(made["name"], made["token"])

    async def _request(self, method: str, path: str, guest: Guest | None = None) -> Any:
        headers = {"X-Forwarded-For": self._address}
        if guest:
            headers["Authorization"] = f"Bearer {guest.token}"
        answer = await self._http.request(method, f"{self._url}/api/v1{path}", headers=headers)
        return parse_response(answer.status_code, answer.content)


async def _ignore_refusal(request: Awaitable[object], expected: Code) -> None:
    try:
        await request
    except Refusal as refusal:
        if refusal.code != expected:
            raise
