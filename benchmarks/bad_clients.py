"""Clients that misbehave, all from 127.0.0.2. `floods.py` runs them against its own server."""

import asyncio
import contextlib
import json
import socket
import sys
from collections.abc import Awaitable, Callable

import msgpack
from websockets.frames import Frame, Opcode

from duelhall_ops.bench.generator import run
from duelhall_ops.serve.open_files import raise_file_limit

Reader = asyncio.StreamReader
Writer = asyncio.StreamWriter

_UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def _frame(**message: object) -> bytes:
    return Frame(Opcode.BINARY, msgpack.packb(message)).serialize(mask=True)


def _request(line: str, body: object = None) -> bytes:
    text = json.dumps(body) if body else ""
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(text)}"
    return f"{line} HTTP/1.1\r\n{head}\r\n\r\n{text}".encode()


async def _upgrade(reader: Reader, writer: Writer) -> None:
    writer.write(_UPGRADE)
    await reader.readuntil(b"\r\n\r\n")


async def _flood(reader: Reader, writer: Writer, data: bytes) -> None:
    writer.write(data)
    while await reader.read(65536):
        if not writer.transport.get_write_buffer_size():
            writer.write(data)


async def flood_messages(reader: Reader, writer: Writer) -> None:
    await _upgrade(reader, writer)
    await _flood(reader, writer, _frame(type="hello") + _frame(type="watch", match="none") * 3000)


async def flood_pings(reader: Reader, writer: Writer) -> None:
    await _upgrade(reader, writer)
    await _flood(reader, writer, Frame(Opcode.PING, b"").serialize(mask=True) * 10_000)


async def never_say_hello(reader: Reader, writer: Writer) -> None:
    await _upgrade(reader, writer)
    await reader.read()


async def never_read(reader: Reader, writer: Writer) -> None:
    writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    await _upgrade(reader, writer)
    writer.write(_frame(type="hello"))
    while not writer.is_closing():
        writer.write(_frame(type="x" * 300) * 50)
        await asyncio.sleep(1)


async def flood_requests(reader: Reader, writer: Writer) -> None:
    while True:
        writer.write(_request("GET /api/v1/matches"))
        await reader.readuntil(b"}")


async def repeat_sign_ins(reader: Reader, writer: Writer) -> None:
    writer.write(_request("POST /api/v1/accounts", {"name": "victim", "password": "long enough"}))
    while True:
        await reader.readuntil(b"}")
        writer.write(_request("POST /api/v1/login", {"name": "victim", "password": "a guess"}))


Behaviour = Callable[[Reader, Writer], Awaitable[None]]

BAD_CLIENTS: dict[str, tuple[Behaviour, int]] = {
    "floods of messages": (flood_messages, 50),
    "floods of pings": (flood_pings, 50),
    "sockets that never say hello": (never_say_hello, 1000),
    "sockets that never read": (never_read, 50),
    "floods of HTTP requests": (flood_requests, 50),
    "bursts of sign-ins": (repeat_sign_ins, 50),
}
"""Each kind of bad client, with how many of it run at once."""


async def _repeat(behaviour: Behaviour, port: int) -> None:
    while True:
        with contextlib.suppress(OSError, EOFError, asyncio.LimitOverrunError):
            reader, writer = await asyncio.open_connection(
                "127.0.0.1", port, local_addr=("127.0.0.2", 0)
            )
            with contextlib.closing(writer):
                await behaviour(reader, writer)
        await asyncio.sleep(1)


async def main(name: str, port: int, scale: float) -> None:
    behaviour, usual = BAD_CLIENTS[name]
    count = round(usual * scale)
    raise_file_limit(count + 100)
    await asyncio.gather(*(_repeat(behaviour, port) for _ in range(count)))


if __name__ == "__main__":
    run(main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
