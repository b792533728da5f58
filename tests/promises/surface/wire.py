"""Describes the HTTP routes and the socket's messages."""

import re
import typing
from pathlib import Path
from unittest.mock import MagicMock

from pydantic import TypeAdapter

import duelhall_server
from duelhall_protocol import CODECS, MAX_FRAME_BYTES, CloseCode, Code, messages, requests
from duelhall_server.api.app import API, make_http
from tests.promises.surface.schemas import describe_input, describe_output
from tests.promises.surface.terms import SEPARATOR


def http():
    document = make_http(MagicMock()).openapi()
    return {"prefix": {"is": API}} | routes(document, API)


def routes(document, prefix=""):
    """Describe every route of an OpenAPI document."""
    found = {}
    for path, methods in document["paths"].items():
        # Callers never see what a path parameter is called.
        path_parameters, shown = re.findall(r"{(\w+)}", path), re.sub(r"{\w+}", "{}", path)
        shown = shown.removeprefix(prefix) if shown.startswith(prefix) else f"(no prefix) {shown}"
        for method, route in methods.items():
            found |= _route(f"{method.upper()} {shown}", route, path_parameters, document)
    return found


def _route(place, route, path_parameters, document):
    found = {place: {}}
    for one in route.get("parameters", []):
        name = path_parameters.index(one["name"]) + 1 if one["in"] == "path" else one["name"]
        at = f"{place}{SEPARATOR}{one['in']} {name}"
        found |= describe_input(at, one["schema"], document, one.get("required", False))
    body = route.get("requestBody", {})
    for media, content in body.get("content", {}).items():
        at = place + SEPARATOR + _with_media("body", media)
        found |= describe_input(
            at, content.get("schema", {}), document, body.get("required", False)
        )
    for status, answer in route["responses"].items():
        is_failure = not status.startswith(("2", "3"))  # They have one form on every route.
        at = "a failure" if is_failure else place + SEPARATOR + status
        found.setdefault(at, {})
        for media, content in answer.get("content", {}).items():
            form = at if is_failure else _with_media(at, media)
            found |= describe_output(form, content.get("schema", {}), document)
    return found


def _with_media(place, media):
    return place if media == "application/json" else place + SEPARATOR + media


def socket():
    server = "".join(
        file.read_text("utf-8") for file in Path(duelhall_server.__file__).parent.rglob("*.py")
    )
    notices = re.findall(r'type="notice",\s+code="(\w+)"', server)
    return {
        "subprotocols": {"has": sorted(CODECS)},
        "frame": {"maxLength": MAX_FRAME_BYTES},
        "error codes": {"has": sorted(code.value for code in Code)},
        "notice codes": {"has": sorted(set(notices))},
        **{f"close code {code.name}": {"is": code.value} for code in CloseCode},
        **kinds("request", typing.get_args(requests.Request), describe_input, "validation"),
        **kinds("message", typing.get_args(messages.Message), describe_output, "serialization"),
    }


def kinds(direction, types, describe, mode):
    """Describe each type of request or message, under the value of its `type` field."""
    found = {}
    for kind in types:
        schema = TypeAdapter(kind).json_schema(mode=mode)
        tag = schema["properties"].pop("type")
        found |= describe(f"{direction} {tag.get('const') or tag['enum'][0]}", schema, schema)
    return found
