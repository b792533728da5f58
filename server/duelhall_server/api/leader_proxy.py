"""Forwards an HTTP request to the leader, if its route needs what only the leader holds."""

import asyncio
from typing import Any

from fastapi import Depends, FastAPI, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol import Refusal
from duelhall_server.api.dependencies import Inject
from duelhall_server.api.errors import response_for
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.rpc.peers import Peers, WrongNodeError, procedure

_FORWARDED_KEYS = ("type", "scheme", "method", "path", "query_string", "headers", "client")


class _NotLeaderError(Exception):
    pass


async def _require_leader(lobby: Inject[Lobby]) -> None:
    if not lobby.is_open:
        raise _NotLeaderError


LEADER_ONLY = [Depends(_require_leader)]
"""Makes a route run on the leader. Its response must be small, as it is not streamed."""


class LeaderProxy:
    """Installs itself in an application, to forward requests and to answer forwarded ones."""

    def __init__(self, app: FastAPI, peers: Peers, lobby: Lobby) -> None:
        self._app = app
        self._peers = peers
        self._lobby = lobby
        peers.register(self._answer)
        app.exception_handler(_NotLeaderError)(self._forward)

    async def _forward(self, request: Request, _: _NotLeaderError) -> ASGIApp:
        peers, scope = self._peers, {key: request.scope[key] for key in _FORWARDED_KEYS}
        body = await request.body()
        try:
            # A leader that was lost may have carried the request out, so that is not retried.
            events = await peers.call_current(
                lambda: peers.leader, self._answer, scope, body, retry_on=WrongNodeError
            )
        except Refusal as refusal:
            return response_for(refusal)

        async def respond(_scope: Scope, _receive: Receive, send: Send) -> None:
            for event in events:
                await send(event)

        return respond

    @procedure("http.request")
    async def _answer(self, scope: dict[str, Any], body: bytes) -> list[Message]:
        """Run a forwarded request, and return the ASGI events of its response."""
        self._lobby.check_open()
        incoming, events = asyncio.Queue[Message](), list[Message]()
        incoming.put_nowait({"type": "http.request", "body": body})

        async def send(event: Message) -> None:
            events.append(event)

        await self._app(scope, incoming.get, send)
        return events
