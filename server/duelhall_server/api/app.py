"""Builds the ASGI application, which serves the HTTP API, the page and `/ws` on one port."""

from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI
from fastapi.openapi.utils import get_openapi
from starlette.types import ASGIApp

from duelhall_server.api import routes
from duelhall_server.api.admission import Admission
from duelhall_server.api.dependencies import Services
from duelhall_server.api.errors import ERROR_RESPONSES, add_error_handlers
from duelhall_server.api.hosts import KnownHosts
from duelhall_server.api.json_bodies import StrictJsonMiddleware
from duelhall_server.api.leader_proxy import LeaderProxy
from duelhall_server.api.private_access import PrivateAccess
from duelhall_server.api.routes import monitoring
from duelhall_server.api.static_files import StaticFiles
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.metrics import Metrics
from duelhall_server.db.database import Database
from duelhall_server.lobby.lobby import Lobby
from duelhall_server.rpc.peers import Peers
from duelhall_server.rules.catalog import RulesCatalog

API = "/api/v1"

# FastAPI prepares a route at its first use, for each router that includes it. With one such router,
# all the servers of a process share that work.
_ALL_ROUTES = APIRouter(responses=ERROR_RESPONSES)
_ALL_ROUTES.include_router(routes.router, prefix=API)
_ALL_ROUTES.include_router(monitoring.router)


@cache
def _openapi_document() -> dict[str, Any]:
    return get_openapi(title="Duelhall", version=version("duelhall"), routes=_ALL_ROUTES.routes)


def make_http(services: Services) -> FastAPI:
    """Return the HTTP API: every route, without the checks that come before routing."""
    # FastAPI's documentation pages load scripts from another origin, so they stay off.
    http = FastAPI(openapi_url=f"{API}/openapi.json", docs_url=None, redoc_url=None)
    http.openapi = _openapi_document  # type: ignore[method-assign]
    http.state.services = services
    http.add_middleware(StrictJsonMiddleware)
    add_error_handlers(http)
    LeaderProxy(http, services[Peers], services[Lobby])
    http.routes.extend(_ALL_ROUTES.routes)
    return http


def make_app(services: Services, websocket: ASGIApp, hosts: KnownHosts) -> ASGIApp:
    """Return the whole application, in which `websocket` answers the handshakes."""
    http = services[PrivateAccess].protect(make_http(services))
    files = StaticFiles(services[RulesCatalog].games.values())
    limiter, metrics, database = services[Limiter], services[Metrics], services[Database]
    return Admission(http, websocket, files, hosts, limiter, metrics, database)
