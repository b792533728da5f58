"""`/ws`: moves frames between a websocket and its session."""

import asyncio
import contextlib
from collections import Counter

from starlette.types import Receive, Scope, Send

from duelhall_protocol import CODECS, MSGPACK, CloseCode, Code, Refusal
from duelhall_server.api.failures import response_for
from duelhall_server.api.guard import address_of
from duelhall_server.api.session import Session
from duelhall_server.api.transport import HANG_UP
from duelhall_server.connection import Connection
from duelhall_server.hall import Hall


class SocketEndpoint:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._open: Counter[str] = Counter()
        hall.metrics.connections.set_function(self._open.total)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address = address_of(scope)
        offered = [name for name in scope["subprotocols"] if name]
        subprotocol = next((name for name in offered if name in CODECS), None)
        try:
            self._hall.limiter.address_connections.check(self._open[address])
            if offered and not subprotocol:
                raise Refusal(Code.BAD_MESSAGE, f"the subprotocols are {' and '.join(CODECS)}")
        except Refusal as refusal:
            await response_for(refusal)(scope, receive, send)
            return
        self._open[address] += 1
        try:
            await receive()
            with contextlib.suppress(OSError):
                await send({"type": "websocket.accept", "subprotocol": subprotocol})
            await self._serve(scope, receive, send, subprotocol)
        finally:
            self._open[address] -= 1
            if not self._open[address]:
                del self._open[address]

    async def _serve(
        self, scope: Scope, receive: Receive, send: Send, subprotocol: str | None
    ) -> None:
        hall, settings = self._hall, self._hall.settings

        def on_close() -> None:
            hall.leave(connection)
            scope["extensions"][HANG_UP](settings.close_ms / 1000)

        def on_silence() -> None:
            if not session.greeted:
                connection.close(CloseCode.REFUSED, f"no hello within {settings.hello_ms} ms")

        codec = CODECS[subprotocol] if subprotocol else MSGPACK
        connection = Connection(codec, settings.outbox_bytes, on_close)
        session = Session(hall, connection)
        sender = asyncio.create_task(_send_all(connection, send))
        silence = asyncio.get_running_loop().call_later(settings.hello_ms / 1000, on_silence)
        try:
            # Nothing cancels this loop, so a request is never cut off between commit and adoption.
            while (event := await receive())["type"] == "websocket.receive":
                await connection.make_room()
                if not connection.closing:
                    await session.handle(event["text"] if "text" in event else event["bytes"])
        finally:
            silence.cancel()
            sender.cancel()
            connection.close(1000, "")
            # Again, for whatever a request added after the connection began to close.
            hall.leave(connection)


async def _send_all(connection: Connection, send: Send) -> None:
    try:
        while (frame := await connection.next_frame()) is not None:
            await send({"type": "websocket.send", "text" if type(frame) is str else "bytes": frame})
        code, reason = connection.closing or (1000, "")
        await send({"type": "websocket.close", "code": int(code), "reason": reason})
    except (OSError, RuntimeError):
        # The peer has gone, or uvicorn has closed the socket itself, which it reports as misuse.
        connection.close(1000, "")
