"""The routes for load balancers and Prometheus. They have no prefix."""

import ipaddress
import secrets

from fastapi import APIRouter, Depends, Request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import PlainTextResponse, Response

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.service import AccountService
from duelhall_server.api.admission import token_of
from duelhall_server.api.dependencies import Inject, bearer_of
from duelhall_server.core.metrics import Metrics
from duelhall_server.core.settings import Settings
from duelhall_server.db.database import Database

router = APIRouter()

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz")
async def health(database: Inject[Database]) -> dict[str, str]:
    """Answer 200 while the server can store a move, and 503 while its database refuses writes."""
    if not await database.is_writable():
        raise Refusal(Code.UNAVAILABLE, "the database refuses writes; the log has the cause")
    return {"status": "ok"}


@router.head("/livez", include_in_schema=False)
@router.get("/livez")
async def liveness() -> dict[str, str]:
    """Answer 200 whatever the database does, for a load balancer that must keep every node."""
    return {"status": "ok"}


async def _check_may_read_metrics(
    request: Request, settings: Inject[Settings], accounts: Inject[AccountService]
) -> None:
    if expected := settings.metrics_token:
        if secrets.compare_digest(token_of(request.scope).encode(), expected.encode()):
            return
    elif _is_local(request, settings):
        return
    bearer = await bearer_of(accounts, request.scope)
    if not (bearer and bearer.account.is_operator):
        message = "metrics need an operator's token, or DUELHALL_METRICS_TOKEN as a bearer token"
        raise Refusal(Code.FORBIDDEN if bearer else Code.UNAUTHORIZED, message)


@router.get(
    "/metrics", response_class=PlainTextResponse, dependencies=[Depends(_check_may_read_metrics)]
)
async def metrics(metrics: Inject[Metrics]) -> Response:
    """Get Prometheus metrics: from the server's machine, or with an operator's or metrics token."""
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _is_local(request: Request, settings: Settings) -> bool:
    """Return whether a request comes from this machine, and not through a proxy on it."""
    if settings.public_host and not settings.trusted_proxies:
        return False  # There is a proxy, and nothing says that it marks what it forwards.
    host = request.url.hostname or ""
    return (
        request.client is not None
        and _is_loopback(request.client.host)
        and (host == "localhost" or _is_loopback(host))
        and not any(name.startswith(_PROXY_HEADERS) for name in request.headers)
        and request.scope["http_version"] != "1.0"  # nginx forwards as HTTP/1.0 by default.
    )


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False
