"""Runs uvicorn on a listening socket, with a guard on each connection."""

import asyncio
import socket
import ssl
from contextlib import nullcontext
from functools import partial
from typing import Any, cast

import uvicorn
from starlette.types import ASGIApp

from duelhall_server.api.http_guard import SHUTDOWN_LINGER_S, HttpGuard, report_answers
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.settings import Settings

_SHUTDOWN_TIMEOUT_S = 3


class _UvicornWithoutSignals(uvicorn.Server):
    def capture_signals(self) -> Any:
        """Leave signals to whoever started the server, who has more to stop."""
        return nullcontext()


class HttpServer:
    """Serves one port from the moment that it is made."""

    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        limiter: Limiter,
        listener: socket.socket,
        tls: ssl.SSLContext | None,
    ) -> None:
        self._guards: set[HttpGuard] = set()
        config = uvicorn.Config(
            report_answers(app),
            interface="asgi3",
            lifespan="off",
            ssl_context_factory=(lambda *_: tls) if tls else None,
            http=cast(Any, partial(HttpGuard, settings, limiter, self._guards)),
            ws="none",  # A handshake reaches `app` as an ordinary request.
            # By default uvicorn would believe any local client's word about its own address.
            proxy_headers=bool(settings.trusted_proxies),
            forwarded_allow_ips=settings.trusted_proxies,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_S,
            log_config=None,
            log_level="error",  # It warns of each malformed request, and of each handshake.
            access_log=False,
        )
        self._uvicorn = _UvicornWithoutSignals(config)
        self._serving = asyncio.create_task(self._uvicorn.serve([listener]))

    async def begin_stopping(self) -> None:
        """Close the port and its idle connections, and wait briefly for the others to end."""
        self._uvicorn.should_exit = True
        await asyncio.wait([self._serving], timeout=SHUTDOWN_LINGER_S)
        for guard in list(self._guards):
            guard.abort_if_lingering()

    async def wait_stopped(self) -> None:
        """Wait for the requests in progress, which are cancelled if they take too long."""
        await self._serving
