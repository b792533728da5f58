"""Keeps other sites from driving the page's server, and the page from reaching them."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol.listening import host_name
from duelhall_web import HEADERS

# The largest file, in base64.
_MAX_BODY_BYTES = 12 * 1024 * 1024


def error_response(status: int, message: str) -> Response:
    return JSONResponse({"message": message}, status)


class LocalOnlyMiddleware:
    """Refuses a request that another site could have made, and adds the security headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (_refusal_for(scope) or self._app)(scope, receive, send_with_headers)


def _refusal_for(scope: Scope) -> Response | None:
    headers = Headers(scope=scope)
    if host_name(headers.get("host", "")) not in ("127.0.0.1", "localhost"):
        return error_response(403, "this page answers only to 127.0.0.1 and localhost")
    if scope["method"] != "POST":
        return None
    # A browser sends this type to another origin only if that origin agrees, and none does here.
    if headers.get("content-type", "").partition(";")[0] != "application/json":
        return error_response(415, "a question must have the type application/json")
    if "content-length" not in headers or int(headers["content-length"]) > _MAX_BODY_BYTES:
        return error_response(
            413, f"a question must state its length, of {_MAX_BODY_BYTES} bytes at most"
        )
    return None
