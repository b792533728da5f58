"""Has the host answer an HTTP request that needs the lobby, whichever node it came to."""

import asyncio
from typing import Any

from fastapi import Depends, FastAPI, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol import Refusal
from duelhall_server.api.dependencies import TheHall
from duelhall_server.api.errors import response_for
from duelhall_server.app.application import Application
from duelhall_server.rpc.peers import WrongNodeError, procedure


class _NotHere(Exception):
    pass


async def _check_hosting(application: TheHall) -> None:
    if not application.lobby.is_open:
        raise _NotHere


LEADER_ONLY = [Depends(_check_hosting)]
"""For a route that reads or changes what only the host holds. Its answer must be small."""

_CARRIED = ("type", "scheme", "method", "path", "query_string", "headers", "client")


class LeaderProxy:
    def __init__(self, application: Application, app: FastAPI) -> None:
        self._application = application
        self._app = app
        application.peers.register(self._answer)
        app.exception_handler(_NotHere)(self._pass_on)

    async def _pass_on(self, request: Request, _: _NotHere) -> ASGIApp:
        peers, scope = self._application.peers, {key: request.scope[key] for key in _CARRIED}
        try:
            # Only what is sure to be undone is tried again.
            events = await peers.call_current(
                lambda: peers.leader,
                self._answer,
                scope,
                await request.body(),
                again=WrongNodeError,
            )
        except Refusal as refusal:
            return response_for(refusal)

        async def respond(_scope: Scope, _receive: Receive, send: Send) -> None:
            for event in events:
                await send(event)

        return respond

    @procedure("http.request")
    async def _answer(self, scope: dict[str, Any], body: bytes) -> list[Message]:
        self._application.lobby.check_open()
        incoming, events = asyncio.Queue[Message](), list[Message]()
        incoming.put_nowait({"type": "http.request", "body": body})

        async def send(event: Message) -> None:
            events.append(event)

        await self._app(scope, incoming.get, send)
        return events
