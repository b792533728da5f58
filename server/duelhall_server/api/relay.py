"""Has the host answer an HTTP request that needs the lobby, whichever node it came to."""

import asyncio
from typing import Any

from fastapi import Depends, FastAPI, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol import Refusal
from duelhall_server.api.callers import TheHall
from duelhall_server.api.failures import response_for
from duelhall_server.cluster.peers import Elsewhere, procedure
from duelhall_server.hall import Hall


class _NotHere(Exception):
    pass


async def _check_hosting(hall: TheHall) -> None:
    if not hall.lobby.is_open:
        raise _NotHere


AT_THE_HOST = [Depends(_check_hosting)]
"""For a route that reads or changes what only the host holds. Its answer must be small."""

_CARRIED = ("type", "scheme", "method", "path", "query_string", "headers", "client")


class Relay:
    def __init__(self, hall: Hall, app: FastAPI) -> None:
        self._hall = hall
        self._app = app
        hall.peers.offer(self._answer)
        app.exception_handler(_NotHere)(self._pass_on)

    async def _pass_on(self, request: Request, _: _NotHere) -> ASGIApp:
        peers, scope = self._hall.peers, {key: request.scope[key] for key in _CARRIED}
        try:
            # Only what is sure to be undone is tried again.
            events = await peers.call_whoever(
                lambda: peers.host, self._answer, scope, await request.body(), again=Elsewhere
            )
        except Refusal as refusal:
            return response_for(refusal)

        async def respond(_scope: Scope, _receive: Receive, send: Send) -> None:
            for event in events:
                await send(event)

        return respond

    @procedure("http.request")
    async def _answer(self, scope: dict[str, Any], body: bytes) -> list[Message]:
        self._hall.lobby.check_open()
        incoming, events = asyncio.Queue[Message](), list[Message]()
        incoming.put_nowait({"type": "http.request", "body": body})

        async def send(event: Message) -> None:
            events.append(event)

        await self._app(scope, incoming.get, send)
        return events
