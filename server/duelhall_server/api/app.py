"""The ASGI application: one port for the socket and HTTP."""

from importlib.metadata import version

from fastapi import FastAPI
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from duelhall_server.api.failures import DOCUMENTED, explain_failures
from duelhall_server.api.guard import Guard
from duelhall_server.api.json_bodies import JsonBodies
from duelhall_server.api.pages import serve_pages
from duelhall_server.api.relay import Relay
from duelhall_server.api.routes import (
    accounts,
    admin,
    bots,
    decks,
    games,
    history,
    ladders,
    lobby,
    matches,
    players,
    tournaments,
)
from duelhall_server.api.socket import SocketEndpoint
from duelhall_server.hall import Hall

API = "/api/v1"


def make_http(hall: Hall) -> FastAPI:
    # FastAPI's documentation pages load scripts from another origin, so they stay off.
    http = FastAPI(
        title="Duelhall",
        version=version("duelhall"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        responses=DOCUMENTED,
    )
    http.state.hall = hall
    http.add_middleware(JsonBodies)
    explain_failures(http)
    Relay(hall, http)
    for routes in (
        accounts,
        bots,
        decks,
        games,
        history,
        ladders,
        lobby,
        matches,
        players,
        tournaments,
        admin,
    ):
        http.include_router(routes.router, prefix=API)

    @http.head("/healthz", include_in_schema=False)
    @http.get("/healthz")
    async def health() -> dict[str, str]:
        """Answers once the server accepts play."""
        return {"status": "ok"}

    @http.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """For Prometheus."""
        return Response(generate_latest(hall.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    serve_pages(http, hall.rulebooks.games.values())
    return http


def make_app(hall: Hall, hosts: set[str] | None) -> ASGIApp:
    http, socket = make_http(hall), SocketEndpoint(hall)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        # The socket goes round FastAPI, whose middleware would wrap every frame.
        is_socket = scope["type"] == "websocket" and scope["path"] == "/ws"
        await (socket if is_socket else http)(scope, receive, send)

    return Guard(route, hall.limiter, hall.metrics, hosts)
