"""Turns every HTTP failure into a fitting status with the body `{"code", "message"}`."""

import math
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from duelhall_protocol import Code, Refusal
from duelhall_protocol.validation import explain
from duelhall_server.api.json_bodies import NOT_AN_OBJECT
from duelhall_server.db.errors import NameTakenError

_STATUS: dict[str, int] = {
    Code.UNAUTHORIZED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL: 500,
    Code.UNAVAILABLE: 503,
}


# The body of a failure. A docstring here would become part of the OpenAPI document.
class Failure(BaseModel):
    code: str
    message: str
    retry_after_ms: int | None = None


ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    "default": {"model": Failure, "description": "A failure"}
}


def response_for(refusal: Refusal, status: int | None = None) -> JSONResponse:
    """Return the HTTP answer for a refusal. By default its code decides the status."""
    status = status or (
        409 if isinstance(refusal, NameTakenError) else _STATUS.get(refusal.code, 400)
    )
    response = JSONResponse(refusal.fields(), status)
    if refusal.retry_after_ms:
        response.headers["Retry-After"] = str(math.ceil(refusal.retry_after_ms / 1000))
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def add_error_handlers(app: FastAPI) -> None:
    """Make the application answer every exception in the form of a refusal."""

    @app.exception_handler(Refusal)
    async def on_refusal(_: Request, refusal: Refusal) -> JSONResponse:
        return response_for(refusal)

    @app.exception_handler(RequestValidationError)
    async def on_invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid" or first["loc"] == ("body",):
            message = NOT_AN_OBJECT
        else:
            message = explain(first, first["loc"][1:])
        return response_for(Refusal(Code.BAD_MESSAGE, message))

    @app.exception_handler(HTTPException)
    async def on_http_error(request: Request, error: HTTPException) -> JSONResponse:
        if error.status_code == 404:
            message = "no such route; see /api/v1/openapi.json"
            if "x-forwarded-for" in request.headers and not request.url.path.startswith("/api/"):
                message = (
                    "no such page; if a proxy serves Duelhall under a sub-path, that cannot work"
                )
            return response_for(Refusal(Code.NOT_FOUND, message))
        response = response_for(Refusal(Code.BAD_MESSAGE, error.detail), error.status_code)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def on_crash(_: Request, __: Exception) -> JSONResponse:
        message = "the server failed on this; its log has the cause"
        return response_for(Refusal(Code.INTERNAL, message))
