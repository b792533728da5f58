"""Holds a JSON body to the same rules as a JSON frame.

FastAPI's reader takes NaN and halves of surrogate pairs, which no database can store, and it nests
as deep as the stack happens to allow.
"""

import json

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duelhall_protocol.codecs import load_json
from duelhall_server.api.body_limits import is_bot_upload

NOT_AN_OBJECT = "the body must be a JSON object, sent with Content-Type: application/json"


class StrictJsonMiddleware:
    """Refuses a JSON body that `load_json` would not take, as soon as a route has read it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not is_bot_upload(scope):
            media_type = Headers(scope=scope).get("content-type", "").partition(";")[0]
            if media_type.strip().lower().endswith("json"):
                receive = _check_body(receive)
        await self._app(scope, receive, send)


def _check_body(receive: Receive) -> Receive:
    body = bytearray()

    async def receive_and_check() -> Message:
        event = await receive()
        body.extend(event.get("body", b""))
        if body and event["type"] == "http.request" and not event.get("more_body"):
            try:
                load_json(body.decode(json.detect_encoding(body)))
            except ValueError as error:
                raise HTTPException(400, f"{NOT_AN_OBJECT}: {error}") from None
        return event

    return receive_and_check
