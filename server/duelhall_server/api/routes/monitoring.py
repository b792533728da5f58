"""The routes for load balancers and Prometheus. They have no prefix."""

import ipaddress
import secrets
from typing import Any

from fastapi import APIRouter, Request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import PlainTextResponse, Response

from duelhall_protocol import Code, Refusal
from duelhall_server.api.admission import token_of
from duelhall_server.api.dependencies import TheHall, bearer_of
from duelhall_server.core.settings import Settings

router = APIRouter()

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz")
async def health(application: TheHall) -> dict[str, str]:
    """200 while the server can store a move, and 503 while its database refuses writes."""
    if not await application.database.is_writable():
        raise Refusal(Code.UNAVAILABLE, "the database refuses writes; the log has the cause")
    return {"status": "ok"}


@router.head("/livez", include_in_schema=False)
@router.get("/livez")
async def liveness() -> dict[str, str]:
    """200 whatever the database does. For a load balancer, which must not drop every node."""
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(application: TheHall, request: Request) -> Response:
    """For Prometheus: from the server's own machine, or with an operator's or the metrics token."""
    await _check_may_read_metrics(application, request)
    return Response(generate_latest(application.metrics.registry), media_type=CONTENT_TYPE_LATEST)


async def _check_may_read_metrics(application: Any, request: Request) -> None:
    if expected := application.settings.metrics_token:
        if secrets.compare_digest(token_of(request.scope).encode(), expected.encode()):
            return
    elif _is_local(request, application.settings):
        return
    bearer = await bearer_of(application.accounts, request.scope)
    if not (bearer and bearer.account.is_operator):
        message = "metrics need an operator's token, or DUELHALL_METRICS_TOKEN as a bearer token"
        raise Refusal(Code.FORBIDDEN if bearer else Code.UNAUTHORIZED, message)


def _is_local(request: Request, settings: Settings) -> bool:
    """Whether it comes from this machine, and not from someone else through a proxy on it."""
    if settings.public_host and not settings.trusted_proxies:
        return False  # There is a proxy, and nothing says that it marks what it forwards.
    host = request.url.hostname or ""
    return (
        request.client is not None
        and _is_loopback(request.client.host)
        and (host == "localhost" or _is_loopback(host))
        and not any(name.startswith(_PROXY_HEADERS) for name in request.headers)
        and request.scope["http_version"] != "1.0"  # As nginx forwards when told nothing.
    )


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False
