"""The limits on the size of a request's body."""

import re

from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope

from duelhall_protocol import MAX_FRAME_BYTES
from duelhall_protocol.bot_archives import MAX_ARCHIVE_BYTES

_WITH_LONG_TEXT = re.compile(r"/api/v1/(admin/(groups/|pools/|roster-headings)|runners/)")
_MAX_LONG_TEXT_BYTES = 1024 * 1024
_BOT_UPLOAD = re.compile(r"/api/v1/bots/[^/]+/versions")


def is_bot_upload(scope: Scope) -> bool:
    """Return whether a request's body is a bot, which is read only once its sender is known."""
    return scope["method"] == "POST" and _BOT_UPLOAD.fullmatch(scope["path"]) is not None


def limit_body(scope: Scope, receive: Receive) -> Receive:
    """Return a `receive` that fails with 413 once the body is larger than its route allows."""
    size, max_bytes = 0, _max_bytes(scope)

    async def receive_within_limit() -> Message:
        nonlocal size
        event = await receive()
        size += len(event.get("body", b""))
        if size > max_bytes:
            raise HTTPException(413, f"the limit on this request's body is {max_bytes} bytes")
        return event

    return receive_within_limit


def _max_bytes(scope: Scope) -> int:
    if is_bot_upload(scope):
        return MAX_ARCHIVE_BYTES
    return _MAX_LONG_TEXT_BYTES if _WITH_LONG_TEXT.match(scope["path"]) else MAX_FRAME_BYTES
