"""`/ws`: hands a websocket's frames to its session."""

import asyncio
import contextlib

from starlette.types import Receive, Scope, Send

from duelhall_protocol import CODECS, MSGPACK, CloseCode, Code, Codec, Refusal
from duelhall_server.api.admission import address_of
from duelhall_server.api.errors import response_for
from duelhall_server.api.session import Session, SessionServices
from duelhall_server.api.socket_wire import WIRE
from duelhall_server.connections.connection import Connection


class SocketEndpoint:
    def __init__(self, services: SessionServices) -> None:
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        offered = [name for name in scope["subprotocols"] if name]
        subprotocol = next((name for name in offered if name in CODECS), None)
        if offered and not subprotocol:
            refusal = Refusal(Code.BAD_MESSAGE, f"the subprotocols are {' and '.join(CODECS)}")
            await response_for(refusal)(scope, receive, send)
            return
        await receive()
        with contextlib.suppress(OSError):
            await send({"type": "websocket.accept", "subprotocol": subprotocol})
        await self._serve(scope, receive, CODECS[subprotocol] if subprotocol else MSGPACK)
        # It counts against its address for as long as it takes up a file and a buffer.
        await scope["extensions"][WIRE].gone

    async def _serve(self, scope: Scope, receive: Receive, codec: Codec) -> None:
        services, settings = self._services, self._services.settings

        def on_silence() -> None:
            if not session.greeted:
                connection.close(CloseCode.REFUSED, f"no hello within {settings.hello_ms} ms")

        wire = scope["extensions"][WIRE]
        connection = Connection(
            wire, codec, settings.outbox_bytes, lambda: services.on_close(connection)
        )
        connection.address = address_of(scope)
        session = Session(services, connection)
        silence = asyncio.get_running_loop().call_later(settings.hello_ms / 1000, on_silence)
        try:
            # Nothing cancels this loop, so a request is never cut off between commit and adoption.
            while (event := await receive())["type"] == "websocket.receive":
                await connection.make_room()
                if connection.closing:
                    break
                await session.handle(event.get("bytes", event.get("text")))
        finally:
            silence.cancel()
            connection.close(1000, "")
            # Again, for whatever a request added after the connection began to close.
            services.on_close(connection)
