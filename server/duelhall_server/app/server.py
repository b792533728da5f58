"""Starts a server, alone or as one node of several, and stops it in order."""

import asyncio
import random
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import NamedTuple

from sqlalchemy import Engine

from duelhall_games import Game, game_ids, load_game
from duelhall_protocol.extras import require_extra
from duelhall_server.api.app import make_app
from duelhall_server.api.hosts import KnownHosts
from duelhall_server.api.http_server import HttpServer
from duelhall_server.api.session import SessionServices
from duelhall_server.api.websocket_endpoint import WebSocketEndpoint
from duelhall_server.app.application import Application
from duelhall_server.app.listener import lan_urls, listen, url_of
from duelhall_server.app.tls import certificate_of
from duelhall_server.core.settings import Settings
from duelhall_server.db.database import Database
from duelhall_server.db.opening import open_as_node, open_to_serve
from duelhall_server.reviews.judge import Judge


class RunningServer(NamedTuple):
    """A server that is ready for clients."""

    url: str
    application: Application
    engine: Engine
    lan_urls: list[str]
    retired: asyncio.Event
    """Set if the other nodes have gone on without this one. It must then be started anew."""


@asynccontextmanager
async def run_server(
    settings: Settings,
    games: Iterable[Game] | None = None,
    rng: random.Random | None = None,
    shared: socket.socket | None = None,
    plain: socket.socket | None = None,
    judge: Judge | None = None,
) -> AsyncIterator[RunningServer]:
    """Run a server for as long as the `async with` block lasts.

    `shared` is a port that other processes listen on too, in place of the one in `settings`.
    `plain` is a second port, which never has TLS. Without a `judge` there are no reviews or hints.
    """
    async with AsyncExitStack() as stack:
        certificate = certificate_of(settings)
        # The port first: if it is busy, the database is never touched.
        listener = shared.dup() if shared else listen(settings.host, settings.port)
        ports = {stack.enter_context(listener): certificate.context if certificate else None}
        if plain:
            ports[stack.enter_context(plain.dup())] = None

        if settings.nats:
            require_extra("cluster", "nats", "psycopg")
            from duelhall_server.cluster.node import Node  # A lone server never imports cluster/.

            engine = stack.enter_context(open_as_node(settings.db))
            node = Node(settings, engine)
            database, peers, retired = node.database, node.peers, node.retired
        else:
            engine = stack.enter_context(open_to_serve(settings.db))
            database = Database(engine, settings.storage_ms)
            node, peers, retired = None, None, asyncio.Event()
        games = games or map(load_game, game_ids())
        application = Application(settings, database, games, peers=peers, rng=rng, judge=judge)
        if judge:
            stack.push_async_callback(judge.close)
        stack.push_async_callback(database.close)
        stack.push_async_callback(application.close)

        names = [settings.host, *settings.public_hosts, *(certificate.hosts if certificate else ())]
        hosts = KnownHosts(listener.getsockname()[0], names)
        websocket = WebSocketEndpoint(application.services[SessionServices], database.stalls)
        app = make_app(application.services, websocket, hosts)

        membership = await stack.enter_async_context(AsyncExitStack())
        if node:
            membership.push_async_callback(node.leave)
            await node.connect()
        await application.open(partial(node.join, application.limiter) if node else None)
        servers = [HttpServer(app, settings, application.limiter, *port) for port in ports.items()]
        try:
            url, other_urls = url_of(listener, certificate), lan_urls(listener, certificate)
            yield RunningServer(url, application, engine, other_urls, retired)
        finally:
            await application.stop_pairing()
            application.is_draining = node is not None
            websocket.shut_down()
            await asyncio.gather(*(server.begin_stopping() for server in servers))
            # Before the last requests end, so a slow client keeps no match from the other nodes.
            await membership.aclose()
            await asyncio.gather(*(server.wait_stopped() for server in servers))
