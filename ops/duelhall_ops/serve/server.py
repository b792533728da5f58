"""`duelhall serve`, and `duelhall up`, which also runs the house bots and a runner as children."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from socket import socket
from urllib.parse import urlsplit

from uvicorn.loops.auto import auto_loop_factory

from duelhall.signals import run_until_stopped
from duelhall.supervisor import start_isolated
from duelhall_ops.serve.garbage import GarbageCollector
from duelhall_ops.serve.judge_process import ProcessJudge
from duelhall_ops.serve.open_files import raise_file_limit, reserve_descriptors
from duelhall_ops.serve.runner_process import keep_runner
from duelhall_ops.serve.tasks import in_background
from duelhall_protocol import DuelhallError
from duelhall_server.app.application import Application
from duelhall_server.app.listener import listen, url_of
from duelhall_server.app.server import RunningServer, run_server
from duelhall_server.core.settings import Settings

log = logging.getLogger("duelhall_server")

_HOUSE_STOP_TIMEOUT_S = 5
_REJOIN_DELAY_S = 2

_OPEN_FILES = 2**20
_RESERVED_DESCRIPTORS = 2**16  # Each takes 8 bytes.

OnReady = Callable[[str, list[str]], None]
"""Called with the server's address, and its addresses on the local network."""


def serve(
    settings: Settings,
    on_ready: OnReady,
    *,
    with_house: bool,
    with_runner: bool = False,
    shared: socket | None = None,
) -> None:
    """Run one node until Ctrl-C, and start it afresh whenever its cluster retires it.

    `shared` is a listening socket that other nodes accept connections from too.
    """

    async def main() -> None:
        async with AsyncExitStack() as children, AsyncExitStack() as stack:
            # The children could not check a certificate that is for a public name, or from a
            # private authority, so they get a port of their own on loopback.
            needs_port = (with_house or with_runner) and settings.tls_cert
            plain = children.enter_context(listen("127.0.0.1", 0)) if needs_port else None
            start = partial(run_server, shared=shared, plain=plain, judge=ProcessJudge())
            server = await stack.enter_async_context(start(settings))
            own_url = url_of(plain) if plain else server.url
            if with_house:
                await children.enter_async_context(_house_process(settings, own_url))
            if with_runner:
                runner = keep_runner(settings, own_url, lambda: server.application)
                await children.enter_async_context(in_background([runner]))
            # What is loaded by now lasts, and searching it for garbage would stall play.
            collector = GarbageCollector(lambda: _load(server.application))
            collector.freeze()
            await children.enter_async_context(in_background([collector.run()]))
            on_ready(server.url, server.lan_urls)
            same_port = settings.model_copy(update={"port": urlsplit(server.url).port})
            try:
                while await server.retired.wait():
                    await stack.aclose()
                    gc.unfreeze()  # Otherwise the old node's objects would never be freed.
                    server = await _rejoin(stack, partial(start, same_port))
                    gc.collect()
                    collector.freeze()
            finally:
                _log_stopping(server.application)
                await children.aclose()

    reserve_descriptors(min(raise_file_limit(_OPEN_FILES), _RESERVED_DESCRIPTORS))
    run_until_stopped(main(), auto_loop_factory())


def _load(application: Application) -> int:
    limiter = application.limiter
    connections = limiter.sockets.held.total() + limiter.http_connections.held.total()
    return connections + len(application.matches)


def _log_stopping(application: Application) -> None:
    where = "on other nodes" if application.peers.streams else "at the next start"
    message = "stopping; %d running matches will go on %s"
    log.info(message, len(application.matches), where, extra={"event": "stopping"})


async def _rejoin(
    stack: AsyncExitStack, start: Callable[[], AbstractAsyncContextManager[RunningServer]]
) -> RunningServer:
    """Start the server as a new node, and keep trying until that succeeds."""
    while True:
        try:
            server = await stack.enter_async_context(start())
        except DuelhallError as error:
            log.warning("this node cannot rejoin yet: %s", error)
            await asyncio.sleep(_REJOIN_DELAY_S)
        else:
            log.info("this node is back in the service", extra={"event": "rejoined"})
            return server


@asynccontextmanager
async def _house_process(settings: Settings, url: str) -> AsyncIterator[None]:
    # Imported here, so that a server without the house does not load the SDK's client.
    from duelhall_ops.serve.house import run_as_child

    arguments = (settings.db, url, settings.log_format)
    house = start_isolated(run_as_child, *arguments, grace_s=_HOUSE_STOP_TIMEOUT_S)
    try:
        yield
    finally:
        await house.in_thread(house.stop)
