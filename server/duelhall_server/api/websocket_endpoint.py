"""Serves `/ws`: answers the opening handshake, and gives the socket to `websocket.py`."""

from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from duelhall_protocol import CODECS, MSGPACK, Code, Refusal
from duelhall_server.api.errors import response_for
from duelhall_server.api.session import SessionServices
from duelhall_server.api.websocket import SocketBatches, WebSocket, serve
from duelhall_server.core.stalls import Stalls


class WebSocketEndpoint:
    """The ASGI application that answers a handshake, and returns when that socket has gone."""

    def __init__(self, services: SessionServices, stalls: Stalls) -> None:
        self._services = services
        self._sockets: set[WebSocket] = set()
        self._batches = SocketBatches(stalls)
        self._is_stopping = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        socket = WebSocket(self._services.settings, self._batches)
        try:
            subprotocol = _choose_subprotocol(scope)
            rejection = socket.accept(scope, subprotocol)
        except Refusal as refusal:
            rejection = response_for(refusal)
        if rejection:
            rejection.headers["Connection"] = "close"
            await rejection(scope, receive, send)
            return
        self._sockets.add(socket)
        try:
            if self._is_stopping:
                socket.shut_down()
            codec = CODECS[subprotocol] if subprotocol else MSGPACK
            await serve(self._services, socket, codec, scope)
            # It counts against its address for as long as it holds a file and a buffer.
            await socket.lost.wait()
        finally:
            self._sockets.remove(socket)

    def shut_down(self) -> None:
        """Close every socket with 1012, and also those that open later."""
        self._is_stopping = True
        for socket in self._sockets:
            socket.shut_down()


def _choose_subprotocol(scope: Scope) -> str | None:
    """Return the first known subprotocol that is offered. Refuse if all are unknown."""
    offered = ",".join(Headers(scope=scope).getlist("sec-websocket-protocol"))
    names = offered.replace(",", " ").split()
    known = next((name for name in names if name in CODECS), None)
    if names and not known:
        raise Refusal(Code.BAD_MESSAGE, f"the subprotocols are {' and '.join(CODECS)}")
    return known
