"""Has the host answer an HTTP request that needs the lobby, whichever node it came to."""

import httpx
from fastapi import Depends, FastAPI, Request, Response

from duelhall_protocol import Refusal
from duelhall_server.api.callers import TheHall
from duelhall_server.api.failures import response_for
from duelhall_server.api.guard import address_of
from duelhall_server.cluster.peers import Elsewhere
from duelhall_server.hall import Hall


class _NotHere(Exception):
    pass


async def _check_hosting(hall: TheHall) -> None:
    if not hall.lobby.is_open:
        raise _NotHere


AT_THE_HOST = [Depends(_check_hosting)]
"""For a route that reads or changes what only the host holds. Its answer must be small."""

_Headers = list[tuple[bytes, bytes]]


class Relay:
    def __init__(self, hall: Hall, app: FastAPI) -> None:
        self._hall = hall
        self._app = app
        hall.peers.offer(self._answer)
        app.exception_handler(_NotHere)(self._pass_on)

    async def _pass_on(self, request: Request, _: _NotHere) -> Response:
        peers, scope = self._hall.peers, request.scope
        target = scope["raw_path"] + b"?" + scope["query_string"]
        asked = (request.method, target, scope["headers"], await request.body(), address_of(scope))
        try:
            # Only what is sure to be undone is tried again.
            status, headers, body = await peers.call_whoever(
                lambda: peers.host, self._answer, *asked, again=Elsewhere
            )
        except Refusal as refusal:
            return response_for(refusal)
        return Response(body, status, headers)

    async def _answer(
        self, method: str, target: bytes, headers: _Headers, body: bytes, address: str
    ) -> tuple[int, dict[str, str], bytes]:
        self._hall.lobby.check_open()
        url = httpx.URL("http://host").copy_with(raw_path=target)
        async with httpx.ASGITransport(self._app, client=(address, 0)) as transport:
            request = httpx.Request(method, url, headers=headers, content=body)
            answer = await transport.handle_async_request(request)
        return answer.status_code, dict(answer.headers), await answer.aread()
