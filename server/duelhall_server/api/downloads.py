"""Responses that a browser saves as files. A file's name is never a user's own text."""

from collections.abc import AsyncIterator

from starlette.responses import Response, StreamingResponse

_MEDIA_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "zip": "application/zip",
}


def download(content: str | AsyncIterator[str | bytes], name: str, suffix: str) -> Response:
    """Return content as a file. If it comes in pieces, it is streamed."""
    headers = {
        "Content-Disposition": f'attachment; filename="{name}.{suffix}"',
        "X-Content-Type-Options": "nosniff",
    }
    kind = Response if isinstance(content, str) else StreamingResponse
    return kind(content, headers=headers, media_type=_MEDIA_TYPES[suffix])
