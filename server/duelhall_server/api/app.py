"""The ASGI application: one port for the socket and HTTP."""

from importlib.metadata import version

from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from duelhall_server.api import routes
from duelhall_server.api.admission import Admission
from duelhall_server.api.dependencies import Services
from duelhall_server.api.errors import DOCUMENTED, explain_failures
from duelhall_server.api.hosts import KnownHosts
from duelhall_server.api.json_bodies import JsonBodies
from duelhall_server.api.leader_proxy import LeaderProxy
from duelhall_server.api.private_access import PrivateAccess
from duelhall_server.api.routes import monitoring
from duelhall_server.api.session import SessionServices
from duelhall_server.api.socket import SocketEndpoint
from duelhall_server.api.static_files import StaticFiles
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.rpc.peers import Peers
from duelhall_server.rules.catalog import RulesCatalog

API = "/api/v1"


def make_http(services: Services) -> FastAPI:
    # FastAPI's documentation pages load scripts from another origin, so they stay off.
    http = FastAPI(
        title="Duelhall",
        version=version("duelhall"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        responses=DOCUMENTED,
    )
    http.state.services = services
    http.add_middleware(JsonBodies)
    explain_failures(http)
    LeaderProxy(http, services[Peers], services[Lobby])
    http.include_router(routes.router, prefix=API)
    http.include_router(monitoring.router)
    return http


def make_app(services: Services, hosts: KnownHosts) -> ASGIApp:
    http = services[PrivateAccess].protect(make_http(services))
    socket = SocketEndpoint(services[SessionServices])

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        # The socket goes round FastAPI, whose middleware would wrap every frame.
        is_socket = scope["type"] == "websocket" and scope["path"] == "/ws"
        await (socket if is_socket else http)(scope, receive, send)

    return Admission(
        route,
        StaticFiles(services[RulesCatalog].games.values()),
        services[Limiter],
        services[Metrics],
        hosts,
    )
