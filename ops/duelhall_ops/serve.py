"""`serve`, and `up`, which is `serve` with the house bots beside it."""

import asyncio
import gc
import json
import logging
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from socket import socket
from urllib.parse import urlsplit

from uvicorn.loops.auto import auto_loop_factory

from duelhall.stopping import run_until_stopped
from duelhall_ops.files import allow_files
from duelhall_protocol import DuelhallError
from duelhall_server.app.listener import listen, url_of
from duelhall_server.app.server import RunningServer, run_server
from duelhall_server.core.settings import Settings

log = logging.getLogger("duelhall_server")

_HOUSE_STOP_SECONDS = 5
_REJOIN_SECONDS = 2

_FILES = 2**20

# The moves that wait for one commit are more objects than Python's 700, and most are soon freed.
# Far more would make each collection a pause that players feel.
_YOUNG_OBJECTS = 3000

OnReady = Callable[[str, list[str]], None]


def serve(
    settings: Settings, on_ready: OnReady, *, with_house: bool, shared: socket | None = None
) -> None:
    """`shared` is a port that other processes listen on too."""

    async def main() -> None:
        async with AsyncExitStack() as house, AsyncExitStack() as stack:
            # The house could not check a certificate that is for a public name, or from a private
            # authority, so it gets a port of its own on loopback.
            needs_port = with_house and settings.tls_cert
            plain = house.enter_context(listen("127.0.0.1", 0)) if needs_port else None
            start = partial(run_server, shared=shared, plain=plain)
            server = await stack.enter_async_context(start(settings))
            if with_house:
                house_url = url_of(plain) if plain else server.url
                await house.enter_async_context(_house(settings, house_url))
            # All that is loaded by now stays. Each search of it for garbage would stall play.
            gc.freeze()
            gc.set_threshold(_YOUNG_OBJECTS)
            on_ready(server.url, server.lan_urls)
            same_port = settings.model_copy(update={"port": urlsplit(server.url).port})
            try:
                while await server.retired.wait():
                    await stack.aclose()
                    gc.unfreeze()  # Or all that the old node held would stay.
                    server = await _rejoin(stack, partial(start, same_port))
                    gc.collect()
                    gc.freeze()
            finally:
                where = (
                    "on other nodes" if server.application.peers.streams else "at the next start"
                )
                message = "stopping; %d running matches will go on %s"
                log.info(
                    message, len(server.application.matches), where, extra={"event": "stopping"}
                )
                await house.aclose()

    allow_files(_FILES)
    run_until_stopped(main(), auto_loop_factory())


async def _rejoin(
    stack: AsyncExitStack, start: Callable[[], AbstractAsyncContextManager[RunningServer]]
) -> RunningServer:
    """Starts the server again as a new node, which remembers nothing, until that succeeds."""
    while True:
        try:
            server = await stack.enter_async_context(start())
        except DuelhallError as problem:
            log.warning("this node cannot rejoin yet: %s", problem)
            await asyncio.sleep(_REJOIN_SECONDS)
        else:
            log.info("this node is back in the service", extra={"event": "rejoined"})
            return server


@asynccontextmanager
async def _house(settings: Settings, url: str) -> AsyncIterator[None]:
    # In a session of its own it misses the terminal's Ctrl-C, and is stopped in good order here.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "duelhall_ops.house_child"),
        stdin=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    assert child.stdin
    child.stdin.write(json.dumps([settings.db, url, settings.log_format]).encode() + b"\n")
    try:
        yield
    finally:
        child.stdin.close()
        try:
            async with asyncio.timeout(_HOUSE_STOP_SECONDS):
                await child.wait()
        except TimeoutError:
            child.kill()
            await child.wait()
