"""Runs a server for as long as a `with` block lasts."""

import asyncio
import random
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from typing import Any, NamedTuple, cast

import uvicorn
from sqlalchemy import Engine
from starlette.types import ASGIApp

from duelhall_games import Game, game_ids, load_game
from duelhall_protocol import MAX_FRAME_BYTES
from duelhall_server.api.app import make_app
from duelhall_server.api.http_wire import HttpWire
from duelhall_server.api.socket_wire import SocketWire
from duelhall_server.hall import Hall
from duelhall_server.listener import known_hosts, lan_urls, listen, url_of
from duelhall_server.settings import Settings
from duelhall_server.storage.database import Database
from duelhall_server.storage.opening import open_to_serve


class Running(NamedTuple):
    url: str
    hall: Hall
    engine: Engine
    lan_urls: list[str]


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to whoever started the server, who has more to stop."""
        yield


@asynccontextmanager
async def serving(
    settings: Settings, games: Iterable[Game] | None = None, rng: random.Random | None = None
) -> AsyncIterator[Running]:
    async with AsyncExitStack() as stack:
        # The port first: if it is busy, the database is never touched.
        listener = stack.enter_context(listen(settings.host, settings.port))
        engine = stack.enter_context(open_to_serve(settings.db))
        database = Database(engine, settings.storage_ms)
        stack.push_async_callback(database.close)
        hall = Hall(settings, database, games or map(load_game, game_ids()), rng=rng)
        stack.push_async_callback(hall.close)
        await hall.open()
        url = url_of(listener)
        server = _Server(_configure(hall, make_app(hall, known_hosts(listener, settings))))
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield Running(url, hall, engine, lan_urls(listener))
        finally:
            await hall.stop_pairing()
            server.should_exit = True
            await running


def _configure(hall: Hall, app: ASGIApp) -> uvicorn.Config:
    settings = hall.settings
    return uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        http=cast(Any, partial(HttpWire, settings, hall.limiter)),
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
