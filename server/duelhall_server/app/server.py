"""Runs a server for as long as a `with` block lasts."""

import asyncio
import random
import socket
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from typing import Any, NamedTuple, cast

import uvicorn
from sqlalchemy import Engine
from starlette.types import ASGIApp

from duelhall_games import Game, game_ids, load_game
from duelhall_protocol import MAX_FRAME_BYTES
from duelhall_protocol.extras import require_extra
from duelhall_server.api.app import make_app
from duelhall_server.api.hosts import KnownHosts
from duelhall_server.api.http_wire import HttpWire
from duelhall_server.api.socket_wire import SocketWire
from duelhall_server.app.application import Application
from duelhall_server.app.listener import lan_urls, listen, url_of
from duelhall_server.app.tls import Certificate, certificate_of
from duelhall_server.core.settings import Settings
from duelhall_server.db.database import Database
from duelhall_server.db.opening import open_to_serve, open_to_share

_CLOSING_SECONDS = 0.5


class RunningServer(NamedTuple):
    url: str
    application: Application
    engine: Engine
    lan_urls: list[str]
    retired: asyncio.Event
    """Set if the other nodes have gone on without this one. It must then be started anew."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to whoever started the server, who has more to stop."""
        yield

    def abort_closing_tls(self) -> None:
        """Closing TLS waits for the peer's answer, which an idle HTTP client never sends."""
        for connection in list(self.server_state.connections):
            if self.config.is_ssl and connection.transport.is_closing():
                connection.transport.abort()


@asynccontextmanager
async def run_server(
    settings: Settings,
    games: Iterable[Game] | None = None,
    rng: random.Random | None = None,
    shared: socket.socket | None = None,
    plain: socket.socket | None = None,
) -> AsyncIterator[RunningServer]:
    """`shared` is a port that other processes listen on too, in place of that in `settings`.

    `plain` is a second port, which never has TLS.
    """
    async with AsyncExitStack() as stack:
        certificate = certificate_of(settings)
        # The port first: if it is busy, the database is never touched.
        listener = shared.dup() if shared else listen(settings.host, settings.port)
        stack.enter_context(listener)
        games = games or map(load_game, game_ids())
        node = None
        if settings.nats:
            require_extra("cluster", "nats", "psycopg")
            from duelhall_server.cluster.node import Node  # A lone server needs no NATS.

            engine = stack.enter_context(open_to_share(settings.db))
            node = Node(settings, engine)
            application = Application(settings, node.database, games, peers=node.peers, rng=rng)
        else:
            engine = stack.enter_context(open_to_serve(settings.db))
            application = Application(
                settings, Database(engine, settings.storage_ms), games, rng=rng
            )
        stack.push_async_callback(application.database.close)
        stack.push_async_callback(application.close)
        names = [settings.host, *settings.public_hosts, *(certificate.hosts if certificate else ())]
        app = make_app(application.services, KnownHosts(listener.getsockname()[0], names))
        membership = await stack.enter_async_context(AsyncExitStack())
        if node:
            membership.push_async_callback(node.leave)
            await node.enter()
        await application.open(node.meet if node else None)
        servers = {_Server(_configure(application, app, certificate)): listener}
        if plain:
            servers[_Server(_configure(application, app, None))] = stack.enter_context(plain.dup())
        running = asyncio.gather(*(server.serve([port]) for server, port in servers.items()))
        try:
            retired = node.retired if node else asyncio.Event()
            url, others = url_of(listener, certificate), lan_urls(listener, certificate)
            yield RunningServer(url, application, engine, others, retired)
        finally:
            await application.stop_pairing()
            application.is_draining = node is not None
            for server in servers:
                server.should_exit = True
            # A slow client must not keep this node's matches from the others.
            await asyncio.wait([running], timeout=_CLOSING_SECONDS)
            for server in servers:
                server.abort_closing_tls()
            await membership.aclose()
            await running


def _configure(
    application: Application, app: ASGIApp, certificate: Certificate | None
) -> uvicorn.Config:
    settings = application.settings
    return uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        ssl_context_factory=(lambda *_: certificate.context) if certificate else None,
        http=cast(Any, partial(HttpWire, settings, application.limiter)),
        ws=cast(Any, partial(SocketWire, settings)),
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=settings.keepalive_ms / 1000,
        ws_ping_timeout=settings.keepalive_ms / 1000,
        # By default uvicorn would believe any local client's word about its own address.
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        server_header=False,
        timeout_graceful_shutdown=3,
        log_config=None,
        log_level="error",  # Its warnings are one for each malformed request.
        access_log=False,
    )
